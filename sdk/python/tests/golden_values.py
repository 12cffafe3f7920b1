"""The values behind the golden messages. Their offsets count characters."""

from datetime import UTC, datetime
from typing import Any

import anole_sdk as sdk

MARCH = datetime(2025, 3, 1, 12, tzinfo=UTC)
DECEMBER = datetime(2024, 12, 31, 8, 30, tzinfo=UTC)
PICTURE = sdk.Image("image/png", b"\x89PNG\r\n\x1a\n\x00\xff")

REPORT = sdk.Document(
    "Summary\n\nThe café grew.\n\n売上 | 12\n",
    title="Café report",
    content_type="pdf",
    metadata={"author": "Ana", "pages": 3, "tags": ["finance", "2024"]},
    blocks=[
        sdk.Block("heading", 0, 7, level=1, title="Summary"),
        sdk.Block("heading", 25, 25, level=2, title="Figures"),
        sdk.Block("table", 25, 32),
    ],
    marks=[sdk.Mark(0, page=1), sdk.Mark(25, page=2), sdk.Mark(25, page=3)],
    links=[sdk.Link("url", "https://example.com/?a=1&b=2", "grew")],
    warnings=["page 2 has no text"],
)

SHEETS = sdk.Document(
    "item: nails\nitem: glue\nsum: 2\n",
    blocks=[sdk.Block("record", *span) for span in [(0, 11), (12, 22), (23, 29)]],
    marks=[sdk.Mark(0, row=2, part="Items"), sdk.Mark(23, row=1, part="Totals")],
)

CODE = sdk.Document(
    "// A Tx.\nclass db::Tx {\n  void Commit(int);\n};\n",
    definitions=[
        sdk.Definition("Tx", 0, 46, 19, kind="class", scope=["db"]),
        sdk.Definition("Commit", 26, 43, 31, kind="method", secondary=True),
    ],
)

PRICES = sdk.Document(
    "item | price\ntea | 3\n", blocks=[sdk.Block("table", 0, 20, header_end=12)]
)

LOCKED = sdk.Error("encrypted", "the part needs a password")
LEASE = [
    sdk.Document("The plan is attached.\n", date=DECEMBER),
    sdk.Document(title="Lease", part=sdk.Part("plans/café.pdf", b"%PDF\n\xe2")),
    sdk.Document(part=sdk.Part("body", b"<p>Hi", extension=".html")),
    sdk.Document(part=sdk.Part("locked.zip", error=LOCKED)),
]

# What the loader makes of each file, by its name.
LOADED: dict[str, Any] = {
    "reports/café.pdf": [REPORT],
    "cat.png": [sdk.Document(image=PICTURE, content_type="image")],
    "stock.xlsx": [SHEETS],
    "tx.h": [CODE],
    "mail/inbox.mbox": [
        sdk.Document("Hello\n", key="<1@example.com>", marks=[sdk.Mark(0, line=3)]),
        sdk.Document("Bye\n", key="<2@example.com>", marks=[sdk.Mark(0, line=6)]),
    ],
    "locked.pdf": sdk.Error("encrypted", "the file needs a password"),
    "empty.txt": [],
    "note.txt": [sdk.Document("Hi\n", marks=[sdk.Mark(0, line=1)])],
    "scan.png": sdk.Error("unsupported", "it is a PDF", looks_like=".pdf"),
    "lease.eml": LEASE,
    "prices.csv": [PRICES],
}

CAFE = sdk.Item(
    "https://example.com/w/cafe",
    "7",
    extension=".md",
    title="Café",
    date=MARCH,
    metadata={"tags": ["food"]},
)

HITS = [
    sdk.Candidate(
        "It hired Ana.",
        0.6,
        title="Café report",
        source="reports/café.pdf",
        content_type="pdf",
        headings=["Summary"],
        metadata={"tags": ["finance"]},
        modified=DECEMBER.replace(microsecond=500_000),
        scores={"cross-encoder": 0.9, "metadata": 0.5},
    ),
    sdk.Candidate(
        "a cat", 0.2, source="cat.png", content_type="image", scores={"metadata": 0}
    ),
    sdk.Candidate("Hi", 0.1, source="note.txt", content_type="text"),
]

CHUNKER_SETTINGS = [
    sdk.Setting(
        "size", "integer", 500, description="Bytes in a chunk.", range=(10, 8000)
    ),
    sdk.Setting("unit", "string", "line", choices=["line", "word"]),
    sdk.Setting("trim", "boolean", False),
    sdk.Setting("stops", "strings", [".", "。"]),
]

TINY = sdk.KnownModel(
    "tiny",
    aliases=["acme/tiny"],
    description="Small.",
    dimensions=3,
    images=True,
    bytes=5_000_000_000,
)
