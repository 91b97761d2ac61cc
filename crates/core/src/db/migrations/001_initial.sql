-- A released migration is never edited. Identity is a UUID; times are Unix milliseconds.

CREATE TABLE meta (
    name  TEXT PRIMARY KEY,
    value ANY NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE projects (
    uuid BLOB PRIMARY KEY,
    name TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE project_folders (
    folder  TEXT PRIMARY KEY,
    project BLOB NOT NULL REFERENCES projects
) STRICT, WITHOUT ROWID;

CREATE TABLE workflows (
    uuid        BLOB NOT NULL UNIQUE,
    project     BLOB REFERENCES projects,
    name        TEXT NOT NULL,
    granularity TEXT,
    archived    INTEGER NOT NULL,
    sample      INTEGER NOT NULL,
    created_at  INTEGER NOT NULL,
    description TEXT NOT NULL
) STRICT;
CREATE INDEX workflows_by_project ON workflows (project);

-- Outside the history: the counters only rise, so that no id is given out twice.
CREATE TABLE workflow_counters (
    workflow   BLOB PRIMARY KEY REFERENCES workflows (uuid) ON DELETE CASCADE,
    last_task  INTEGER NOT NULL DEFAULT 0,
    last_group INTEGER NOT NULL DEFAULT 0,
    updated_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE task_groups (
    uuid        BLOB NOT NULL UNIQUE,
    workflow    BLOB NOT NULL REFERENCES workflows (uuid),
    number      INTEGER NOT NULL,
    name        TEXT NOT NULL,
    description TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX groups_by_number ON task_groups (workflow, number);
CREATE INDEX groups_by_name ON task_groups (workflow, name COLLATE NOCASE);

CREATE TABLE tasks (
    uuid              BLOB NOT NULL UNIQUE,
    workflow          BLOB NOT NULL REFERENCES workflows (uuid),
    number            INTEGER NOT NULL,
    status            TEXT NOT NULL,
    priority          INTEGER,
    sort_order        INTEGER,
    parent            BLOB REFERENCES tasks (uuid) DEFERRABLE INITIALLY DEFERRED,
    task_group        BLOB REFERENCES task_groups (uuid),
    -- These four are derived: see store/derived.rs.
    waiting           INTEGER NOT NULL DEFAULT 0,
    open_subtasks     INTEGER NOT NULL DEFAULT 0,
    urgency           INTEGER NOT NULL DEFAULT 0,
    subtree_urgency   INTEGER NOT NULL DEFAULT 0,
    estimated_minutes INTEGER,
    created_at        INTEGER NOT NULL,
    started_at        INTEGER,
    finished_at       INTEGER,
    key               TEXT,
    type              TEXT,
    name              TEXT NOT NULL,
    files             TEXT NOT NULL,
    acceptance        TEXT NOT NULL,
    description       TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX tasks_by_number ON tasks (workflow, number);
CREATE INDEX tasks_by_name ON tasks (workflow, name);
CREATE INDEX tasks_by_key ON tasks (workflow, key) WHERE key IS NOT NULL;
CREATE INDEX tasks_by_group ON tasks (task_group, number) WHERE task_group IS NOT NULL;
CREATE INDEX subtasks ON tasks (parent, subtree_urgency) WHERE parent IS NOT NULL;
CREATE INDEX open_subtasks ON tasks (parent)
    WHERE parent IS NOT NULL AND finished_at IS NULL;
CREATE INDEX ready_tasks ON tasks (workflow, urgency DESC, sort_order IS NULL, sort_order, number)
    WHERE status = 'pending' AND waiting = 0 AND open_subtasks = 0;
CREATE INDEX tasks_in_flight ON tasks (workflow, number)
    WHERE status <> 'pending' AND finished_at IS NULL;

CREATE TABLE dependencies (
    task       BLOB NOT NULL REFERENCES tasks (uuid),
    depends_on BLOB NOT NULL REFERENCES tasks (uuid),
    -- Derived: whether depends_on is finished, and the task's subtree_urgency.
    met        INTEGER NOT NULL,
    urgency    INTEGER NOT NULL,
    PRIMARY KEY (task, depends_on)
) STRICT, WITHOUT ROWID;
CREATE INDEX dependents ON dependencies (depends_on, urgency);

-- Derived: how many tasks of a workflow or a group have each status.
CREATE TABLE tallies (
    owner  BLOB NOT NULL,
    status TEXT NOT NULL,
    count  INTEGER NOT NULL,
    PRIMARY KEY (owner, status)
) STRICT, WITHOUT ROWID;

CREATE TABLE task_outputs (
    task           BLOB NOT NULL UNIQUE REFERENCES tasks (uuid),
    summary        TEXT,
    decisions      TEXT NOT NULL,
    created_files  TEXT NOT NULL,
    modified_files TEXT NOT NULL,
    notes          TEXT NOT NULL
) STRICT;

-- File summaries, schemas and standards. The owner is a project, or a workflow without one.
CREATE TABLE context_items (
    uuid  BLOB NOT NULL UNIQUE,
    owner BLOB NOT NULL,
    kind  TEXT NOT NULL,
    name  TEXT NOT NULL,
    body  TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX context_by_name ON context_items (owner, kind, name);

CREATE TABLE history (
    position INTEGER PRIMARY KEY,
    uuid     BLOB NOT NULL,
    at       INTEGER NOT NULL,
    -- The MCP client's name for an agent; null for the person.
    agent    TEXT,
    workflow BLOB NOT NULL,
    action   TEXT NOT NULL,
    -- A digest of the request, by which a retry is recognised.
    request  BLOB,
    changes  TEXT NOT NULL
) STRICT;
CREATE INDEX history_by_request ON history (request) WHERE request IS NOT NULL;
