PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE users (
  id INTEGER PRIMARY KEY AUTOINCREMENT, -- 用户ID
  email TEXT NOT NULL COLLATE NOCASE UNIQUE ON CONFLICT IGNORE,
  bio
, age INT DEFAULT -1);
INSERT INTO users VALUES(1,'hunter2@example.com','C:\',-1);
INSERT INTO users VALUES(2,'b',replace('it''s;\nCREATE TABLE fake (a int);','\n',char(10)),-1);
CREATE TABLE [order items] ([user id] INTEGER REFERENCES users(id) ON DELETE CASCADE, `key` TEXT DEFAULT (lower('A')), PRIMARY KEY ([user id], `key`)) WITHOUT ROWID;
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('users',2);
CREATE INDEX by_bio ON users(bio DESC) WHERE bio IS NOT NULL;
CREATE TRIGGER tidy AFTER DELETE ON users BEGIN
  DELETE FROM [order items] WHERE [user id] = CASE WHEN 1 THEN old.id END;
  SELECT 1;
END;
COMMIT;
