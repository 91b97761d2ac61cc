-- Imports.

-- JSON: what an imported workflow or task was in its source. Null for all others.
ALTER TABLE workflows ADD COLUMN origin TEXT;
ALTER TABLE tasks ADD COLUMN origin TEXT;

-- A change to several workflows has an entry for each. All hold the position of the first.
ALTER TABLE history ADD COLUMN batch INTEGER;
CREATE INDEX history_by_batch ON history (batch) WHERE batch IS NOT NULL;
