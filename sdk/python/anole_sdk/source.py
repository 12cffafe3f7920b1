"""What a source takes and returns."""

from dataclasses import KW_ONLY, dataclass, field
from datetime import datetime
from typing import Any

from .web import Web


@dataclass
class Cursor:
    """A position from which a listing continues: the next page of an API, or a link."""

    name: str
    """Tells cursors apart. The host visits each name once."""
    state: str = ""
    """Anything else that the step will need."""


@dataclass
class Item:
    """One thing that a source has."""

    id: str
    """Names it within its address, and is cited: a URL at that origin, or any key."""
    version: str = ""
    """Differs whenever the item does. Without one, it is read at every sync."""
    _: KW_ONLY
    extension: str = ""
    """Chooses the loader. The default is that of the id, or else ".txt"."""
    title: str = ""
    date: datetime | None = None
    metadata: dict[str, Any] = field(default_factory=dict)


@dataclass
class Listing:
    """The result of one step. The listing ends when no cursor is left to visit."""

    items: list[Item] = field(default_factory=list)
    next: list[Cursor] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """Sentences that tell the user what was left out."""
    revisit: bool = False
    """Asks for this cursor to be visited in the next complete listing too."""


@dataclass
class ListRequest:
    """Asks for one step of a listing."""

    address: str
    """What the user named, with its scheme."""
    cursor: Cursor | None = None
    """A cursor that an earlier step has returned, or None in the first."""
    _: KW_ONLY
    known: dict[str, str] = field(default_factory=dict)
    """In the first step, the version of each item that the host has stored, by id."""
    complete: bool = False
    """Whether `known` is all that the last listing could find."""
    web: Web = field(default_factory=Web, metadata={"local": True})


@dataclass
class ReadRequest:
    """Asks for the bytes of an item that the source has listed."""

    address: str
    item: Item
    web: Web = field(default_factory=Web, metadata={"local": True})
