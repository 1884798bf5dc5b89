-- One table of scores for each mix of the settings that change the difficulty.
CREATE TABLE score_table (
    id INTEGER PRIMARY KEY,
    mode TEXT NOT NULL,
    rows INTEGER NOT NULL,
    cols INTEGER NOT NULL,
    tick_ms INTEGER NOT NULL,
    wrap INTEGER NOT NULL,
    solo INTEGER NOT NULL,
    UNIQUE (mode, rows, cols, tick_ms, wrap, solo)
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
