-- A dump of a store that format 1 wrote. format-1.json holds what that release read from it.
PRAGMA application_id = 1466322279;
PRAGMA user_version = 1;
PRAGMA foreign_keys = OFF;
BEGIN TRANSACTION;
CREATE TABLE context_items (
    uuid  BLOB NOT NULL UNIQUE,
    owner BLOB NOT NULL,
    kind  TEXT NOT NULL,
    name  TEXT NOT NULL,
    body  TEXT NOT NULL
) STRICT;
INSERT INTO "context_items" VALUES(X'01A2ADA5CA7674E8B619908C6A75D35D',X'01A2ADA5CA6A71F18103B077EEFCC3C6','file','db/1.sql','{"file":{"summary":{"description":"The tables","fields":["id"],"methods":[],"dependencies":[]},"stamp":{"size":0,"modified_ns":0,"sha256":""}}}');
INSERT INTO "context_items" VALUES(X'01A2ADA5CA7773328CF11D08BA7259F6',X'01A2ADA5CA6A71F18103B077EEFCC3C6','table','users','{"table":{"columns":["id"]}}');
INSERT INTO "context_items" VALUES(X'01A2ADA5CA7871A7A5D77E2A803CB516',X'01A2ADA5CA6A71F18103B077EEFCC3C6','standard','Style','{"standard":{"content":"Name things well."}}');
CREATE TABLE dependencies (
    task       BLOB NOT NULL REFERENCES tasks (uuid),
    depends_on BLOB NOT NULL REFERENCES tasks (uuid),
    -- Derived: whether depends_on is finished, and the task's subtree_urgency.
    met        INTEGER NOT NULL,
    urgency    INTEGER NOT NULL,
    PRIMARY KEY (task, depends_on)
) STRICT, WITHOUT ROWID;
INSERT INTO "dependencies" VALUES(X'01A2ADA5CA6B702FB22D0A31C949FF4F',X'01A2ADA5CA6B702FB22D0A2FE01F9254',1,4);
INSERT INTO "dependencies" VALUES(X'01A2ADA5CA6B702FB22D0A323DCC943B',X'01A2ADA5CA6B702FB22D0A31C949FF4F',0,4);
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
INSERT INTO "history" VALUES(1,X'01A2ADA5CA6F727E8007F35E0FA4A65D',1798209653354,'t',X'D89CB28E9A7F4CAA902F264F5145D95B','create_workflow',X'F8FD74C4A4E96E1C47588C7ADD38ED4D','[{"entity":"project","uuid":"01a2ada5-ca6a-71f1-8103-b077eefcc3c6","after":{"name":"app","folders":["/projects/app"]}},{"entity":"workflow","uuid":"d89cb28e-9a7f-4caa-902f-264f5145d95b","after":{"project":"01a2ada5-ca6a-71f1-8103-b077eefcc3c6","name":"Shop","description":"Sell things. 卖东西。","archived":false,"sample":false,"created_at":1798209653354}},{"entity":"group","uuid":"01a2ada5-ca6b-702f-b22d-0a303291b172","after":{"workflow":"d89cb28e-9a7f-4caa-902f-264f5145d95b","id":"group-1","name":"Data"}},{"entity":"task","uuid":"01a2ada5-ca6b-702f-b22d-0a2fe01f9254","after":{"workflow":"d89cb28e-9a7f-4caa-902f-264f5145d95b","id":"task-1","key":"tables","name":"Tables","priority":"low","files":["db/*.sql"],"acceptance":["Applies twice"],"group":"01a2ada5-ca6b-702f-b22d-0a303291b172","status":"pending","created_at":1798209653354}},{"entity":"task","uuid":"01a2ada5-ca6b-702f-b22d-0a31c949ff4f","after":{"workflow":"d89cb28e-9a7f-4caa-902f-264f5145d95b","id":"task-2","name":"API","type":"backend","estimated_minutes":45,"status":"pending","created_at":1798209653354}},{"entity":"task","uuid":"01a2ada5-ca6b-702f-b22d-0a323dcc943b","after":{"workflow":"d89cb28e-9a7f-4caa-902f-264f5145d95b","id":"task-3","name":"Page","priority":"critical","order":2,"status":"pending","created_at":1798209653354}},{"entity":"task","uuid":"01a2ada5-ca6b-702f-b22d-0a331e082d6d","after":{"workflow":"d89cb28e-9a7f-4caa-902f-264f5145d95b","id":"task-4","name":"Spike","status":"in_progress","created_at":1798209653354,"started_at":1798209653354}},{"entity":"task","uuid":"01a2ada5-ca6b-702f-b22d-0a3457b6c839","after":{"workflow":"d89cb28e-9a7f-4caa-902f-264f5145d95b","id":"task-5","name":"Keys","status":"blocked","created_at":1798209653354}},{"entity":"task","uuid":"01a2ada5-ca6b-702f-b22d-0a35ce07ee60","after":{"workflow":"d89cb28e-9a7f-4caa-902f-264f5145d95b","id":"task-6","name":"Dropped","status":"cancelled","created_at":1798209653354,"finished_at":1798209653354}},{"entity":"task","uuid":"01a2ada5-ca6b-702f-b22d-0a36a72a0e75","after":{"workflow":"d89cb28e-9a7f-4caa-902f-264f5145d95b","id":"task-7","name":"Gone","status":"pending","created_at":1798209653354}},{"entity":"task","uuid":"01a2ada5-ca6b-702f-b22d-0a371f4cf14f","after":{"workflow":"d89cb28e-9a7f-4caa-902f-264f5145d95b","id":"task-8","name":"Read","parent":"01a2ada5-ca6b-702f-b22d-0a31c949ff4f","status":"pending","created_at":1798209653354}},{"entity":"task","uuid":"01a2ada5-ca6b-702f-b22d-0a3866f15151","after":{"workflow":"d89cb28e-9a7f-4caa-902f-264f5145d95b","id":"task-9","name":"Write","parent":"01a2ada5-ca6b-702f-b22d-0a31c949ff4f","status":"pending","created_at":1798209653354}},{"entity":"dependency","uuid":"01a2ada5-ca6b-702f-b22d-0a31c949ff4f","after":{"task":"01a2ada5-ca6b-702f-b22d-0a31c949ff4f","depends_on":"01a2ada5-ca6b-702f-b22d-0a2fe01f9254"}},{"entity":"dependency","uuid":"01a2ada5-ca6b-702f-b22d-0a323dcc943b","after":{"task":"01a2ada5-ca6b-702f-b22d-0a323dcc943b","depends_on":"01a2ada5-ca6b-702f-b22d-0a31c949ff4f"}}]');
INSERT INTO "history" VALUES(2,X'01A2ADA5CA7272E19B78F26CCB631A4A',1798209653361,'t',X'D89CB28E9A7F4CAA902F264F5145D95B','complete_task',X'DB0AD609B02EA060C0CF7E1915898953','[{"entity":"task","uuid":"01a2ada5-ca6b-702f-b22d-0a2fe01f9254","before":{"status":"pending","finished_at":null},"after":{"status":"completed","finished_at":1798209653361}},{"entity":"output","uuid":"01a2ada5-ca6b-702f-b22d-0a2fe01f9254","after":{"task":"01a2ada5-ca6b-702f-b22d-0a2fe01f9254","decisions":["Decided on UUID keys."],"modified_files":["db/1.sql"],"notes":"Made the tables. Decided on UUID keys."}}]');
INSERT INTO "history" VALUES(3,X'01A2ADA5CA7470288AC071510E8AE73F',1798209653364,'t',X'D89CB28E9A7F4CAA902F264F5145D95B','delete_task',NULL,'[{"entity":"task","uuid":"01a2ada5-ca6b-702f-b22d-0a36a72a0e75","before":{"workflow":"d89cb28e-9a7f-4caa-902f-264f5145d95b","id":"task-7","name":"Gone","status":"pending","created_at":1798209653354}}]');
INSERT INTO "history" VALUES(4,X'01A2ADA5CA7674E8B619908DBFCB8516',1798209653365,'t',X'D89CB28E9A7F4CAA902F264F5145D95B','save_context',NULL,'[{"entity":"context_item","uuid":"01a2ada5-ca76-74e8-b619-908c6a75d35d","after":{"owner":"01a2ada5-ca6a-71f1-8103-b077eefcc3c6","name":"db/1.sql","body":{"file":{"summary":{"description":"The tables","fields":["id"],"methods":[],"dependencies":[]},"stamp":{"size":0,"modified_ns":0,"sha256":""}}}}}]');
INSERT INTO "history" VALUES(5,X'01A2ADA5CA7773328CF11D09D1AABE91',1798209653367,'t',X'D89CB28E9A7F4CAA902F264F5145D95B','save_context',NULL,'[{"entity":"context_item","uuid":"01a2ada5-ca77-7332-8cf1-1d08ba7259f6","after":{"owner":"01a2ada5-ca6a-71f1-8103-b077eefcc3c6","name":"users","body":{"table":{"columns":["id"]}}}}]');
INSERT INTO "history" VALUES(6,X'01A2ADA5CA7871A7A5D77E2B8A838C3C',1798209653368,'t',X'D89CB28E9A7F4CAA902F264F5145D95B','save_context',NULL,'[{"entity":"context_item","uuid":"01a2ada5-ca78-71a7-a5d7-7e2a803cb516","after":{"owner":"01a2ada5-ca6a-71f1-8103-b077eefcc3c6","name":"Style","body":{"standard":{"content":"Name things well."}}}}]');
CREATE TABLE meta (
    name  TEXT PRIMARY KEY,
    value ANY NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO "meta" VALUES('oldest_writer',1);
CREATE TABLE project_folders (
    folder  TEXT PRIMARY KEY,
    project BLOB NOT NULL REFERENCES projects
) STRICT, WITHOUT ROWID;
INSERT INTO "project_folders" VALUES('/projects/app',X'01A2ADA5CA6A71F18103B077EEFCC3C6');
CREATE TABLE projects (
    uuid BLOB PRIMARY KEY,
    name TEXT NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO "projects" VALUES(X'01A2ADA5CA6A71F18103B077EEFCC3C6','app');
CREATE TABLE tallies (
    owner  BLOB NOT NULL,
    status TEXT NOT NULL,
    count  INTEGER NOT NULL,
    PRIMARY KEY (owner, status)
) STRICT, WITHOUT ROWID;
INSERT INTO "tallies" VALUES(X'01A2ADA5CA6B702FB22D0A303291B172','completed',1);
INSERT INTO "tallies" VALUES(X'01A2ADA5CA6B702FB22D0A303291B172','pending',0);
INSERT INTO "tallies" VALUES(X'D89CB28E9A7F4CAA902F264F5145D95B','blocked',1);
INSERT INTO "tallies" VALUES(X'D89CB28E9A7F4CAA902F264F5145D95B','cancelled',1);
INSERT INTO "tallies" VALUES(X'D89CB28E9A7F4CAA902F264F5145D95B','completed',1);
INSERT INTO "tallies" VALUES(X'D89CB28E9A7F4CAA902F264F5145D95B','in_progress',1);
INSERT INTO "tallies" VALUES(X'D89CB28E9A7F4CAA902F264F5145D95B','pending',4);
CREATE TABLE task_groups (
    uuid        BLOB NOT NULL UNIQUE,
    workflow    BLOB NOT NULL REFERENCES workflows (uuid),
    number      INTEGER NOT NULL,
    name        TEXT NOT NULL,
    description TEXT NOT NULL
) STRICT;
INSERT INTO "task_groups" VALUES(X'01A2ADA5CA6B702FB22D0A303291B172',X'D89CB28E9A7F4CAA902F264F5145D95B',1,'Data','');
CREATE TABLE task_outputs (
    task           BLOB NOT NULL UNIQUE REFERENCES tasks (uuid),
    summary        TEXT,
    decisions      TEXT NOT NULL,
    created_files  TEXT NOT NULL,
    modified_files TEXT NOT NULL,
    notes          TEXT NOT NULL
) STRICT;
INSERT INTO "task_outputs" VALUES(X'01A2ADA5CA6B702FB22D0A2FE01F9254',NULL,'["Decided on UUID keys."]','[]','["db/1.sql"]','Made the tables. Decided on UUID keys.');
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
INSERT INTO "tasks" VALUES(X'01A2ADA5CA6B702FB22D0A2FE01F9254',X'D89CB28E9A7F4CAA902F264F5145D95B',1,'completed',1,NULL,NULL,X'01A2ADA5CA6B702FB22D0A303291B172',0,0,0,0,NULL,1798209653354,NULL,1798209653361,'tables',NULL,'Tables','["db/*.sql"]','["Applies twice"]','');
INSERT INTO "tasks" VALUES(X'01A2ADA5CA6B702FB22D0A31C949FF4F',X'D89CB28E9A7F4CAA902F264F5145D95B',2,'pending',NULL,NULL,NULL,NULL,0,1,4,4,45,1798209653354,NULL,NULL,NULL,'backend','API','[]','[]','');
INSERT INTO "tasks" VALUES(X'01A2ADA5CA6B702FB22D0A323DCC943B',X'D89CB28E9A7F4CAA902F264F5145D95B',3,'pending',4,2,NULL,NULL,1,0,4,4,NULL,1798209653354,NULL,NULL,NULL,NULL,'Page','[]','[]','');
INSERT INTO "tasks" VALUES(X'01A2ADA5CA6B702FB22D0A331E082D6D',X'D89CB28E9A7F4CAA902F264F5145D95B',4,'in_progress',NULL,NULL,NULL,NULL,0,0,2,2,NULL,1798209653354,1798209653354,NULL,NULL,NULL,'Spike','[]','[]','');
INSERT INTO "tasks" VALUES(X'01A2ADA5CA6B702FB22D0A3457B6C839',X'D89CB28E9A7F4CAA902F264F5145D95B',5,'blocked',NULL,NULL,NULL,NULL,0,0,2,2,NULL,1798209653354,NULL,NULL,NULL,NULL,'Keys','[]','[]','');
INSERT INTO "tasks" VALUES(X'01A2ADA5CA6B702FB22D0A35CE07EE60',X'D89CB28E9A7F4CAA902F264F5145D95B',6,'cancelled',NULL,NULL,NULL,NULL,0,0,0,0,NULL,1798209653354,NULL,1798209653354,NULL,NULL,'Dropped','[]','[]','');
INSERT INTO "tasks" VALUES(X'01A2ADA5CA6B702FB22D0A371F4CF14F',X'D89CB28E9A7F4CAA902F264F5145D95B',8,'pending',NULL,NULL,X'01A2ADA5CA6B702FB22D0A31C949FF4F',NULL,0,0,4,4,NULL,1798209653354,NULL,NULL,NULL,NULL,'Read','[]','[]','');
INSERT INTO "tasks" VALUES(X'01A2ADA5CA6B702FB22D0A3866F15151',X'D89CB28E9A7F4CAA902F264F5145D95B',9,'pending',NULL,NULL,X'01A2ADA5CA6B702FB22D0A31C949FF4F',NULL,0,0,4,4,NULL,1798209653354,NULL,NULL,NULL,NULL,'Write','[]','[]','');
CREATE TABLE workflow_counters (
    workflow   BLOB PRIMARY KEY REFERENCES workflows (uuid) ON DELETE CASCADE,
    last_task  INTEGER NOT NULL DEFAULT 0,
    last_group INTEGER NOT NULL DEFAULT 0,
    updated_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO "workflow_counters" VALUES(X'D89CB28E9A7F4CAA902F264F5145D95B',9,1,1798209653368);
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
INSERT INTO "workflows" VALUES(X'D89CB28E9A7F4CAA902F264F5145D95B',X'01A2ADA5CA6A71F18103B077EEFCC3C6','Shop',NULL,0,0,1798209653354,'Sell things. 卖东西。');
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
CREATE INDEX tasks_in_flight ON tasks (workflow, number)
    WHERE status <> 'pending' AND finished_at IS NULL;
CREATE INDEX dependents ON dependencies (depends_on, urgency);
CREATE UNIQUE INDEX context_by_name ON context_items (owner, kind, name);
CREATE INDEX history_by_request ON history (request) WHERE request IS NOT NULL;
COMMIT;
