"""A module, and the kinds of plugin that it may offer."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, ClassVar, Literal

from .document import Change, Document, File, Image
from .error import Error
from .model import Goal, Input, KnownModel, Model, Progress, Purpose, Window
from .search import Alternative, Candidate, Score, Search
from .source import Listing, ListRequest, ReadRequest

Settings = dict[str, Any]
"""The values in force for one call, checked and with the defaults filled in."""

Prepare = Callable[[Settings, Goal], Model | Progress | list[str] | None]
"""Gets a plugin ready within about a second, or else reports its Progress.

A fallback loader returns its abilities: what it can read here, such as languages.
"""

# Marks a field that stays in this process, and is no part of the description.
LOCAL = {"local": True}


@dataclass
class Setting:
    """Declares a value that users may set for a plugin."""

    name: str
    type: Literal["string", "integer", "number", "boolean", "strings"]
    default: Any = None
    """Without one, the setting is absent until a user sets it."""
    _: KW_ONLY
    description: str = ""
    range: tuple[float, float] | None = None
    """The least and the greatest value of a number, both included."""
    choices: Sequence[str] = ()
    needs_trust: bool = False
    """Whether the value reaches beyond the database, as a path or a URL does."""


@dataclass
class Plugin:
    """What every plugin says about itself."""

    kind: ClassVar[str]

    name: str
    _: KW_ONLY
    version: str = ""
    """Must change with the output. Without one, any change to the script counts."""
    description: str = ""
    settings: Sequence[Setting] = ()
    models: Sequence[KnownModel] = ()


@dataclass
class Source(Plugin):
    """Lists and reads what lies at an address, such as an API or a database."""

    kind = "source"
    list: Callable[[Settings, ListRequest], Listing] = field(metadata=LOCAL)
    read: Callable[[Settings, ReadRequest], bytes] = field(metadata=LOCAL)
    schemes: Sequence[str] = ()
    """The words before the colon in the addresses that it takes."""


@dataclass
class Loader(Plugin):
    """Turns a file's bytes into documents: usually one, and none if it is empty."""

    kind = "loader"
    load: Callable[[Settings, File], Iterable[Document]] = field(metadata=LOCAL)
    match: Sequence[str] = ()
    """The files that it reads, as globs such as "*.srt"."""
    seconds: int = 0
    """How long a call may take, if the work does not grow with the file's size."""
    fallback: str = ""
    """A slower loader, for the files that this one leaves with incomplete pages."""
    prepare: Prepare | None = field(default=None, metadata=LOCAL)
    """Says whether this loader can run, if it is another's fallback."""
    split: str = ""
    """An RE2 pattern for the start of a record, where a large file may be cut."""
    unpacks: bool = False
    """Asks for the setting "max_unpacked": the bytes that the parts may add up to."""


@dataclass
class Transformer(Plugin):
    """Changes or drops a document. If it fails, the document is not stored."""

    kind = "transformer"
    transform: Callable[[Settings, Document], Change] = field(metadata=LOCAL)


@dataclass
class Chunker(Plugin):
    """Cuts a document into passages: pairs of a start and an end, in order."""

    kind = "chunker"
    chunk: Callable[[Settings, Document], Iterable[tuple[int, int]]] = field(
        metadata=LOCAL
    )


@dataclass
class Captioner(Plugin):
    """Returns a caption for each picture."""

    kind = "captioner"
    caption: Callable[[Settings, list[Image]], Iterable[str | Error]] = field(
        metadata=LOCAL
    )
    prepare: Prepare | None = field(default=None, metadata=LOCAL)
    seconds: int = 0
    """How long a call may take even for a small input. With zero the host chooses."""


@dataclass
class Embedder(Plugin):
    """Returns the windows of each input. Its `prepare` names the model."""

    kind = "embedder"
    embed: Callable[
        [Settings, Purpose, list[Input]], Iterable[Sequence[Window] | Error]
    ] = field(metadata=LOCAL)
    prepare: Prepare = field(metadata=LOCAL)
    seconds: int = 0
    """How long a call may take even for a small input. With zero the host chooses."""


@dataclass
class Expander(Plugin):
    """Gives a query other wordings, which are searched beside it."""

    kind = "expander"
    expand: Callable[[Settings, str], Iterable[Alternative]] = field(metadata=LOCAL)


@dataclass
class Reranker(Plugin):
    """Returns a new score from 0 to 1 for each of the best hits of a search."""

    kind = "reranker"
    rerank: Callable[
        [Settings, Search, list[Candidate]], Iterable[float | Score | Error]
    ] = field(metadata=LOCAL)
    prepare: Prepare | None = field(default=None, metadata=LOCAL)
    needs: Sequence[str] = ()
    """Other rerankers, whose scores the host passes in `Candidate.scores`."""


@dataclass
class Module:
    """One program, and the plugins that it offers."""

    name: str
    version: str
    plugins: Sequence[Plugin] = field(metadata=LOCAL)
    max_calls: int = 0
    """How many calls it takes at once, each in a thread. Zero means one."""
