-- Sharing.

ALTER TABLE tasks ADD COLUMN assignee TEXT;
-- The letter in the ids that this copy gives out: 0 for none, null until one is reserved.
ALTER TABLE workflow_counters ADD COLUMN letter INTEGER DEFAULT 0;
-- The teammate whose entry or agent it is. Null for this store's own.
ALTER TABLE history ADD COLUMN person TEXT;
ALTER TABLE agents ADD COLUMN person TEXT;
-- Random, and added to the handle when it is published, since handles repeat among stores.
ALTER TABLE agents ADD COLUMN tag TEXT;

-- Outside the history. A row outlasts its workflow, so that an erased one is not fetched again.
CREATE TABLE shares (
    workflow BLOB PRIMARY KEY,
    person   TEXT NOT NULL,
    stopped  INTEGER NOT NULL,
    -- JSON: the remote, and how far this copy has come.
    progress TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- Entries that the remote does not have yet. Its tip and these, in order, give the rows.
CREATE TABLE outbox (
    number   INTEGER PRIMARY KEY,
    workflow BLOB NOT NULL,
    -- That of the history entry that it comes from, or follows.
    position INTEGER NOT NULL,
    entry    TEXT NOT NULL
) STRICT;
CREATE INDEX outbox_by_workflow ON outbox (workflow);

-- The part of a project's context that is published with a workflow.
CREATE TABLE shared_context (
    uuid     BLOB PRIMARY KEY,
    workflow BLOB NOT NULL,
    item     TEXT NOT NULL
) STRICT;
CREATE INDEX shared_context_by_workflow ON shared_context (workflow);

CREATE TABLE conflicts (
    uuid     BLOB PRIMARY KEY,
    workflow BLOB NOT NULL,
    conflict TEXT NOT NULL
) STRICT;
CREATE INDEX conflicts_by_workflow ON conflicts (workflow);
