-- A table's key gains the room's bots, its map, and whether it was private. SQLite cannot change
-- a UNIQUE constraint, so both tables are made again.
ALTER TABLE best RENAME TO old_best;
ALTER TABLE score_table RENAME TO old_score_table;
DROP INDEX ranking;

-- One table of scores for each mix of the settings that change the difficulty.
CREATE TABLE score_table (
    id INTEGER PRIMARY KEY,
    mode TEXT NOT NULL,
    rows INTEGER NOT NULL,
    cols INTEGER NOT NULL,
    tick_ms INTEGER NOT NULL,
    wrap INTEGER NOT NULL,
    solo INTEGER NOT NULL,
    bots INTEGER NOT NULL, -- 1 if there were any
    private INTEGER NOT NULL,
    map TEXT NOT NULL, -- 'none' for an empty board
    bot_level TEXT NOT NULL, -- 'normal' if there were no bots
    UNIQUE (mode, rows, cols, tick_ms, wrap, solo, bots, private, map, bot_level)
) STRICT;

-- A new best replaces the row, so among equal scores the lower id came first.
CREATE TABLE best (
    id INTEGER PRIMARY KEY,
    score_table INTEGER NOT NULL REFERENCES score_table,
    name_key TEXT NOT NULL, -- the name with its case folded
    bot INTEGER NOT NULL,
    name TEXT NOT NULL,
    score INTEGER NOT NULL,
    UNIQUE (score_table, name_key, bot)
) STRICT;

CREATE INDEX ranking ON best (score_table, score DESC, id);

-- Version 1 did not record these, but solo royale cannot be played without bots.
INSERT INTO score_table
SELECT id, mode, rows, cols, tick_ms, wrap, solo, solo AND mode = 'royale', 0, 'none', 'normal'
FROM old_score_table;
INSERT INTO best SELECT id, score_table, name_key, bot, name, score FROM old_best;

DROP TABLE old_best;
DROP TABLE old_score_table;

-- Finished matches. A higher id is a later one.
CREATE TABLE finished_match (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    room TEXT NOT NULL,
    room_key TEXT NOT NULL, -- the name with its case folded
    private INTEGER NOT NULL,
    mode TEXT NOT NULL,
    ended INTEGER NOT NULL -- seconds since 1970 began, in UTC
) STRICT;

CREATE TABLE match_player (
    match_id INTEGER NOT NULL REFERENCES finished_match,
    place INTEGER NOT NULL,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL, -- the name with its case folded
    colour TEXT NOT NULL,
    team INTEGER,
    wins INTEGER NOT NULL,
    kills INTEGER NOT NULL,
    fruit INTEGER NOT NULL,
    champion INTEGER NOT NULL,
    PRIMARY KEY (match_id, place)
) STRICT, WITHOUT ROWID;

CREATE TABLE ban (
    address TEXT PRIMARY KEY, -- for IPv6, the first of its /64
    name TEXT -- who was there, if anyone was
) STRICT, WITHOUT ROWID;
