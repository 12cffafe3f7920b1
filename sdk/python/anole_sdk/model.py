"""Models: how a plugin gets one ready, and what an embedder takes and returns."""

from dataclasses import KW_ONLY, dataclass, field
from typing import Literal

from ._wire import Offset, Text, Vector
from .document import Image

Goal = Literal[
    "inspect",  # say whether all that is needed is on this machine, loading nothing
    "load",  # become ready from what is on this machine
    "fetch",  # download whatever is missing, and then load
]

Purpose = Literal["passage", "query"]


@dataclass
class Model:
    """The model behind a plugin that is ready."""

    id: str
    """Changes whenever the vectors would."""
    name: str
    dimensions: int = 0
    images: bool = False
    """Whether an embedder takes pictures as well as text."""
    sample: str = ""
    """For an embedder that cannot know when its model changes, as on a server.

    It is the first 256 numbers of the vector for a fixed text, scaled to signed bytes,
    in base64. The host takes a model whose sample disagrees for another one.
    """


@dataclass
class Progress:
    """Preparation that is still going on. The host will ask again."""

    task: str
    """A few words for the user, such as "downloading model.onnx"."""
    done: int = 0
    total: int = 0
    """Counts bytes, as `done` does, and is zero if unknown."""


@dataclass
class KnownModel:
    """A value of the setting "model" that a plugin offers by name."""

    name: str
    _: KW_ONLY
    aliases: list[str] = field(default_factory=list)
    description: str = ""
    dimensions: int = 0
    images: bool = False
    bytes: int = 0
    """The size of the download."""


@dataclass
class Input:
    """A text or a picture to embed."""

    text: Text = ""
    context: str = ""
    """Where the text comes from, such as a title. Read it before each window."""
    image: Image | None = None


@dataclass
class Window:
    """A stretch of an input's text, and its vector.

    A text that fits the model has one window, and a picture has one from 0 to 0.
    """

    start: Offset
    end: Offset
    vector: Vector
    """Finite and not all zero. The host scales it to unit length."""
