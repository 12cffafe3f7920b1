"""What all exports have in common: finding the plugin, batches and failures."""

import os
import traceback
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from ._wire import Json, Reader, Writer, dumps
from .error import Error
from .module import Module, Plugin
from .web import Pending, Response, Web

# The host cuts a message at 4 KiB, and a traceback's end matters most.
MAX_TRACEBACK = 3000

P = TypeVar("P", bound=Plugin)
In = TypeVar("In")


class Call:
    """One request, and the reply that is being made to it."""

    def __init__(self, module: Module, request: bytes) -> None:
        self.module = module
        self.reader = Reader(request)
        self.writer = Writer()
        self.header = self.reader.header
        self.settings: Json = self.header.get("settings") or {}
        self.items: list[Json] = self.header.get("items") or []

    def plugin(self, cls: type[P]) -> P:
        """Returns the plugin that the request names."""
        name = self.header.get("plugin")
        kind = self.header.get("kind") or cls.kind
        for plugin in self.module.plugins:
            if isinstance(plugin, cls) and (plugin.kind, plugin.name) == (kind, name):
                return plugin
        raise Error("failed", f'module {self.module.name} has no {kind} "{name}"')

    def inputs(self, cls: type[In]) -> list[In]:
        return [self.reader.read(cls, item) for item in self.items]

    def attempt(self, work: Callable[..., Json], *arguments: Any) -> Json:
        """Returns what some work makes, or else its failure."""
        try:
            result = work(*arguments)
            dumps(result)  # A value that JSON cannot hold should fail only its item.
            return result
        except Pending as pending:
            return {"fetch": [self.writer.write(pending.request)]}
        except Error as error:
            return {"error": self.writer.write(error)}
        except (Exception, SystemExit) as error:  # noqa: BLE001
            return {"error": {"code": "failed", "message": explain(error)}}

    def each(self, work: Callable[[In], Json], inputs: Iterable[In]) -> Json:
        """Answers a batch item by item, so that each fails alone."""
        return {"items": [self.attempt(work, item) for item in inputs]}

    def batch(self, write: Callable[[Any, int], Json], results: Iterable[Any]) -> Json:
        """Answers with the results of a function that took the whole batch."""

        def write_one(numbered: tuple[int, Any]) -> Json:
            position, result = numbered
            if isinstance(result, Error):
                raise result
            return write(result, position)

        results = list(results)
        if len(results) != len(self.items):
            counts = f"inputs: {len(self.items)}, results: {len(results)}"
            raise Error("failed", f"return one result for each input ({counts})")
        return self.each(write_one, enumerate(results))

    def web(self, item: Json) -> Web:
        """Returns what the host has fetched so far for one step of a source."""
        return Web(self.reader.value(list[Response], item.get("fetched") or []))


def explain(error: BaseException) -> str:
    """Returns one line that says what was raised and where, and then the traceback."""
    report = traceback.TracebackException.from_exception(error)
    sdk = os.path.dirname(__file__)
    report.stack[:] = [f for f in report.stack if os.path.dirname(f.filename) != sdk]
    first_line = str(error).partition("\n")[0][:500]
    summary = f"{type(error).__name__}: {first_line}".removesuffix(": ")
    if report.stack:
        frame = report.stack[-1]
        summary += f" ({os.path.basename(frame.filename)}:{frame.lineno})"
    elif error.__context__ is None:
        # None of the plugin's code was running, so the fault is in what it returned.
        return ", ".join([summary, *getattr(error, "__notes__", [])])
    return summary + "\n" + "".join(report.format())[-MAX_TRACEBACK:].rstrip()
