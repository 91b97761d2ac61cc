-- A dump of a store that format 2 wrote. format-2.json holds what that release read from it.
PRAGMA application_id = 1466322279;
PRAGMA user_version = 2;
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
INSERT INTO "agents" VALUES(1,'fox-1','data','t',X'CE3817CE817D47AD91C2F66BE615D247',X'01A2AE18296574D3BF2229002EE73F94',X'7A3F8321087646FA901848FA5DF0CA46',19375736,X'C01D147947A2FEEC38FC4F75BCF74E550EBC');
CREATE TABLE context_items (
    uuid  BLOB NOT NULL UNIQUE,
    owner BLOB NOT NULL,
    kind  TEXT NOT NULL,
    name  TEXT NOT NULL,
    body  TEXT NOT NULL
) STRICT;
INSERT INTO "context_items" VALUES(X'01A2AE18297C773FA4BF40B5D1B6AB2D',X'CE3817CE817D47AD91C2F66BE615D247','standard','Style','{"standard":{"content":"Name things well."}}');
CREATE TABLE dependencies (
    task       BLOB NOT NULL REFERENCES tasks (uuid),
    depends_on BLOB NOT NULL REFERENCES tasks (uuid),
    -- Derived: whether depends_on is finished, and the task's subtree_urgency.
    met        INTEGER NOT NULL,
    urgency    INTEGER NOT NULL,
    PRIMARY KEY (task, depends_on)
) STRICT, WITHOUT ROWID;
INSERT INTO "dependencies" VALUES(X'01A2AE18296574D3BF222901BFFCB021',X'01A2AE18296574D3BF2228FF6AC0F7A2',1,2);
INSERT INTO "dependencies" VALUES(X'01A2AE18296670BF9066C96130EFFBE1',X'01A2AE18296574D3BF2228FF6AC0F7A2',1,2);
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
, handle TEXT) STRICT;
INSERT INTO "history" VALUES(1,X'01A2AE18296876A6A81284EC18302B58',1798217148772,'t',X'CE3817CE817D47AD91C2F66BE615D247','create_workflow',X'3D3B25799DB1743F2A813322BCE7949C','[{"entity":"workflow","uuid":"ce3817ce-817d-47ad-91c2-f66be615d247","after":{"name":"Shop","description":"Sell things. 卖东西。","archived":false,"sample":false,"created_at":1798217148772}},{"entity":"group","uuid":"01a2ae18-2965-74d3-bf22-29002ee73f94","after":{"workflow":"ce3817ce-817d-47ad-91c2-f66be615d247","id":"group-1","name":"Data"}},{"entity":"group","uuid":"01a2ae18-2965-74d3-bf22-2902fa9fd20b","after":{"workflow":"ce3817ce-817d-47ad-91c2-f66be615d247","id":"group-2","name":"Logic"}},{"entity":"task","uuid":"01a2ae18-2965-74d3-bf22-28ff6ac0f7a2","after":{"workflow":"ce3817ce-817d-47ad-91c2-f66be615d247","id":"task-1","name":"Tables","group":"01a2ae18-2965-74d3-bf22-29002ee73f94","status":"pending","created_at":1798217148772}},{"entity":"task","uuid":"01a2ae18-2965-74d3-bf22-2901bffcb021","after":{"workflow":"ce3817ce-817d-47ad-91c2-f66be615d247","id":"task-2","name":"API","group":"01a2ae18-2965-74d3-bf22-2902fa9fd20b","status":"pending","created_at":1798217148772,"needs_review":true}},{"entity":"task","uuid":"01a2ae18-2965-74d3-bf22-2903211a6e25","after":{"workflow":"ce3817ce-817d-47ad-91c2-f66be615d247","id":"task-3","name":"Keys","group":"01a2ae18-2965-74d3-bf22-29002ee73f94","status":"pending","created_at":1798217148772}},{"entity":"task","uuid":"01a2ae18-2966-70bf-9066-c960b73d0f01","after":{"workflow":"ce3817ce-817d-47ad-91c2-f66be615d247","id":"task-4","name":"Gone","status":"pending","created_at":1798217148772}},{"entity":"task","uuid":"01a2ae18-2966-70bf-9066-c96130effbe1","after":{"workflow":"ce3817ce-817d-47ad-91c2-f66be615d247","id":"task-5","name":"Page","status":"pending","created_at":1798217148772}},{"entity":"dependency","uuid":"01a2ae18-2965-74d3-bf22-2901bffcb021","after":{"task":"01a2ae18-2965-74d3-bf22-2901bffcb021","depends_on":"01a2ae18-2965-74d3-bf22-28ff6ac0f7a2"}},{"entity":"dependency","uuid":"01a2ae18-2966-70bf-9066-c960b73d0f01","after":{"task":"01a2ae18-2966-70bf-9066-c960b73d0f01","depends_on":"01a2ae18-2965-74d3-bf22-28ff6ac0f7a2"}},{"entity":"dependency","uuid":"01a2ae18-2966-70bf-9066-c96130effbe1","after":{"task":"01a2ae18-2966-70bf-9066-c96130effbe1","depends_on":"01a2ae18-2966-70bf-9066-c960b73d0f01"}}]',NULL);
INSERT INTO "history" VALUES(2,X'01A2AE18296C7510801F48F751143B7A',1798217148779,'t',X'CE3817CE817D47AD91C2F66BE615D247','claim_task',NULL,'[{"entity":"task","uuid":"01a2ae18-2965-74d3-bf22-28ff6ac0f7a2","before":{"status":"pending","started_at":null,"holder":null,"claimed_at":null},"after":{"status":"in_progress","started_at":1798217148779,"holder":"fox-1","claimed_at":1798217148779}}]','fox-1');
INSERT INTO "history" VALUES(3,X'01A2AE18296F70EAAEEB57D3F3745D8C',1798217148782,'t',X'CE3817CE817D47AD91C2F66BE615D247','update_progress',NULL,'[{"entity":"note","uuid":"01a2ae18-296e-75c0-9f1f-5db7fe660370","after":{"task":"01a2ae18-2965-74d3-bf22-28ff6ac0f7a2","number":1,"kind":"checkpoint","agent":"fox-1","at":1798217148782,"text":"Half way."}}]','fox-1');
INSERT INTO "history" VALUES(4,X'01A2AE1829727070A2AA2FA4719136F4',1798217148785,'t',X'CE3817CE817D47AD91C2F66BE615D247','complete_task',NULL,'[{"entity":"task","uuid":"01a2ae18-2965-74d3-bf22-28ff6ac0f7a2","before":{"status":"in_progress","finished_at":null},"after":{"status":"completed","finished_at":1798217148785}},{"entity":"output","uuid":"01a2ae18-2965-74d3-bf22-28ff6ac0f7a2","after":{"task":"01a2ae18-2965-74d3-bf22-28ff6ac0f7a2","decisions":["Decided on UUID keys."],"notes":"Decided on UUID keys."}}]','fox-1');
INSERT INTO "history" VALUES(5,X'01A2AE1829747340B42E7442A35F6DE4',1798217148787,'t',X'CE3817CE817D47AD91C2F66BE615D247','claim_task',NULL,'[{"entity":"task","uuid":"01a2ae18-2965-74d3-bf22-2901bffcb021","before":{"status":"pending","started_at":null,"holder":null,"claimed_at":null},"after":{"status":"in_progress","started_at":1798217148787,"holder":"fox-1","claimed_at":1798217148787}}]','fox-1');
INSERT INTO "history" VALUES(6,X'01A2AE18297676A9AEFE22EE17EE8816',1798217148790,'t',X'CE3817CE817D47AD91C2F66BE615D247','complete_task',NULL,'[{"entity":"task","uuid":"01a2ae18-2965-74d3-bf22-2901bffcb021","before":{"status":"in_progress"},"after":{"status":"review"}},{"entity":"output","uuid":"01a2ae18-2965-74d3-bf22-2901bffcb021","after":{"task":"01a2ae18-2965-74d3-bf22-2901bffcb021","notes":"Ready to look at."}}]','fox-1');
INSERT INTO "history" VALUES(7,X'01A2AE182978727CAF586E5EC3A58BF1',1798217148792,'t',X'CE3817CE817D47AD91C2F66BE615D247','claim_task',NULL,'[{"entity":"task","uuid":"01a2ae18-2965-74d3-bf22-2903211a6e25","before":{"status":"pending","started_at":null,"holder":null,"claimed_at":null},"after":{"status":"in_progress","started_at":1798217148792,"holder":"fox-1","claimed_at":1798217148792}}]','fox-1');
INSERT INTO "history" VALUES(8,X'01A2AE18297B72C19DF56032A28F7E21',1798217148794,'t',X'CE3817CE817D47AD91C2F66BE615D247','update_progress',NULL,'[{"entity":"note","uuid":"01a2ae18-297a-7280-836e-fa40af4fa604","after":{"task":"01a2ae18-2965-74d3-bf22-2903211a6e25","number":1,"kind":"question","agent":"fox-1","at":1798217148794,"text":"Which vault?"}},{"entity":"task","uuid":"01a2ae18-2965-74d3-bf22-2903211a6e25","before":{"status":"in_progress"},"after":{"status":"blocked"}}]','fox-1');
INSERT INTO "history" VALUES(9,X'01A2AE18297C773FA4BF40B67AE1F66B',1798217148796,'t',X'CE3817CE817D47AD91C2F66BE615D247','save_context',NULL,'[{"entity":"context_item","uuid":"01a2ae18-297c-773f-a4bf-40b5d1b6ab2d","after":{"owner":"ce3817ce-817d-47ad-91c2-f66be615d247","name":"Style","body":{"standard":{"content":"Name things well."}}}}]',NULL);
INSERT INTO "history" VALUES(10,X'01A2AE18297E75E6A8C79A6716014EAB',1798217148797,'t',X'CE3817CE817D47AD91C2F66BE615D247','delete_task',NULL,'[{"entity":"dependency","uuid":"01a2ae18-2966-70bf-9066-c96130effbe1","before":{"task":"01a2ae18-2966-70bf-9066-c96130effbe1","depends_on":"01a2ae18-2966-70bf-9066-c960b73d0f01"}},{"entity":"dependency","uuid":"01a2ae18-2966-70bf-9066-c96130effbe1","after":{"task":"01a2ae18-2966-70bf-9066-c96130effbe1","depends_on":"01a2ae18-2965-74d3-bf22-28ff6ac0f7a2"}},{"entity":"dependency","uuid":"01a2ae18-2966-70bf-9066-c960b73d0f01","before":{"task":"01a2ae18-2966-70bf-9066-c960b73d0f01","depends_on":"01a2ae18-2965-74d3-bf22-28ff6ac0f7a2"}},{"entity":"task","uuid":"01a2ae18-2966-70bf-9066-c960b73d0f01","before":{"workflow":"ce3817ce-817d-47ad-91c2-f66be615d247","id":"task-4","name":"Gone","status":"pending","created_at":1798217148772}}]',NULL);
INSERT INTO "history" VALUES(11,X'01A2AE18298D704A90552B94613A7549',1798217148813,NULL,X'00000000000000000000000000000000','change_setting',NULL,'[{"entity":"setting","uuid":"6c656173-655f-6d69-6e75-746573000000","after":{"name":"lease_minutes","value":90}}]',NULL);
CREATE TABLE meta (
    name  TEXT PRIMARY KEY,
    value ANY NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO "meta" VALUES('lease_minutes',90);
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
INSERT INTO "tallies" VALUES(X'01A2AE18296574D3BF2229002EE73F94','blocked',1);
INSERT INTO "tallies" VALUES(X'01A2AE18296574D3BF2229002EE73F94','completed',1);
INSERT INTO "tallies" VALUES(X'01A2AE18296574D3BF2229002EE73F94','in_progress',0);
INSERT INTO "tallies" VALUES(X'01A2AE18296574D3BF2229002EE73F94','pending',0);
INSERT INTO "tallies" VALUES(X'01A2AE18296574D3BF222902FA9FD20B','in_progress',0);
INSERT INTO "tallies" VALUES(X'01A2AE18296574D3BF222902FA9FD20B','pending',0);
INSERT INTO "tallies" VALUES(X'01A2AE18296574D3BF222902FA9FD20B','review',1);
INSERT INTO "tallies" VALUES(X'CE3817CE817D47AD91C2F66BE615D247','blocked',1);
INSERT INTO "tallies" VALUES(X'CE3817CE817D47AD91C2F66BE615D247','completed',1);
INSERT INTO "tallies" VALUES(X'CE3817CE817D47AD91C2F66BE615D247','in_progress',0);
INSERT INTO "tallies" VALUES(X'CE3817CE817D47AD91C2F66BE615D247','pending',1);
INSERT INTO "tallies" VALUES(X'CE3817CE817D47AD91C2F66BE615D247','review',1);
CREATE TABLE task_groups (
    uuid        BLOB NOT NULL UNIQUE,
    workflow    BLOB NOT NULL REFERENCES workflows (uuid),
    number      INTEGER NOT NULL,
    name        TEXT NOT NULL,
    description TEXT NOT NULL
) STRICT;
INSERT INTO "task_groups" VALUES(X'01A2AE18296574D3BF2229002EE73F94',X'CE3817CE817D47AD91C2F66BE615D247',1,'Data','');
INSERT INTO "task_groups" VALUES(X'01A2AE18296574D3BF222902FA9FD20B',X'CE3817CE817D47AD91C2F66BE615D247',2,'Logic','');
CREATE TABLE task_notes (
    uuid   BLOB NOT NULL,
    task   BLOB NOT NULL REFERENCES tasks (uuid),
    number INTEGER NOT NULL,
    kind   TEXT NOT NULL,
    agent  TEXT,
    at     INTEGER NOT NULL,
    text   TEXT NOT NULL
) STRICT;
INSERT INTO "task_notes" VALUES(X'01A2AE18296E75C09F1F5DB7FE660370',X'01A2AE18296574D3BF2228FF6AC0F7A2',1,'checkpoint','fox-1',1798217148782,'Half way.');
INSERT INTO "task_notes" VALUES(X'01A2AE18297A7280836EFA40AF4FA604',X'01A2AE18296574D3BF222903211A6E25',1,'question','fox-1',1798217148794,'Which vault?');
CREATE TABLE task_outputs (
    task           BLOB NOT NULL UNIQUE REFERENCES tasks (uuid),
    summary        TEXT,
    decisions      TEXT NOT NULL,
    created_files  TEXT NOT NULL,
    modified_files TEXT NOT NULL,
    notes          TEXT NOT NULL
) STRICT;
INSERT INTO "task_outputs" VALUES(X'01A2AE18296574D3BF2228FF6AC0F7A2',NULL,'["Decided on UUID keys."]','[]','[]','Decided on UUID keys.');
INSERT INTO "task_outputs" VALUES(X'01A2AE18296574D3BF222901BFFCB021',NULL,'[]','[]','[]','Ready to look at.');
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
INSERT INTO "tasks" VALUES(X'01A2AE18296574D3BF2228FF6AC0F7A2',X'CE3817CE817D47AD91C2F66BE615D247',1,'completed',NULL,NULL,NULL,X'01A2AE18296574D3BF2229002EE73F94',0,0,0,0,NULL,1798217148772,1798217148779,1798217148785,NULL,NULL,'Tables','[]','[]','',0,'fox-1',1798217148779);
INSERT INTO "tasks" VALUES(X'01A2AE18296574D3BF222901BFFCB021',X'CE3817CE817D47AD91C2F66BE615D247',2,'review',NULL,NULL,NULL,X'01A2AE18296574D3BF222902FA9FD20B',0,0,2,2,NULL,1798217148772,1798217148787,NULL,NULL,NULL,'API','[]','[]','',1,'fox-1',1798217148787);
INSERT INTO "tasks" VALUES(X'01A2AE18296574D3BF222903211A6E25',X'CE3817CE817D47AD91C2F66BE615D247',3,'blocked',NULL,NULL,NULL,X'01A2AE18296574D3BF2229002EE73F94',0,0,2,2,NULL,1798217148772,1798217148792,NULL,NULL,NULL,'Keys','[]','[]','',0,'fox-1',1798217148792);
INSERT INTO "tasks" VALUES(X'01A2AE18296670BF9066C96130EFFBE1',X'CE3817CE817D47AD91C2F66BE615D247',5,'pending',NULL,NULL,NULL,NULL,0,0,2,2,NULL,1798217148772,NULL,NULL,NULL,NULL,'Page','[]','[]','',0,NULL,NULL);
CREATE TABLE workflow_counters (
    workflow   BLOB PRIMARY KEY REFERENCES workflows (uuid) ON DELETE CASCADE,
    last_task  INTEGER NOT NULL DEFAULT 0,
    last_group INTEGER NOT NULL DEFAULT 0,
    updated_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO "workflow_counters" VALUES(X'CE3817CE817D47AD91C2F66BE615D247',5,2,1798217148797);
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
INSERT INTO "workflows" VALUES(X'CE3817CE817D47AD91C2F66BE615D247',NULL,'Shop',NULL,0,0,1798217148772,'Sell things. 卖东西。');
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
COMMIT;
