-- A dump of a store that format 3 wrote. format-3.json holds what that release read from it.
PRAGMA application_id = 1466322279;
PRAGMA user_version = 3;
PRAGMA foreign_keys = OFF;
BEGIN TRANSACTION;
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
CREATE TABLE context_items (
    uuid  BLOB NOT NULL UNIQUE,
    owner BLOB NOT NULL,
    kind  TEXT NOT NULL,
    name  TEXT NOT NULL,
    body  TEXT NOT NULL
) STRICT;
INSERT INTO "context_items" VALUES(X'01A2AECB7FE47645911D701563D293BE',X'AB5CF5A3F6B949B8A07168C29FAF2E5A','file','src/Order.java','{"file":{"summary":{"description":"An order","fields":["id: UUID"],"methods":[],"dependencies":[]},"stamp":null}}');
INSERT INTO "context_items" VALUES(X'01A2AECB7FE67639A5A5BE7868D65FE0',X'AB5CF5A3F6B949B8A07168C29FAF2E5A','table','orders','{"table":{"columns":["id"]}}');
CREATE TABLE dependencies (
    task       BLOB NOT NULL REFERENCES tasks (uuid),
    depends_on BLOB NOT NULL REFERENCES tasks (uuid),
    -- Derived: whether depends_on is finished, and the task's subtree_urgency.
    met        INTEGER NOT NULL,
    urgency    INTEGER NOT NULL,
    PRIMARY KEY (task, depends_on)
) STRICT, WITHOUT ROWID;
INSERT INTO "dependencies" VALUES(X'01A2AECB7FDB71C69FB6803CA52CE44B',X'01A2AECB7FDB71C69FB6803A5E1FB328',1,2);
INSERT INTO "dependencies" VALUES(X'01A2AECB7FDB71C69FB6803EE1B63262',X'01A2AECB7FDB71C69FB6803CA52CE44B',0,2);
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
, handle TEXT, reverts INTEGER) STRICT;
INSERT INTO "history" VALUES(1,X'01A2AECB7FDD719DBCB404EC809DF0F3',1798228901850,'t',X'AB5CF5A3F6B949B8A07168C29FAF2E5A','create_workflow',X'50EF02BA3ABBCD7A4183CF8CEC61D4A9','[{"entity":"workflow","uuid":"ab5cf5a3-f6b9-49b8-a071-68c29faf2e5a","after":{"name":"Shop","description":"Sell things. 卖东西。","archived":false,"sample":false,"created_at":1798228901850}},{"entity":"group","uuid":"01a2aecb-7fdb-71c6-9fb6-803bbe002752","after":{"workflow":"ab5cf5a3-f6b9-49b8-a071-68c29faf2e5a","id":"group-1","name":"Data"}},{"entity":"group","uuid":"01a2aecb-7fdb-71c6-9fb6-803dd276b354","after":{"workflow":"ab5cf5a3-f6b9-49b8-a071-68c29faf2e5a","id":"group-2","name":"Logic"}},{"entity":"task","uuid":"01a2aecb-7fdb-71c6-9fb6-803a5e1fb328","after":{"workflow":"ab5cf5a3-f6b9-49b8-a071-68c29faf2e5a","id":"task-1","name":"Tables","group":"01a2aecb-7fdb-71c6-9fb6-803bbe002752","status":"pending","created_at":1798228901850}},{"entity":"task","uuid":"01a2aecb-7fdb-71c6-9fb6-803ca52ce44b","after":{"workflow":"ab5cf5a3-f6b9-49b8-a071-68c29faf2e5a","id":"task-2","name":"API","group":"01a2aecb-7fdb-71c6-9fb6-803dd276b354","status":"pending","created_at":1798228901850}},{"entity":"task","uuid":"01a2aecb-7fdb-71c6-9fb6-803ee1b63262","after":{"workflow":"ab5cf5a3-f6b9-49b8-a071-68c29faf2e5a","id":"task-3","name":"Pages","status":"pending","created_at":1798228901850}},{"entity":"dependency","uuid":"01a2aecb-7fdb-71c6-9fb6-803ca52ce44b","after":{"task":"01a2aecb-7fdb-71c6-9fb6-803ca52ce44b","depends_on":"01a2aecb-7fdb-71c6-9fb6-803a5e1fb328"}},{"entity":"dependency","uuid":"01a2aecb-7fdb-71c6-9fb6-803ee1b63262","after":{"task":"01a2aecb-7fdb-71c6-9fb6-803ee1b63262","depends_on":"01a2aecb-7fdb-71c6-9fb6-803ca52ce44b"}}]',NULL,NULL);
INSERT INTO "history" VALUES(2,X'01A2AECB7FE273F6891A3F8679A5CDD7',1798228901857,'t',X'AB5CF5A3F6B949B8A07168C29FAF2E5A','complete_task',NULL,'[{"entity":"task","uuid":"01a2aecb-7fdb-71c6-9fb6-803a5e1fb328","before":{"status":"pending","finished_at":null},"after":{"status":"completed","finished_at":1798228901857}},{"entity":"output","uuid":"01a2aecb-7fdb-71c6-9fb6-803a5e1fb328","after":{"task":"01a2aecb-7fdb-71c6-9fb6-803a5e1fb328","decisions":["Decided on UUID keys."],"created_files":["src/Order.java"],"notes":"Decided on UUID keys."}}]',NULL,NULL);
INSERT INTO "history" VALUES(3,X'01A2AECB7FE47645911D7016525C59E2',1798228901860,'t',X'AB5CF5A3F6B949B8A07168C29FAF2E5A','save_context',NULL,'[{"entity":"context_item","uuid":"01a2aecb-7fe4-7645-911d-701563d293be","after":{"owner":"ab5cf5a3-f6b9-49b8-a071-68c29faf2e5a","name":"src/Order.java","body":{"file":{"summary":{"description":"An order","fields":["id: UUID"],"methods":[],"dependencies":[]},"stamp":null}}}}]',NULL,NULL);
INSERT INTO "history" VALUES(4,X'01A2AECB7FE67639A5A5BE792D7E4ED7',1798228901862,'t',X'AB5CF5A3F6B949B8A07168C29FAF2E5A','save_context',NULL,'[{"entity":"context_item","uuid":"01a2aecb-7fe6-7639-a5a5-be7868d65fe0","after":{"owner":"ab5cf5a3-f6b9-49b8-a071-68c29faf2e5a","name":"orders","body":{"table":{"columns":["id"]}}}}]',NULL,NULL);
CREATE TABLE meta (
    name  TEXT PRIMARY KEY,
    value ANY NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO "meta" VALUES('oldest_writer',2);
CREATE TABLE project_folders (
    folder  TEXT PRIMARY KEY,
    project BLOB NOT NULL REFERENCES projects
) STRICT, WITHOUT ROWID;
CREATE TABLE projects (
    uuid BLOB PRIMARY KEY,
    name TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE TABLE tallies (
    owner  BLOB NOT NULL,
    status TEXT NOT NULL,
    count  INTEGER NOT NULL,
    PRIMARY KEY (owner, status)
) STRICT, WITHOUT ROWID;
INSERT INTO "tallies" VALUES(X'01A2AECB7FDB71C69FB6803BBE002752','completed',1);
INSERT INTO "tallies" VALUES(X'01A2AECB7FDB71C69FB6803BBE002752','pending',0);
INSERT INTO "tallies" VALUES(X'01A2AECB7FDB71C69FB6803DD276B354','pending',1);
INSERT INTO "tallies" VALUES(X'AB5CF5A3F6B949B8A07168C29FAF2E5A','completed',1);
INSERT INTO "tallies" VALUES(X'AB5CF5A3F6B949B8A07168C29FAF2E5A','pending',2);
CREATE TABLE task_groups (
    uuid        BLOB NOT NULL UNIQUE,
    workflow    BLOB NOT NULL REFERENCES workflows (uuid),
    number      INTEGER NOT NULL,
    name        TEXT NOT NULL,
    description TEXT NOT NULL
, position INTEGER) STRICT;
INSERT INTO "task_groups" VALUES(X'01A2AECB7FDB71C69FB6803BBE002752',X'AB5CF5A3F6B949B8A07168C29FAF2E5A',1,'Data','',NULL);
INSERT INTO "task_groups" VALUES(X'01A2AECB7FDB71C69FB6803DD276B354',X'AB5CF5A3F6B949B8A07168C29FAF2E5A',2,'Logic','',NULL);
CREATE TABLE task_notes (
    uuid   BLOB NOT NULL,
    task   BLOB NOT NULL REFERENCES tasks (uuid),
    number INTEGER NOT NULL,
    kind   TEXT NOT NULL,
    agent  TEXT,
    at     INTEGER NOT NULL,
    text   TEXT NOT NULL
) STRICT;
CREATE TABLE task_outputs (
    task           BLOB NOT NULL UNIQUE REFERENCES tasks (uuid),
    summary        TEXT,
    decisions      TEXT NOT NULL,
    created_files  TEXT NOT NULL,
    modified_files TEXT NOT NULL,
    notes          TEXT NOT NULL
) STRICT;
INSERT INTO "task_outputs" VALUES(X'01A2AECB7FDB71C69FB6803A5E1FB328',NULL,'["Decided on UUID keys."]','["src/Order.java"]','[]','Decided on UUID keys.');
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
, needs_review INTEGER NOT NULL DEFAULT 0, holder TEXT, claimed_at INTEGER) STRICT;
INSERT INTO "tasks" VALUES(X'01A2AECB7FDB71C69FB6803A5E1FB328',X'AB5CF5A3F6B949B8A07168C29FAF2E5A',1,'completed',NULL,NULL,NULL,X'01A2AECB7FDB71C69FB6803BBE002752',0,0,0,0,NULL,1798228901850,NULL,1798228901857,NULL,NULL,'Tables','[]','[]','',0,NULL,NULL);
INSERT INTO "tasks" VALUES(X'01A2AECB7FDB71C69FB6803CA52CE44B',X'AB5CF5A3F6B949B8A07168C29FAF2E5A',2,'pending',NULL,NULL,NULL,X'01A2AECB7FDB71C69FB6803DD276B354',0,0,2,2,NULL,1798228901850,NULL,NULL,NULL,NULL,'API','[]','[]','',0,NULL,NULL);
INSERT INTO "tasks" VALUES(X'01A2AECB7FDB71C69FB6803EE1B63262',X'AB5CF5A3F6B949B8A07168C29FAF2E5A',3,'pending',NULL,NULL,NULL,NULL,1,0,2,2,NULL,1798228901850,NULL,NULL,NULL,NULL,'Pages','[]','[]','',0,NULL,NULL);
CREATE TABLE workflow_counters (
    workflow   BLOB PRIMARY KEY REFERENCES workflows (uuid) ON DELETE CASCADE,
    last_task  INTEGER NOT NULL DEFAULT 0,
    last_group INTEGER NOT NULL DEFAULT 0,
    updated_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO "workflow_counters" VALUES(X'AB5CF5A3F6B949B8A07168C29FAF2E5A',3,2,1798228901862);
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
INSERT INTO "workflows" VALUES(X'AB5CF5A3F6B949B8A07168C29FAF2E5A',NULL,'Shop',NULL,0,0,1798228901850,'Sell things. 卖东西。');
CREATE INDEX workflows_by_project ON workflows (project);
CREATE UNIQUE INDEX groups_by_number ON task_groups (workflow, number);
CREATE INDEX groups_by_name ON task_groups (workflow, name COLLATE NOCASE);
CREATE UNIQUE INDEX tasks_by_number ON tasks (workflow, number);
CREATE INDEX tasks_by_name ON tasks (workflow, name);
CREATE INDEX tasks_by_key ON tasks (workflow, key) WHERE key IS NOT NULL;
CREATE INDEX tasks_by_group ON tasks (task_group, number) WHERE task_group IS NOT NULL;
CREATE INDEX subtasks ON tasks (parent, subtree_urgency) WHERE parent IS NOT NULL;
CREATE INDEX open_subtasks ON tasks (parent)
    WHERE parent IS NOT NULL AND finished_at IS NULL;
CREATE INDEX ready_tasks ON tasks (workflow, urgency DESC, sort_order IS NULL, sort_order, number)
    WHERE status = 'pending' AND waiting = 0 AND open_subtasks = 0;
CREATE INDEX dependents ON dependencies (depends_on, urgency);
CREATE UNIQUE INDEX context_by_name ON context_items (owner, kind, name);
CREATE INDEX history_by_request ON history (request) WHERE request IS NOT NULL;
CREATE INDEX tasks_in_flight ON tasks (workflow, status, holder)
    WHERE status <> 'pending' AND finished_at IS NULL;
CREATE INDEX ready_in_group
    ON tasks (task_group, urgency DESC, sort_order IS NULL, sort_order, number)
    WHERE status = 'pending' AND waiting = 0 AND open_subtasks = 0 AND task_group IS NOT NULL;
CREATE UNIQUE INDEX notes_by_task ON task_notes (task, number);
CREATE INDEX history_by_reverted ON history (reverts) WHERE reverts IS NOT NULL;
COMMIT;
