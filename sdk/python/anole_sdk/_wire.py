"""The contract's messages: a line of JSON, and then a payload of bytes.

The SDK's dataclasses have the contract's field names, and their annotations say how
each field travels. So one reader and one writer serve them all.
"""

import dataclasses
import functools
import json
import struct
import types
import typing
from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime, time
from typing import Annotated, Any, TypeVar

from ._offsets import Offsets, utf8

Json = dict[str, Any]
T = TypeVar("T")

Offset = Annotated[int, "offset"]
"""An index into a string, as in a slice. It travels as a count of bytes."""
Text = Annotated[str, "text"]
"""A string that travels in the payload. The offsets beside it index it."""
Vector = Annotated[Sequence[float], "vector"]
"""Numbers that travel in the payload, as 32-bit floats."""


@functools.cache
def fields_of(cls: type) -> list[tuple[dataclasses.Field[Any], Any]]:
    """Returns the fields that travel, with their types. A text comes first."""
    hints = typing.get_type_hints(cls, include_extras=True)
    fields = [
        (field, without_none(hints[field.name]))
        for field in dataclasses.fields(cls)
        if not field.metadata.get("local")
    ]
    return sorted(fields, key=lambda pair: pair[1] != Text)


def without_none(hint: Any) -> Any:
    """Returns X for X | None."""
    if typing.get_origin(hint) in (types.UnionType, typing.Union):
        return typing.get_args(hint)[0]
    return hint


def is_list(hint: Any) -> bool:
    return typing.get_origin(hint) in (list, Sequence)


def is_required(field: dataclasses.Field[Any]) -> bool:
    return field.default is field.default_factory is dataclasses.MISSING


def timestamp(value: object) -> str:
    """Writes a date as RFC 3339. One without a time zone is taken to be in UTC."""
    if not isinstance(value, date):
        raise TypeError(f"a value of type {type(value).__name__} cannot be sent")
    if not isinstance(value, datetime):
        value = datetime.combine(value, time())
    if value.tzinfo is None:
        value = value.replace(tzinfo=UTC)
    return value.isoformat().replace("+00:00", "Z")


def dumps(value: Any) -> str:
    return json.dumps(value, allow_nan=False, default=timestamp, separators=(",", ":"))


class Reader:
    """Decodes a request."""

    def __init__(self, message: bytes) -> None:
        line, _, self.payload = message.partition(b"\n")
        self.header: Json = json.loads(line)
        self.offsets = Offsets("")

    def read(self, cls: type[T], fields: Json) -> T:
        """Builds a dataclass. Unknown fields are ignored, and absent ones are empty."""
        values = {}
        for field, hint in fields_of(typing.cast(type, cls)):
            value = fields.get(field.name)
            if value is not None or hint == Text:
                values[field.name] = self.value(hint, value)
            elif is_required(field):
                values[field.name] = hint()
        return cls(**values)

    def value(self, hint: Any, value: Any) -> Any:
        if hint is bytes:
            start, end = value or (0, 0)
            return self.payload[start:end]
        if hint == Text:
            self.offsets = Offsets(self.value(bytes, value).decode())
            return self.offsets.text
        if hint == Offset:
            return self.offsets.to_index(value)
        if hint is float:
            return float(value)
        if hint is datetime:
            return datetime.fromisoformat(value)
        if is_list(hint):
            return [self.value(typing.get_args(hint)[0], item) for item in value]
        if isinstance(hint, type) and dataclasses.is_dataclass(hint):
            return self.read(hint, value)
        return value


class Writer:
    """Encodes a reply."""

    def __init__(self) -> None:
        self.payload = bytearray()
        self.offsets = Offsets("")

    def use_text(self, text: str) -> None:
        """Sets the text that the offsets written from now on refer to."""
        self.offsets = Offsets(text)

    def message(self, header: Json) -> bytes:
        return dumps(header).encode() + b"\n" + self.payload

    def write(self, instance: Any) -> Json:
        """Returns the fields of a dataclass, without those that have their default."""
        fields = {}
        cls: type = type(instance)
        for field, hint in fields_of(cls):
            value = getattr(instance, field.name)
            if value is None or is_default(field, value) and hint != Text:
                continue
            try:
                fields[field.name] = self.value(hint, value)
            except (TypeError, ValueError, IndexError) as error:
                error.add_note(f"in {cls.__name__}.{field.name}")
                raise
        return fields

    def value(self, hint: Any, value: Any) -> Any:
        if hint is bytes:
            start = len(self.payload)
            self.payload += value
            return [start, len(self.payload)]
        if hint == Text:
            self.use_text(expect(str, value))
            return self.value(bytes, utf8(value))
        if hint == Offset:
            return self.offsets.to_bytes(value)
        if hint == Vector:
            return self.value(bytes, struct.pack(f"<{len(value)}f", *value))
        if hint is float:
            return float(value)  # JSON cannot write NumPy's numbers.
        if hint is str:
            return expect(str, value)
        if is_list(hint):
            if isinstance(value, str) or not isinstance(value, Iterable):
                raise TypeError(f"expected a list, and got {type(value).__name__}")
            return [self.value(typing.get_args(hint)[0], item) for item in value]
        if typing.get_origin(hint) is dict:
            inner = typing.get_args(hint)[1]
            return {key: self.value(inner, item) for key, item in value.items()}
        if isinstance(hint, type) and dataclasses.is_dataclass(hint):
            return self.write(expect(hint, value))
        return value


def is_default(field: dataclasses.Field[Any], value: Any) -> bool:
    default = field.default
    if field.default_factory is not dataclasses.MISSING:
        default = field.default_factory()
    return type(value) is type(default) and bool(value == default)


def expect(cls: type[T], value: object) -> T:
    if not isinstance(value, cls):
        raise TypeError(f"expected {cls.__name__}, and got {type(value).__name__}")
    return value
