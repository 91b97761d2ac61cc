-- A dump of a store in which format 6 took a checkpoint for an answer, with a question and a hold.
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
, person TEXT, tag TEXT) STRICT;
INSERT INTO "agents" VALUES(1,'lion-1','db','claude-code',X'DB2D31CEF8374841A123A94F916EACEB',NULL,X'8527EE9D0FB54A58A265887BE91E58C0',4301220,X'09B5DC158C0C28A9D2037AE9A843E5BFCF9E6967E3AE6648A11A588E224DBEDFEB2887D8',NULL,NULL);
CREATE TABLE conflicts (
    uuid     BLOB PRIMARY KEY,
    workflow BLOB NOT NULL,
    conflict TEXT NOT NULL
) STRICT;
CREATE TABLE context_items (
    uuid  BLOB NOT NULL UNIQUE,
    owner BLOB NOT NULL,
    kind  TEXT NOT NULL,
    name  TEXT NOT NULL,
    body  TEXT NOT NULL
) STRICT;
CREATE TABLE dependencies (
    task       BLOB NOT NULL REFERENCES tasks (uuid),
    depends_on BLOB NOT NULL REFERENCES tasks (uuid),
    -- Derived: whether depends_on is finished, and the task's subtree_urgency.
    met        INTEGER NOT NULL,
    urgency    INTEGER NOT NULL,
    PRIMARY KEY (task, depends_on)
) STRICT, WITHOUT ROWID;
CREATE TABLE dismissed_dependencies (
    workflow   BLOB NOT NULL,
    task       BLOB NOT NULL,
    depends_on BLOB NOT NULL,
    PRIMARY KEY (workflow, task, depends_on)
) STRICT, WITHOUT ROWID;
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
, handle TEXT, reverts INTEGER, batch INTEGER, person TEXT) STRICT;
INSERT INTO "history" VALUES(1,X'01A2D0E30030762B998DFAAE9BE7732A',1798800867373,'claude-code',X'DB2D31CEF8374841A123A94F916EACEB','create_workflow',X'A584E43285FEBE42EFD5DF522E001D0B','[{"entity":"workflow","uuid":"db2d31ce-f837-4841-a123-a94f916eaceb","after":{"name":"Shop","archived":false,"sample":false,"created_at":1798800867373}},{"entity":"task","uuid":"01a2d0e3-002e-719c-b498-48b9585257fb","after":{"workflow":"db2d31ce-f837-4841-a123-a94f916eaceb","id":"task-1","name":"Drop","status":"pending","created_at":1798800867373}},{"entity":"task","uuid":"01a2d0e3-002e-719c-b498-48ba2c170298","after":{"workflow":"db2d31ce-f837-4841-a123-a94f916eaceb","id":"task-2","name":"Ask","status":"pending","created_at":1798800867373}}]',NULL,NULL,NULL,NULL);
INSERT INTO "history" VALUES(2,X'01A2D0E3004575F28734602113591750',1798800867396,'claude-code',X'FC18BA408AC44699A54C75E977C5CB78','create_workflow',X'D2B9CA4E5A53AEAA6A45DF5E2483950E','[{"entity":"workflow","uuid":"fc18ba40-8ac4-4699-a54c-75e977c5cb78","after":{"name":"Backlog","archived":false,"sample":false,"created_at":1798800867396}},{"entity":"task","uuid":"01a2d0e3-0044-770f-97ad-ed326b7797ce","after":{"workflow":"fc18ba40-8ac4-4699-a54c-75e977c5cb78","id":"task-1","name":"Idea","status":"pending","created_at":1798800867396}}]',NULL,NULL,NULL,NULL);
INSERT INTO "history" VALUES(3,X'01A2D0E3005F7786B2FB0D6080B2A95D',1798800867413,'claude-code',X'DB2D31CEF8374841A123A94F916EACEB','claim_task',NULL,'[{"entity":"task","uuid":"01a2d0e3-002e-719c-b498-48b9585257fb","before":{"status":"pending","started_at":null,"holder":null,"claimed_at":null},"after":{"status":"in_progress","started_at":1798800867413,"holder":"lion-1","claimed_at":1798800867413}}]','lion-1',NULL,NULL,NULL);
INSERT INTO "history" VALUES(4,X'01A2D0E3006973C1AC77EB4A637321A6',1798800867431,'claude-code',X'DB2D31CEF8374841A123A94F916EACEB','update_progress',NULL,'[{"entity":"note","uuid":"01a2d0e3-0068-7317-aa68-c2f2a459e635","after":{"task":"01a2d0e3-002e-719c-b498-48b9585257fb","number":1,"kind":"question","agent":"lion-1","at":1798800867431,"text":"May I drop the table?"}},{"entity":"task","uuid":"01a2d0e3-002e-719c-b498-48b9585257fb","before":{"status":"in_progress"},"after":{"status":"blocked"}}]','lion-1',NULL,NULL,NULL);
INSERT INTO "history" VALUES(5,X'01A2D0E30073775C9BB0C5F4EFB120B0',1798800867442,'claude-code',X'DB2D31CEF8374841A123A94F916EACEB','update_progress',NULL,'[{"entity":"note","uuid":"01a2d0e3-0073-775c-9bb0-c5f31d8eb217","after":{"task":"01a2d0e3-002e-719c-b498-48b9585257fb","number":2,"kind":"answer","agent":"lion-1","at":1798800867442,"text":"Meanwhile I wrote the script."}},{"entity":"task","uuid":"01a2d0e3-002e-719c-b498-48b9585257fb","before":{"status":"blocked"},"after":{"status":"in_progress"}}]','lion-1',NULL,NULL,NULL);
INSERT INTO "history" VALUES(6,X'01A2D0E300867056BF967C52F51331DF',1798800867461,'claude-code',X'DB2D31CEF8374841A123A94F916EACEB','claim_task',NULL,'[{"entity":"task","uuid":"01a2d0e3-002e-719c-b498-48ba2c170298","before":{"status":"pending","started_at":null,"holder":null,"claimed_at":null},"after":{"status":"in_progress","started_at":1798800867461,"holder":"lion-1","claimed_at":1798800867461}}]','lion-1',NULL,NULL,NULL);
INSERT INTO "history" VALUES(7,X'01A2D0E300967394A322CD9AC4FC3876',1798800867477,'claude-code',X'DB2D31CEF8374841A123A94F916EACEB','update_progress',NULL,'[{"entity":"note","uuid":"01a2d0e3-0096-7394-a322-cd998cdcbd5e","after":{"task":"01a2d0e3-002e-719c-b498-48ba2c170298","number":1,"kind":"question","agent":"lion-1","at":1798800867477,"text":"Which port?"}},{"entity":"task","uuid":"01a2d0e3-002e-719c-b498-48ba2c170298","before":{"status":"in_progress"},"after":{"status":"blocked"}}]','lion-1',NULL,NULL,NULL);
INSERT INTO "history" VALUES(8,X'01A2D0E300C375F98ED1DFF39DF9E2B1',1798800867521,NULL,X'DB2D31CEF8374841A123A94F916EACEB','add_tasks',NULL,'[{"entity":"task","uuid":"01a2d0e3-00c2-77da-b3bd-18b745731a89","after":{"workflow":"db2d31ce-f837-4841-a123-a94f916eaceb","id":"task-3","name":"Held","status":"blocked","created_at":1798800867521}}]',NULL,NULL,NULL,NULL);
CREATE TABLE meta (
    name  TEXT PRIMARY KEY,
    value ANY NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO "meta" VALUES('oldest_writer',2);
CREATE TABLE outbox (
    number   INTEGER PRIMARY KEY,
    workflow BLOB NOT NULL,
    -- That of the history entry that it comes from, or follows.
    position INTEGER NOT NULL,
    entry    TEXT NOT NULL
) STRICT;
CREATE TABLE project_folders (
    folder  TEXT PRIMARY KEY,
    project BLOB NOT NULL REFERENCES projects
) STRICT, WITHOUT ROWID;
CREATE TABLE projects (
    uuid BLOB PRIMARY KEY,
    name TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE TABLE served (
    workflow BLOB NOT NULL,
    tool     TEXT NOT NULL,
    calls    INTEGER NOT NULL,
    tokens   INTEGER NOT NULL,
    PRIMARY KEY (workflow, tool)
) STRICT, WITHOUT ROWID;
INSERT INTO "served" VALUES(X'DB2D31CEF8374841A123A94F916EACEB','workflow_claim_task',2,119);
INSERT INTO "served" VALUES(X'DB2D31CEF8374841A123A94F916EACEB','workflow_create',1,120);
INSERT INTO "served" VALUES(X'DB2D31CEF8374841A123A94F916EACEB','workflow_update_progress',3,228);
INSERT INTO "served" VALUES(X'FC18BA408AC44699A54C75E977C5CB78','workflow_create',1,115);
CREATE TABLE shared_context (
    uuid     BLOB PRIMARY KEY,
    workflow BLOB NOT NULL,
    item     TEXT NOT NULL
) STRICT;
CREATE TABLE shares (
    workflow BLOB PRIMARY KEY,
    person   TEXT NOT NULL,
    stopped  INTEGER NOT NULL,
    -- JSON: the remote, and how far this copy has come.
    progress TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE TABLE tallies (
    owner  BLOB NOT NULL,
    status TEXT NOT NULL,
    count  INTEGER NOT NULL,
    PRIMARY KEY (owner, status)
) STRICT, WITHOUT ROWID;
INSERT INTO "tallies" VALUES(X'DB2D31CEF8374841A123A94F916EACEB','blocked',2);
INSERT INTO "tallies" VALUES(X'DB2D31CEF8374841A123A94F916EACEB','in_progress',1);
INSERT INTO "tallies" VALUES(X'DB2D31CEF8374841A123A94F916EACEB','pending',0);
INSERT INTO "tallies" VALUES(X'FC18BA408AC44699A54C75E977C5CB78','pending',1);
CREATE TABLE task_groups (
    uuid        BLOB NOT NULL UNIQUE,
    workflow    BLOB NOT NULL REFERENCES workflows (uuid),
    number      INTEGER NOT NULL,
    name        TEXT NOT NULL,
    description TEXT NOT NULL
, position INTEGER) STRICT;
CREATE TABLE task_notes (
    uuid   BLOB NOT NULL,
    task   BLOB NOT NULL REFERENCES tasks (uuid),
    number INTEGER NOT NULL,
    kind   TEXT NOT NULL,
    agent  TEXT,
    at     INTEGER NOT NULL,
    text   TEXT NOT NULL
) STRICT;
INSERT INTO "task_notes" VALUES(X'01A2D0E300687317AA68C2F2A459E635',X'01A2D0E3002E719CB49848B9585257FB',1,'question','lion-1',1798800867431,'May I drop the table?');
INSERT INTO "task_notes" VALUES(X'01A2D0E30073775C9BB0C5F31D8EB217',X'01A2D0E3002E719CB49848B9585257FB',2,'answer','lion-1',1798800867442,'Meanwhile I wrote the script.');
INSERT INTO "task_notes" VALUES(X'01A2D0E300967394A322CD998CDCBD5E',X'01A2D0E3002E719CB49848BA2C170298',1,'question','lion-1',1798800867477,'Which port?');
CREATE TABLE task_outputs (
    task           BLOB NOT NULL UNIQUE REFERENCES tasks (uuid),
    summary        TEXT,
    decisions      TEXT NOT NULL,
    created_files  TEXT NOT NULL,
    modified_files TEXT NOT NULL,
    notes          TEXT NOT NULL
) STRICT;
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
, needs_review INTEGER NOT NULL DEFAULT 0, holder TEXT, claimed_at INTEGER, origin TEXT, assignee TEXT) STRICT;
INSERT INTO "tasks" VALUES(X'01A2D0E3002E719CB49848B9585257FB',X'DB2D31CEF8374841A123A94F916EACEB',1,'in_progress',NULL,NULL,NULL,NULL,0,0,2,2,NULL,1798800867373,1798800867413,NULL,NULL,NULL,'Drop','[]','[]','',0,'lion-1',1798800867413,NULL,NULL);
INSERT INTO "tasks" VALUES(X'01A2D0E3002E719CB49848BA2C170298',X'DB2D31CEF8374841A123A94F916EACEB',2,'blocked',NULL,NULL,NULL,NULL,0,0,2,2,NULL,1798800867373,1798800867461,NULL,NULL,NULL,'Ask','[]','[]','',0,'lion-1',1798800867461,NULL,NULL);
INSERT INTO "tasks" VALUES(X'01A2D0E30044770F97ADED326B7797CE',X'FC18BA408AC44699A54C75E977C5CB78',1,'pending',NULL,NULL,NULL,NULL,0,0,2,2,NULL,1798800867396,NULL,NULL,NULL,NULL,'Idea','[]','[]','',0,NULL,NULL,NULL,NULL);
INSERT INTO "tasks" VALUES(X'01A2D0E300C277DAB3BD18B745731A89',X'DB2D31CEF8374841A123A94F916EACEB',3,'blocked',NULL,NULL,NULL,NULL,0,0,2,2,NULL,1798800867521,NULL,NULL,NULL,NULL,'Held','[]','[]','',0,NULL,NULL,NULL,NULL);
CREATE TABLE workflow_counters (
    workflow   BLOB PRIMARY KEY REFERENCES workflows (uuid) ON DELETE CASCADE,
    last_task  INTEGER NOT NULL DEFAULT 0,
    last_group INTEGER NOT NULL DEFAULT 0,
    updated_at INTEGER NOT NULL
, letter INTEGER DEFAULT 0) STRICT, WITHOUT ROWID;
INSERT INTO "workflow_counters" VALUES(X'DB2D31CEF8374841A123A94F916EACEB',3,0,1798800867521,0);
INSERT INTO "workflow_counters" VALUES(X'FC18BA408AC44699A54C75E977C5CB78',1,0,1798800867396,0);
CREATE TABLE workflows (
    uuid        BLOB NOT NULL UNIQUE,
    project     BLOB REFERENCES projects,
    name        TEXT NOT NULL,
    granularity TEXT,
    archived    INTEGER NOT NULL,
    sample      INTEGER NOT NULL,
    created_at  INTEGER NOT NULL,
    description TEXT NOT NULL
, origin TEXT) STRICT;
INSERT INTO "workflows" VALUES(X'DB2D31CEF8374841A123A94F916EACEB',NULL,'Shop',NULL,0,0,1798800867373,'',NULL);
INSERT INTO "workflows" VALUES(X'FC18BA408AC44699A54C75E977C5CB78',NULL,'Backlog',NULL,0,0,1798800867396,'',NULL);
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
CREATE INDEX history_by_batch ON history (batch) WHERE batch IS NOT NULL;
CREATE INDEX outbox_by_workflow ON outbox (workflow);
CREATE INDEX shared_context_by_workflow ON shared_context (workflow);
CREATE INDEX conflicts_by_workflow ON conflicts (workflow);
COMMIT;
PRAGMA application_id = 1466322279;
PRAGMA user_version = 6;
