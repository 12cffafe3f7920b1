"""An author's mistakes fail as little as possible, and are explained clearly."""

import sys
import unittest
from collections.abc import Callable
from datetime import date
from functools import partial
from typing import Any

import anole_sdk as sdk

from .messages import call


def recurse() -> Any:
    return recurse()


class FailureTest(unittest.TestCase):
    def failure_of(self, mistake: Callable[[], Any]) -> str:
        """Returns the message for a file whose loader errs, beside one that is fine."""

        def load(_: sdk.Settings, file: sdk.File) -> Any:
            return mistake() if file.name == "bad" else [sdk.Document("fine")]

        files = [{"name": "bad"}, {"name": "good"}]
        bad, good = call(sdk.Loader("slip", load), "load", items=files)["items"]
        self.assertEqual(good, {"documents": [{"text": b"fine"}]})
        return str(bad["error"]["message"])

    def test_an_exception_shows_its_traceback(self) -> None:
        first, _, rest = self.failure_of(lambda: int("many")).partition("\n")
        self.assertRegex(first, r"^ValueError: .*'many' \(test_failures.py:\d+\)$")
        self.assertIn("Traceback (most recent call last)", rest)
        self.assertIn('int("many")', rest)
        self.assertNotIn("_exports.py", rest)

    def test_an_exit_and_an_endless_recursion_fail_one_file(self) -> None:
        self.assertIn("SystemExit: 3", self.failure_of(lambda: sys.exit(3)))
        self.assertIn("RecursionError", self.failure_of(recurse))

    def test_a_result_that_cannot_be_sent_is_named(self) -> None:
        wrong: Any = b"bytes"
        results = {
            "expected Document, and got str": ["text"],
            "expected a list, and got NoneType": None,
            "expected a list, and got Document": sdk.Document("alone"),
            "got bytes, in Document.text": [sdk.Document(wrong)],
            "a text of 4 characters": [sdk.Document("café", marks=[sdk.Mark(5)])],
            "bytes cannot be sent": [sdk.Document(metadata={"raw": wrong})],
            "Out of range float": [sdk.Document(metadata={"n": float("nan")})],
        }
        for expected in results:
            with self.subTest(expected):
                self.assertIn(expected, self.failure_of(partial(results.get, expected)))

    def test_a_batch_needs_a_result_for_each_input(self) -> None:
        reranker = sdk.Reranker("short", lambda *_: [0.5])
        reply = call(reranker, "rerank", search={}, items=[{}, {}])
        self.assertIn("inputs: 2, results: 1", reply["error"]["message"])

    def test_absent_null_and_unknown_fields_are_accepted(self) -> None:
        reranker = sdk.Reranker("same", lambda _, __, hits: [h.score for h in hits])
        items = [{"text": None, "later": 1}, {"score": 1, "headings": None}]
        reply = call(reranker, "rerank", search={"query": None}, items=items)
        self.assertEqual(reply, {"items": [{"score": 0}, {"score": 1}]})

    def test_a_date_without_a_zone_is_in_utc(self) -> None:
        document = sdk.Document(metadata={"due": date(2025, 3, 1)})
        reply = call(sdk.Loader("dated", lambda *_: [document]), "load", items=[{}])
        metadata = reply["items"][0]["documents"][0]["metadata"]
        self.assertEqual(metadata, {"due": "2025-03-01T00:00:00Z"})
