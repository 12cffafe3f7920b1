"""A process plugin for anole: a source that makes a document of each row of a table.

anole plugin build .
anole plugin install sqlite.py
anole ingest 'sqlite:/srv/shop.db?table=notes'
"""

import hashlib
import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import anole_sdk as sdk

TITLE_COLUMNS = ("title", "subject", "name")


def list_rows(settings: sdk.Settings, request: sdk.ListRequest) -> sdk.Listing:
    """Lists one page of rows.

    A page starts after the last key of the one before. With OFFSET, a row that is
    deleted meanwhile would hide another, which the host would then remove.
    """
    listing = sdk.Listing()
    with open_table(request.address) as table:
        after = from_id(request.cursor.name) if request.cursor else None
        for key, row in table.page(after, settings["page_size"]):
            version = hashlib.sha256(text_of(row)).hexdigest()
            title = title_of(row) or ", ".join(map(str, key))
            item = sdk.Item(to_id(key), version, extension=".txt", title=title)
            listing.items.append(item)
        if after is None and table.has_null_key():
            listing.warnings.append("rows whose primary key is NULL are left out")
    if len(listing.items) == settings["page_size"]:
        listing.next.append(sdk.Cursor(listing.items[-1].id))
    return listing


def read_row(_: sdk.Settings, request: sdk.ReadRequest) -> bytes:
    with open_table(request.address) as table:
        row = table.row(from_id(request.item.id))
    if row is None:
        raise sdk.Error("failed", "the row was deleted meanwhile: run anole sync")
    return text_of(row)


def text_of(row: dict[str, Any]) -> bytes:
    """Returns a line for each column, except for NULLs and blobs."""
    lines = [
        f"{column}: {value}\n"
        for column, value in row.items()
        if isinstance(value, str | int | float)
    ]
    return "".join(lines).encode()


def title_of(row: dict[str, Any]) -> str:
    values = {column.lower(): value for column, value in row.items()}
    titles = (values.get(column) for column in TITLE_COLUMNS)
    return next((title for title in titles if isinstance(title, str)), "")


def to_id(key: list[Any]) -> str:
    """Writes a key as JSON, which keeps its types: `"de",7`. One word stays bare."""
    match key:
        case [str(word)] if re.fullmatch(r"[\w.@-]+", word) and from_id(word) == [word]:
            return word
    values = [{"hex": v.hex()} if isinstance(v, bytes) else v for v in key]
    return json.dumps(values, ensure_ascii=False, separators=(",", ":"))[1:-1]


def from_id(text: str) -> list[Any]:
    try:
        values = json.loads(f"[{text}]")
    except ValueError:
        return [text]
    return [bytes.fromhex(v["hex"]) if isinstance(v, dict) else v for v in values]


def quoted(identifier: str) -> str:
    return '"' + identifier.replace('"', '""') + '"'


class Table:
    """A table's rows, by primary key, or by rowid if it has none."""

    def __init__(self, database: sqlite3.Connection, name: str) -> None:
        query = "SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk"
        keys = [quoted(column) for (column,) in database.execute(query, [name])]
        self.database = database
        self.name = quoted(name)
        self.keys = keys or ["_rowid_"]
        self.key_list = ", ".join(self.keys)
        self.placeholders = ", ".join("?" * len(self.keys))
        self.null_key = " OR ".join(f"{key} IS NULL" for key in self.keys)

    def select(self, clauses: str, values: list[Any]) -> list[tuple[Any, Any]]:
        """Returns the key and the columns of each row that some clauses choose."""
        query = f"SELECT {self.key_list}, * FROM {self.name} {clauses}"
        cursor = self.database.execute(query, values)
        size = len(self.keys)
        columns = [column[0] for column in cursor.description[size:]]
        return [(row[:size], dict(zip(columns, row[size:]))) for row in cursor]

    def page(self, after: list[Any] | None, size: int) -> list[tuple[Any, Any]]:
        clauses = f"WHERE NOT ({self.null_key})"
        if after:
            clauses += f" AND ({self.key_list}) > ({self.placeholders})"
        clauses += f" ORDER BY {self.key_list} LIMIT ?"
        return self.select(clauses, [*(after or []), size])

    def row(self, key: list[Any]) -> dict[str, Any] | None:
        rows = self.select(f"WHERE ({self.key_list}) = ({self.placeholders})", key)
        return rows[0][1] if rows else None

    def has_null_key(self) -> bool:
        return bool(self.select(f"WHERE {self.null_key} LIMIT 1", []))


@contextmanager
def open_table(address: str) -> Iterator[Table]:
    """Opens the table at `sqlite:FILE?table=NAME`, for reading only."""
    file, _, name = address.partition(":")[2].partition("?table=")
    path = Path(file).expanduser()
    if not path.is_absolute():
        # The address is stored, and a later sync may run in any folder.
        raise sdk.Error("failed", f"give the whole path, as in sqlite:{path.resolve()}")
    try:
        with closing(sqlite3.connect(path.as_uri() + "?mode=ro", uri=True)) as database:
            database.text_factory = lambda data: data.decode(errors="replace")
            yield Table(database, choose_table(database, name))
    except sqlite3.Error as error:
        raise sdk.Error("failed", f"cannot read {path}: {error}") from error


def choose_table(database: sqlite3.Connection, name: str) -> str:
    """Returns the table with a name. A database's only table needs none."""
    query = """SELECT name FROM sqlite_master
        WHERE type = 'table' AND name NOT GLOB 'sqlite_*' ORDER BY name"""
    tables: list[str] = [table for (table,) in database.execute(query)]
    if name in tables:
        return name
    if not name and len(tables) == 1:
        return tables[0]
    if not tables:
        raise sdk.Error("failed", "the database has no tables")
    choices = ", ".join(tables)
    raise sdk.Error("failed", f"end the address with ?table= and one of: {choices}")


if __name__ == "__main__":
    source = sdk.Source(
        "sqlite",
        list_rows,
        read_row,
        schemes=["sqlite"],
        description="Reads the rows of a table, at sqlite:FILE?table=NAME.",
        settings=[sdk.Setting("page_size", "integer", 500, range=(1, 10_000))],
    )
    sdk.serve(sdk.Module("sqlite", "1.0.0", [source]))
