-- Both tables lie outside the history, and have no foreign keys for older releases to trip on.

-- The replies that sidecars have sent about a workflow, and their estimated tokens.
CREATE TABLE served (
    workflow BLOB NOT NULL,
    tool     TEXT NOT NULL,
    calls    INTEGER NOT NULL,
    tokens   INTEGER NOT NULL,
    PRIMARY KEY (workflow, tool)
) STRICT, WITHOUT ROWID;

-- Suggested dependencies that the person has turned down.
CREATE TABLE dismissed_dependencies (
    workflow   BLOB NOT NULL,
    task       BLOB NOT NULL,
    depends_on BLOB NOT NULL,
    PRIMARY KEY (workflow, task, depends_on)
) STRICT, WITHOUT ROWID;
