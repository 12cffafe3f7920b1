import sqlite3
import tempfile
import unittest
from contextlib import closing
from pathlib import Path

import anole_sdk as sdk
from sqlite import list_rows, read_row


class SQLiteTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = self.enterContext(tempfile.TemporaryDirectory())
        self.path = Path(folder) / "a shop #1.db"
        self.address = f"sqlite:{self.path}"

    def change(self, script: str) -> None:
        with closing(sqlite3.connect(self.path)) as database:
            database.executescript(script)

    def step(self, cursor: sdk.Cursor | None = None) -> sdk.Listing:
        return list_rows({"page_size": 2}, sdk.ListRequest(self.address, cursor))

    def items(self) -> list[sdk.Item]:
        listing = self.step()
        items = listing.items
        while listing.next:
            listing = self.step(listing.next[0])
            items += listing.items
        return items

    def texts(self) -> list[bytes]:
        return [read_row({}, sdk.ReadRequest(self.address, i)) for i in self.items()]

    def test_keys_of_every_type_lead_back_to_their_rows(self) -> None:
        self.change("""
            CREATE TABLE "my ""order" ("a ""b", "group", n,
                PRIMARY KEY ("a ""b", "group")) WITHOUT ROWID;
            INSERT INTO "my ""order" VALUES
                (7, 1, 1), (7, 2.5, 2), ('7', '', 3), ('é,"', 1, 4), (x'00ff', 1, 5);
        """)
        self.address += '?table=my "order'
        last_lines = [text.splitlines()[-1] for text in self.texts()]
        self.assertEqual(last_lines, [b"n: %d" % n for n in range(1, 6)])

    def test_a_word_is_its_own_id_unless_it_reads_as_a_number(self) -> None:
        self.change("""
            CREATE TABLE t (a PRIMARY KEY); INSERT INTO t VALUES (7), ('7'), ('7-up');
        """)
        self.assertEqual([item.id for item in self.items()], ["7", '"7"', "7-up"])
        self.assertEqual(self.texts(), [b"a: 7\n", b"a: 7\n", b"a: 7-up\n"])

    def test_only_an_edited_row_gets_another_version(self) -> None:
        self.change("CREATE TABLE t (Title); INSERT INTO t VALUES ('a'), ('b'), ('c')")
        before = self.items()
        self.change("UPDATE t SET Title = 'x' WHERE Title = 'b'")
        changed = [item for item in self.items() if item not in before]
        self.assertEqual([(item.id, item.title) for item in changed], [("2", "x")])
        self.assertNotEqual(changed[0].version, before[1].version)

    def test_a_deletion_between_pages_hides_no_row(self) -> None:
        self.change("CREATE TABLE t (a); INSERT INTO t VALUES (1), (2), (3)")
        first = self.step()
        self.change("DELETE FROM t WHERE a = 1")
        self.assertEqual([item.id for item in self.step(first.next[0]).items], ["3"])

    def test_a_row_without_a_key_draws_a_warning(self) -> None:
        self.change(
            "CREATE TABLE t (a TEXT PRIMARY KEY); INSERT INTO t VALUES (NULL), ('b')"
        )
        self.assertEqual(self.texts(), [b"a: b\n"])
        self.assertIn("NULL", self.step().warnings[0])

    def test_a_missing_file_is_an_error_and_is_not_created(self) -> None:
        self.assertRaisesRegex(sdk.Error, "cannot read", self.step)
        self.assertFalse(self.path.exists())

    def test_an_unclear_address_is_refused(self) -> None:
        self.change("CREATE TABLE a (x); CREATE TABLE b (x)")
        self.assertRaisesRegex(sdk.Error, "one of: a, b", self.step)
        self.address += "?table=c"
        self.assertRaisesRegex(sdk.Error, "one of: a, b", self.step)
        self.address = "sqlite:shop.db"
        self.assertRaisesRegex(sdk.Error, "whole path", self.step)
