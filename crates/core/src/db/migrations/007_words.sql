-- The person's word, the plan last worked on, moved projects and erased workflows.

-- The position of the last claim, checkpoint or completion made through this store.
ALTER TABLE workflow_counters ADD COLUMN worked INTEGER;
UPDATE workflow_counters SET worked = latest.position
FROM (SELECT workflow, max(position) AS position FROM history
      WHERE person IS NULL AND action IN ('claim_task', 'update_progress', 'complete_task')
      GROUP BY workflow) AS latest
WHERE latest.workflow = workflow_counters.workflow;

CREATE INDEX open_reviews ON tasks (workflow)
    WHERE finished_at IS NULL AND (needs_review OR status = 'review');

-- Outside the history: the person's notes to each agent. A row outlasts its note, so that an agent
-- that was told of it is told when it is taken back. Something is due while the last two differ.
CREATE TABLE inbox (
    note     BLOB NOT NULL,
    agent    TEXT NOT NULL,
    workflow BLOB NOT NULL,
    task     BLOB NOT NULL,
    kind     TEXT NOT NULL,
    author   TEXT,
    text     TEXT NOT NULL,
    stands   INTEGER NOT NULL,
    told     INTEGER NOT NULL,
    UNIQUE (note, agent)
) STRICT;
CREATE INDEX untold ON inbox (agent) WHERE stands <> told;

-- Outside the history. JSON: what a project's repository is recognised by once it has moved.
CREATE TABLE project_fingerprints (
    project     BLOB PRIMARY KEY,
    fingerprint TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- The counters of workflows that are gone, so that one that comes back gives out no id twice.
CREATE TABLE erased_counters (
    workflow   BLOB PRIMARY KEY,
    last_task  INTEGER NOT NULL,
    last_group INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE TRIGGER counters_go_on AFTER INSERT ON workflow_counters BEGIN
    UPDATE workflow_counters
    SET last_task = max(new.last_task, erased.last_task),
        last_group = max(new.last_group, erased.last_group)
    FROM erased_counters AS erased
    WHERE erased.workflow = new.workflow AND workflow_counters.workflow = new.workflow;
END;
