import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from bot.console.figures import figures
from bot.console.tables import logins
from bot.errors import BotError
from bot.records.reading import Filter, find_calls
from bot.records.tables import calls
from bot.review.tables import items, metadata
from bot.store import database, migrations
from bot.store.database import open_store


def test_the_migrations_make_the_tables_that_the_code_expects(tmp_path):
    assert {calls, items, logins} <= set(metadata.tables.values())
    with open_store(tmp_path) as store, store.engine.connect() as db:
        assert compare_metadata(MigrationContext.configure(db), metadata) == []
        assert db.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"


def test_a_new_store_can_be_opened_by_several_at_once(tmp_path):
    def open_and_add(_):
        with open_store(tmp_path) as store:
            store.add_campaign("pilot")
            with store.engine.connect() as db:
                return db.exec_driver_sql("SELECT count(*) FROM campaigns").scalar()

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(open_and_add, range(4))) == [1] * 4


def test_an_interrupted_migration_leaves_nothing_behind(tmp_path, monkeypatch):
    def interrupted(db, revision, upgrade=migrations.upgrade):
        upgrade(db, revision)
        raise KeyboardInterrupt

    monkeypatch.setattr(migrations, "upgrade", interrupted)
    with pytest.raises(KeyboardInterrupt), open_store(tmp_path):
        pass
    with closing(sqlite3.connect(tmp_path / "store/intentline.sqlite")) as file:
        assert file.execute("SELECT name FROM sqlite_master").fetchall() == []


def test_a_later_format_and_a_damaged_file_are_refused_by_name(tmp_path):
    with open_store(tmp_path) as store, store.engine.begin() as db:
        db.exec_driver_sql("UPDATE alembic_version SET version_num = '0999'")
    with pytest.raises(BotError, match="format 0999"), open_store(tmp_path):
        pass
    (tmp_path / "store/intentline.sqlite").write_bytes(b"rubbish" * 1000)
    with pytest.raises(BotError, match=r"intentline\.sqlite: file is not a database"), open_store(tmp_path):
        pass


def test_calls_stored_before_the_console_can_be_searched_and_counted(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "FORMAT_VERSION", "0002")
    with open_store(tmp_path) as store, store.engine.begin() as db:
        opening = "INSERT INTO calls (id, carrier_call_id, started_at, outcome) VALUES ('c1', 'CA1', ?, 'completed')"
        db.exec_driver_sql(opening, (store.clock(),))
        db.exec_driver_sql(
            "INSERT INTO turns (call, turn, at, expected, prompts, hypotheses, timings, secret, continues) "
            "VALUES ('c1', 1, ?, 'request', '[]', ?, ?, 0, 0)",
            (store.clock(), json.dumps([{"text": "Meine Straße", "weight": 1}]), json.dumps({"pause_ms": 812})),
        )
    monkeypatch.undo()
    with open_store(tmp_path) as store:
        (call,) = find_calls(store, Filter(words="STRASSE"), with_turns=True)
        assert call["turns"][0]["hypotheses"][0]["text"] == "Meine Straße"
        assert list(find_calls(store, Filter(words="%"))) == []
        found = figures(store, 86400, 7)
        assert (found.outcomes, found.reply_ms(0.5)) == ({"completed": 1}, 825)
