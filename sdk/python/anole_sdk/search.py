"""What rerankers and expanders take and return."""

from dataclasses import KW_ONLY, dataclass, field
from datetime import UTC, datetime
from typing import Any

from ._wire import Text


@dataclass
class Search:
    """The question that the hits answer."""

    query: str
    """The text that was asked. It is empty in a search by picture."""
    now: datetime = field(default_factory=lambda: datetime.now(UTC))


@dataclass
class Candidate:
    """One hit of the first ranking."""

    text: Text
    """The passage, or a picture's caption."""
    score: float
    """Its score so far, from 0 to 1."""
    _: KW_ONLY
    source: str = ""
    title: str = ""
    content_type: str = ""
    headings: list[str] = field(default_factory=list)
    metadata: dict[str, Any] = field(default_factory=dict)
    modified: datetime | None = None
    scores: dict[str, float] = field(default_factory=dict)
    """The score from each reranker in `needs`, by name. One that failed is absent."""


@dataclass
class Score:
    """A new score from 0 to 1, with the named terms that --explain shows."""

    score: float
    parts: dict[str, float] = field(default_factory=dict)


@dataclass
class Alternative:
    """A whole query that asks the same in other words."""

    query: str
    weight: float
    """Scales its hits' scores: above 0 and up to 1, the weight of the user's query."""
