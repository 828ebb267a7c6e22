"""The schema, and the steps from each older one."""

import sqlite3

# Kept as PRAGMA user_version.
VERSION = 1

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS uptime (id INTEGER PRIMARY KEY, seconds REAL NOT NULL);
CREATE TABLE IF NOT EXISTS migrated (file TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS members (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, folded TEXT NOT NULL UNIQUE, joined REAL NOT NULL,
    rating REAL NOT NULL, deviation REAL NOT NULL, games INTEGER NOT NULL DEFAULT 0,
    banned INTEGER NOT NULL DEFAULT 0, organiser INTEGER NOT NULL DEFAULT 0,
    settings TEXT NOT NULL DEFAULT '{{}}'
);
CREATE INDEX IF NOT EXISTS leaders ON members (rating DESC) WHERE games > 0 AND NOT banned;
CREATE TABLE IF NOT EXISTS keys (
    fingerprint TEXT NOT NULL, member INTEGER NOT NULL REFERENCES members,
    proved INTEGER NOT NULL, PRIMARY KEY (fingerprint, member)
);
CREATE INDEX IF NOT EXISTS keys_of_member ON keys (member);
CREATE TABLE IF NOT EXISTS tables (name TEXT PRIMARY KEY, sgf TEXT NOT NULL, state TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS games (
    id INTEGER PRIMARY KEY AUTOINCREMENT, ended REAL NOT NULL, rated INTEGER NOT NULL,
    winner INTEGER NOT NULL, reason TEXT NOT NULL, rules TEXT NOT NULL, sgf TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS players (
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE, colour INTEGER NOT NULL,
    member INTEGER REFERENCES members, name TEXT NOT NULL, is_guest INTEGER NOT NULL,
    rating REAL, change REAL, PRIMARY KEY (game, colour)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS games_of_member ON players (member, game, rating);
CREATE TABLE IF NOT EXISTS tournaments (id INTEGER PRIMARY KEY, state TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS chat (
    id INTEGER PRIMARY KEY, room TEXT NOT NULL, said REAL NOT NULL, member INTEGER,
    name TEXT NOT NULL, text TEXT NOT NULL, hidden INTEGER NOT NULL
);
CREATE INDEX IF NOT EXISTS chat_in_room ON chat (room, id);
PRAGMA user_version = {VERSION};
COMMIT;
"""


def migrate(connection: sqlite3.Connection, version: int) -> None:
    if version < 1:
        connection.executescript(_SCHEMA)
