-- A result gains a place, which equals share, and points. The old `place` was only its position.
ALTER TABLE match_player RENAME COLUMN place TO position;
ALTER TABLE match_player ADD COLUMN place INTEGER NOT NULL DEFAULT 1;
ALTER TABLE match_player ADD COLUMN points INTEGER NOT NULL DEFAULT 0;
ALTER TABLE match_player ADD COLUMN server_bot INTEGER NOT NULL DEFAULT 0;

-- Earlier matches had no points, so their places go by wins.
UPDATE match_player AS player SET place = 1 + (
    SELECT count(DISTINCT coalesce(ahead.team, -ahead.position)) FROM match_player AS ahead
    WHERE ahead.match_id = player.match_id AND ahead.wins > player.wins
);

-- Nor did they record which players were the server's bots, so those are known by their names.
UPDATE match_player SET server_bot = 1 WHERE EXISTS (
    SELECT 1 FROM (
        VALUES ('adder'), ('boa'), ('cobra'), ('krait'), ('mamba'), ('racer'), ('taipan'), ('viper')
    )
    WHERE name = column1 OR name GLOB column1 || ' [0-9]*'
);

-- Any change to a row replaces it, so that its id shows other servers that there has been one.
CREATE TABLE protected_name (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name_key TEXT NOT NULL UNIQUE, -- the name with its case folded
    name TEXT NOT NULL,
    code_hash BLOB NOT NULL, -- SHA-256 of the code, a space and the name
    last_used INTEGER NOT NULL -- seconds since 1970 began, in UTC
) STRICT;

-- One row. When it changes, other servers on this file drop what they remember of scores and matches.
CREATE TABLE forgetting (times INTEGER NOT NULL) STRICT;
INSERT INTO forgetting VALUES (0);

-- A mute is a ban from chat. Its subject is 32 hexadecimal digits: a digest of a player's key.
ALTER TABLE ban RENAME COLUMN address TO subject;
ALTER TABLE ban ADD COLUMN until INTEGER; -- seconds since 1970 began, in UTC; or NULL, for good
