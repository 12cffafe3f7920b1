"""Documents: what a loader makes, and a transformer or a chunker is given.

Every offset is an index into the document's text, so `text[block.start:block.end]`
is a block's text.
"""

from dataclasses import KW_ONLY, dataclass, field
from datetime import datetime
from typing import Any, Literal

from ._wire import Offset, Text
from .error import Error


@dataclass
class File:
    """A loader's input."""

    name: str
    """A hint to the format. Keep it out of the text and the title."""
    data: bytes


@dataclass
class Image:
    """An encoded picture."""

    media_type: str
    data: bytes


@dataclass
class Part:
    """Bytes for the host to load like a file: an attachment, member or conversion."""

    name: str = ""
    """Its path within the file. It chooses the loader. A conversion has none."""
    data: bytes = b""
    extension: str = ""
    """An extension, such as ".md", that chooses the loader in place of the name."""
    error: Error | None = None
    """Why there are no bytes. The part then fails alone."""


@dataclass
class Block:
    """A stretch of text that is not prose. Blocks are in order and do not overlap."""

    kind: str
    """One of "heading", "code", "table" and "record"."""
    start: Offset
    end: Offset
    level: int = 0
    """A heading's depth, from 1."""
    title: str = ""
    """A heading's words without markup."""
    header_end: Offset = 0
    """Where a table's header ends, if it has one."""


@dataclass
class Mark:
    """Says where in the file the text from an offset comes from, until the next mark.

    Numbers count from 1. The line and the row go up by one at each newline, so plain
    text needs only `Mark(0, line=1)`.
    """

    at: Offset
    _: KW_ONLY
    line: int = 0
    page: int = 0
    row: int = 0
    part: str = ""
    """The name of a sheet, a chapter or a moment of a recording."""
    fixed: bool = False
    """Keeps the line and the row from going up, for text that comes from one line."""


@dataclass
class Definition:
    """A named symbol of source code. Its range includes its comments."""

    name: str
    start: Offset
    end: Offset
    name_at: Offset
    kind: str = ""
    """The language's word for it, such as "function" or "class"."""
    scope: list[str] = field(default_factory=list)
    """The enclosing names that the definitions around it do not give."""
    secondary: bool = False
    """Whether it only declares something that is defined elsewhere."""


@dataclass
class Link:
    """A reference from a document to something else."""

    kind: Literal["url", "wiki", "image"]
    target: str
    text: str = ""


@dataclass
class Document:
    """A text with the structure that chunks and citations need; or a picture or part."""

    text: Text = ""
    """The text to search and to quote. Its lines end with a newline alone."""
    _: KW_ONLY
    image: Image | None = None
    part: Part | None = None
    name: str = ""
    """The file's name. The host sets it for transformers and chunkers."""
    key: str = ""
    """Tells apart several documents of one file. It should survive edits."""
    title: str = ""
    content_type: str = ""
    """Such as "image" or "pdf". Empty means "text"."""
    date: datetime | None = None
    metadata: dict[str, Any] = field(default_factory=dict)
    blocks: list[Block] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    definitions: list[Definition] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """Sentences that tell the user what was lost or guessed."""
    incomplete_pages: int = 0
    """Counts the pages that were not read, or read with doubt, for a fallback loader."""


@dataclass
class Edit:
    """Puts a text in place of a range of the document's text. Either may be empty."""

    start: Offset
    end: Offset
    text: str = ""


@dataclass
class Change:
    """What a transformer does to a document. `Change()` does nothing."""

    edits: list[Edit] = field(default_factory=list)
    """Ordered and not overlapping. The host edits the title and metadata alike."""
    _: KW_ONLY
    replace: dict[str, str] = field(default_factory=dict)
    """Further replacements for the title and metadata, of words not in the text."""
    metadata: dict[str, Any] = field(default_factory=dict)
    """Entries to add to the document's metadata. None removes a key."""
    drop: bool = False
    """Leaves the whole document out."""
    warnings: list[str] = field(default_factory=list)
