-- What a task really did, and comments on the lines of its diff.

-- JSON: what was measured at its last hand-in.
ALTER TABLE task_outputs ADD COLUMN evidence TEXT;
-- 'checked' or 'approved', while the task is done.
ALTER TABLE task_outputs ADD COLUMN trust TEXT;
CREATE INDEX marked_outputs ON task_outputs (task) WHERE evidence IS NOT NULL OR trust IS NOT NULL;

ALTER TABLE task_notes ADD COLUMN comments TEXT NOT NULL DEFAULT '[]';
