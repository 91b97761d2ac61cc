-- All of this follows from the store, and is made anew whenever it is in doubt.
DROP TABLE IF EXISTS words;
DROP TABLE IF EXISTS entries;
DROP TABLE IF EXISTS bookmark;

-- The terms arrive already cut. Their text is not kept.
CREATE VIRTUAL TABLE words USING fts5(
    title, body, content = '', contentless_delete = 1,
    tokenize = "unicode61 remove_diacritics 2 tokenchars '+#'"
);

CREATE TABLE entries (
    id     INTEGER PRIMARY KEY,
    record BLOB NOT NULL,
    kind   INTEGER NOT NULL,
    scope  BLOB NOT NULL
) STRICT;
CREATE INDEX entries_by_record ON entries (record);

-- The last entry of the history that is taken in.
CREATE TABLE bookmark (position INTEGER NOT NULL, uuid BLOB NOT NULL) STRICT;
