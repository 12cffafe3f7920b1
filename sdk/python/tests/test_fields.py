"""Fields of the contract that no golden message has."""

import unittest
from typing import Any

import anole_sdk as sdk

from .messages import call


def unused(*_: Any) -> Any:
    raise AssertionError("this export was not called")


class FieldsTest(unittest.TestCase):
    def test_a_mark_may_be_fixed(self) -> None:
        document = sdk.Document("a\nb", marks=[sdk.Mark(0, line=1, fixed=True)])
        loader = sdk.Loader("one-line", lambda *_: [document])
        reply = call(loader, "load", items=[{"name": "a.json"}])
        marks = reply["items"][0]["documents"][0]["marks"]
        self.assertEqual(marks, [{"at": 0, "line": 1, "fixed": True}])

    def test_a_model_may_have_a_sample(self) -> None:
        model = sdk.Model("served", "served", dimensions=3, sample="fwCB")
        embedder = sdk.Embedder("server", unused, lambda *_: model)
        reply = call(embedder, "prepare", kind="embedder", goal="load")
        self.assertEqual(reply["model"]["sample"], "fwCB")

    def test_embedders_and_captioners_may_ask_for_time(self) -> None:
        for plugin in [
            sdk.Embedder("slow", unused, unused, seconds=600),
            sdk.Captioner("slow", unused, seconds=600),
        ]:
            described = call(plugin, "describe")[plugin.kind + "s"]
            self.assertEqual(described, [{"name": "slow", "seconds": 600}])
