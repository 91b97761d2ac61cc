-- The person's word, and parked tasks.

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
