-- Matches are kept for good, so a query must find its own without looking at the rest.
-- A file that was rebuilt from a dump may have these already, and still look like version 3.
CREATE INDEX IF NOT EXISTS matches_of_room ON finished_match (room_key, ended);
CREATE INDEX IF NOT EXISTS public_matches ON finished_match (ended) WHERE NOT private;
