-- Matches are kept for good, so a query must find its own without looking at the rest.
CREATE INDEX matches_of_room ON finished_match (room_key, ended);
CREATE INDEX public_matches ON finished_match (ended) WHERE NOT private;

-- A match's result is saved after each of its rounds, in place of the last one with this number.
ALTER TABLE finished_match ADD COLUMN match_number INTEGER;
CREATE UNIQUE INDEX numbered_matches ON finished_match (match_number) WHERE match_number NOT NULL;

-- The rooms that people have made. Times here are in seconds since 1970 began, in UTC.
CREATE TABLE room (
    name_key TEXT PRIMARY KEY, -- the name with its case folded
    look TEXT NOT NULL, -- the same for names that look alike
    name TEXT NOT NULL,
    private INTEGER NOT NULL,
    setup TEXT NOT NULL, -- JSON: the settings and the owner
    last_used INTEGER NOT NULL
) STRICT;
CREATE INDEX rooms_by_look ON room (look);
CREATE INDEX rooms_by_use ON room (last_used);

-- The lobbies and matches that have players in them.
CREATE TABLE room_match (
    room_key TEXT NOT NULL,
    port INTEGER NOT NULL,
    server_run INTEGER NOT NULL, -- a random number, which a server draws when it starts
    last_seen INTEGER NOT NULL, -- when that run was last known to be going
    match_number INTEGER, -- NULL between matches
    record TEXT NOT NULL, -- JSON
    PRIMARY KEY (room_key, port)
) STRICT;
CREATE INDEX matches_in_play ON room_match (match_number);

-- Who has won points under each name in the last 12 hours.
CREATE TABLE scorer (
    room_key TEXT NOT NULL,
    name_key TEXT NOT NULL,
    device TEXT NOT NULL, -- a digest of the player's key and name
    name TEXT NOT NULL,
    scored INTEGER NOT NULL,
    PRIMARY KEY (room_key, name_key, device)
) STRICT, WITHOUT ROWID;
