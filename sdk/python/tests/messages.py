"""Builds requests and reads replies, without the SDK's own reader and writer."""

import json
from typing import Any

import anole_sdk as sdk
from anole_sdk._exports import answer

SPANS = {"text", "data", "vector"}


def decode(message: bytes) -> Any:
    """Returns a header with bytes in the place of its spans, and no empty fields."""
    line, _, payload = message.partition(b"\n")

    def fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        decoded = {}
        for name, value in pairs:
            if name in SPANS and isinstance(value, list):
                value = payload[value[0] : value[1]]
            if value not in ([], b""):
                decoded[name] = value
        return decoded

    return json.loads(line, object_pairs_hook=fields)


def call(plugin: sdk.Plugin, export: str, **header: Any) -> Any:
    """Returns a plugin's decoded reply to a request without a payload."""
    line = json.dumps({"contract": 1, "plugin": plugin.name, **header})
    module = sdk.Module("tried", "1", [plugin])
    return decode(answer(module, export, line.encode() + b"\n"))
