-- Undo, and groups in the person's order.

-- The position of the entry that an undo or a redo is about.
ALTER TABLE history ADD COLUMN reverts INTEGER;
CREATE INDEX history_by_reverted ON history (reverts) WHERE reverts IS NOT NULL;

-- Null until the person moves the group, which then stands at its number.
ALTER TABLE task_groups ADD COLUMN position INTEGER;
