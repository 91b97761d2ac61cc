import {
  type Board,
  backend,
  type TaskChange,
  type TaskCommand,
  type WorkflowChange,
  type WorkflowRef,
} from "../backend";
import { shownBoard } from "../backend/queries";
import { attempt, save } from "../state/changes";

/** The workflow on show, as last read, and the ways to change it. */
export class Plan {
  constructor(
    readonly ref: WorkflowRef,
    readonly board: Board,
  ) {}

  /** With what has been read since, for a list that stays open. */
  get latest() {
    return new Plan(this.ref, shownBoard(this.ref) ?? this.board);
  }

  get isArchived() {
    return this.board.workflow.status === "archived";
  }

  get groups() {
    return this.board.lanes.flatMap(({ group, name, ...rest }) =>
      group === null ? [] : [{ ...rest, group, name: name ?? group }],
    );
  }

  card(task: string | null | undefined) {
    return task ? this.board.cards.find(({ id }) => id === task) : undefined;
  }

  /** A refusal becomes a toast. */
  attempt(edit: TaskCommand) {
    return attempt(this.ref.store, backend.editTasks(this.ref, edit));
  }

  /** A refusal is thrown. */
  save(edit: TaskCommand, options?: { quietly: boolean }) {
    return save(this.ref.store, backend.editTasks(this.ref, edit), options);
  }

  attemptChange(tasks: string[], change: TaskChange) {
    return this.attempt({ kind: "change", tasks, change, base: null });
  }

  attemptOnWorkflow(change: WorkflowChange) {
    return attempt(this.ref.store, backend.changeWorkflow(this.ref, change));
  }

  saveOnWorkflow(change: WorkflowChange) {
    return save(this.ref.store, backend.changeWorkflow(this.ref, change));
  }
}

/** What each view of a workflow is given. */
export interface ViewProps {
  plan: Plan;
  /** The task whose panel is open. */
  open: string | undefined;
  openTask: (task: string | undefined) => void;
}
