"""Write plugins for anole in Python: fill in a Module, and hand it to serve.

Offsets are indexes into strings, as in a slice. The SDK converts them to and from the
bytes that the contract counts.
"""

from .document import (
    Block,
    Change,
    Definition,
    Document,
    Edit,
    File,
    Image,
    Link,
    Mark,
    Part,
)
from .error import Code, Error
from .model import Goal, Input, KnownModel, Model, Progress, Purpose, Window
from .module import (
    Captioner,
    Chunker,
    Embedder,
    Expander,
    Loader,
    Module,
    Plugin,
    Reranker,
    Setting,
    Settings,
    Source,
    Transformer,
)
from .search import Alternative, Candidate, Score, Search
from .server import serve
from .source import Cursor, Item, Listing, ListRequest, ReadRequest
from .web import Pending, Request, Response, Web

__all__ = [
    "Alternative",
    "Block",
    "Candidate",
    "Captioner",
    "Change",
    "Chunker",
    "Code",
    "Cursor",
    "Definition",
    "Document",
    "Edit",
    "Embedder",
    "Error",
    "Expander",
    "File",
    "Goal",
    "Image",
    "Input",
    "Item",
    "KnownModel",
    "Link",
    "ListRequest",
    "Listing",
    "Loader",
    "Mark",
    "Model",
    "Module",
    "Part",
    "Pending",
    "Plugin",
    "Progress",
    "Purpose",
    "ReadRequest",
    "Request",
    "Reranker",
    "Response",
    "Score",
    "Search",
    "Setting",
    "Settings",
    "Source",
    "Transformer",
    "Web",
    "Window",
    "serve",
]
