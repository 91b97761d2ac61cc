-- So that reading one workflow costs the same however much else the store holds.
CREATE INDEX history_by_workflow ON history (workflow);

-- So that the first page of a plan does not read every task to learn their order.
CREATE INDEX tasks_in_order ON tasks (workflow, number, sort_order) WHERE sort_order IS NOT NULL;
