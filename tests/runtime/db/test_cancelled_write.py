"""A write on SQLite that is cancelled between a statement's start and the reading of its rows."""

import asyncio
import sqlite3
from contextlib import closing

import aiosqlite
import pytest
import sqlalchemy as sa

from tapete_runtime.config.settings import Settings
from tapete_runtime.db.database import Database


async def test_it_leaves_the_store_unlocked_and_unchanged(tmp_path, monkeypatch):
    db, unread = Database(Settings(data=tmp_path), "lobby"), []

    async def cancelled(cursor):
        unread.append(await cursor)  # as a traceback holds it, until the garbage is collected
        raise asyncio.CancelledError

    async def write():
        async with db.write() as connection:
            await connection.sql("CREATE TABLE half_made (n)")
            monkeypatch.setattr(aiosqlite.context.Result, "__aenter__", cancelled)
            await connection.rows(sa.select(sa.literal(1).label("n")))

    with pytest.raises(asyncio.CancelledError):
        await write()
    await db.close()
    with closing(sqlite3.connect(db.file, timeout=0)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert other.execute("SELECT name FROM sqlite_master").fetchall() == []
