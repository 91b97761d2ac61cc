-- Claims, checkpoints and review.

ALTER TABLE tasks ADD COLUMN needs_review INTEGER NOT NULL DEFAULT 0;
-- The handle of the agent that has the task, or that finished it.
ALTER TABLE tasks ADD COLUMN holder TEXT;
ALTER TABLE tasks ADD COLUMN claimed_at INTEGER;

DROP INDEX tasks_in_flight;
CREATE INDEX tasks_in_flight ON tasks (workflow, status, holder)
    WHERE status <> 'pending' AND finished_at IS NULL;
CREATE INDEX ready_in_group
    ON tasks (task_group, urgency DESC, sort_order IS NULL, sort_order, number)
    WHERE status = 'pending' AND waiting = 0 AND open_subtasks = 0 AND task_group IS NOT NULL;

-- Outside the history: rows are never removed, so that no handle is given out twice.
CREATE TABLE agents (
    number     INTEGER PRIMARY KEY,
    handle     TEXT NOT NULL UNIQUE,
    label      TEXT,
    -- Null for the person.
    client     TEXT,
    workflow   BLOB NOT NULL,
    task_group BLOB,
    -- Names the lock file of the process that it last called through.
    sidecar    BLOB,
    -- Its last sign of life, in milliseconds of the machine's waking time.
    seen       INTEGER NOT NULL,
    -- Digests of the context that it has written or been sent.
    knows      BLOB NOT NULL
) STRICT;

-- Checkpoints, questions and answers.
CREATE TABLE task_notes (
    uuid   BLOB NOT NULL,
    task   BLOB NOT NULL REFERENCES tasks (uuid),
    number INTEGER NOT NULL,
    kind   TEXT NOT NULL,
    agent  TEXT,
    at     INTEGER NOT NULL,
    text   TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX notes_by_task ON task_notes (task, number);

ALTER TABLE history ADD COLUMN handle TEXT;
