// The only module that touches the generated bindings.
import {
  type Board,
  commands,
  events,
  type Failure,
  type PackedBoard,
  type PackedDiagram,
  type Problem,
  type WorkflowRef,
} from "./bindings";

export type * from "./bindings";
export { events };

/** A command that the core or the installer turned down, with the reason. */
export class Refusal extends Error {
  constructor(readonly reason: Failure | Problem) {
    super("message" in reason ? reason.message : reason.code);
  }
}

type Reply<T> = { status: "ok"; data: T } | { status: "error"; error: Failure | Problem | string };

function throwing<A extends unknown[], T>(command: (...args: A) => Promise<Reply<T>>) {
  return async (...args: A): Promise<T> => {
    const reply = await command(...args);
    if (reply.status === "ok") return reply.data;
    // Tauri's own complaints, such as an argument that is not Unicode, come as text.
    throw typeof reply.error === "string" ? new Error(reply.error) : new Refusal(reply.error);
  };
}

function unpack({ board, cards }: PackedBoard): Board {
  return {
    ...board,
    cards: cards.map(
      ([
        id,
        name,
        status,
        column,
        group,
        parent,
        priority,
        kind,
        estimated_minutes,
        waits_for,
        started_at,
        claim,
        assignee,
      ]) => ({
        id,
        name,
        status,
        column,
        group,
        parent,
        priority,
        kind,
        estimated_minutes,
        waits_for,
        started_at,
        claim,
        assignee,
      }),
    ),
  };
}

export type Diagram = Omit<PackedDiagram, "board"> & { board: Board };

export const backend = {
  listStores: throwing(commands.listStores),
  addStore: throwing(commands.addStore),
  forgetStore: throwing(commands.forgetStore),
  storeSettings: throwing(commands.storeSettings),
  changeSetting: throwing(commands.changeSetting),
  backups: throwing(commands.backups),
  recommendedBackup: throwing(commands.recommendedBackup),
  backUp: throwing(commands.backUp),
  restoreBackup: throwing(commands.restoreBackup),
  createWorkflow: throwing(commands.createWorkflow),
  changeWorkflow: throwing(commands.changeWorkflow),
  erasure: throwing(commands.erasure),
  createSample: throwing(commands.createSample),
  archiveWorkflow: throwing(commands.archiveWorkflow),
  restoreWorkflow: throwing(commands.restoreWorkflow),
  board: (workflow: WorkflowRef) => throwing(commands.board)(workflow).then(unpack),
  taskPanel: throwing(commands.taskPanel),
  waitingSince: throwing(commands.waitingSince),
  briefing: throwing(commands.briefing),
  diagram: async (workflow: WorkflowRef): Promise<Diagram> => {
    const diagram = await throwing(commands.diagram)(workflow);
    return { ...diagram, board: unpack(diagram.board) };
  },
  neighbourhood: throwing(commands.neighbourhood),
  editTasks: throwing(commands.editTasks),
  checkMove: throwing(commands.checkMove),
  decide: throwing(commands.decide),
  catalogue: throwing(commands.catalogue),
  openDocument: throwing(commands.openDocument),
  documentTokens: throwing(commands.documentTokens),
  saveDocument: throwing(commands.saveDocument),
  deleteDocument: throwing(commands.deleteDocument),
  addFiles: throwing(commands.addFiles),
  refreshSummaries: throwing(commands.refreshSummaries),
  previewDdl: throwing(commands.previewDdl),
  saveDdl: throwing(commands.saveDdl),
  search: throwing(commands.search),
  review: throwing(commands.review),
  acceptSuggestions: throwing(commands.acceptSuggestions),
  dismiss: throwing(commands.dismiss),
  insights: throwing(commands.insights),
  forecasts: throwing(commands.forecasts),
  listTemplates: throwing(commands.listTemplates),
  createFromTemplate: throwing(commands.createFromTemplate),
  saveTemplate: throwing(commands.saveTemplate),
  deleteTemplate: throwing(commands.deleteTemplate),
  restoreTemplate: throwing(commands.restoreTemplate),
  previewShare: throwing(commands.previewShare),
  share: throwing(commands.share),
  stopSharing: throwing(commands.stopSharing),
  syncNow: throwing(commands.syncNow),
  findShared: throwing(commands.findShared),
  settleConflict: throwing(commands.settleConflict),
  activity: throwing(commands.activity),
  reverse: throwing(commands.reverse),
  previewImport: throwing(commands.previewImport),
  runImport: throwing(commands.runImport),
  goServerFiles: throwing(commands.goServerFiles),
  exportWorkflow: throwing(commands.exportWorkflow),
  exportEverything: throwing(commands.exportEverything),
  saveSvg: throwing(commands.saveSvg),
  listClients: throwing(commands.listClients),
  checkClient: throwing(commands.checkClient),
  changeClient: throwing(commands.changeClient),
  toolSets: throwing(commands.toolSets),
  searchPath: throwing(commands.searchPath),
  setSearchPath: throwing(commands.setSearchPath),
  blankDocument: commands.blankDocument,
  pickFolder: commands.pickFolder,
  pickPath: commands.pickPath,
  pickPaths: commands.pickPaths,
  notify: commands.notify,
  setFrameTheme: commands.setFrameTheme,
  lastCall: commands.lastCall,
  openLink: commands.openLink,
};

export function isRefusal(error: unknown, code: Refusal["reason"]["code"]): boolean {
  return error instanceof Refusal && error.reason.code === code;
}

/** The installer's refusal, if `error` is one. */
export function problemOf(error: unknown): Problem | null {
  return error instanceof Refusal && !("message" in error.reason) ? error.reason : null;
}

/** The core's refusal, if `error` is one. */
export function failureOf(error: unknown): Failure | null {
  return error instanceof Refusal && "message" in error.reason ? error.reason : null;
}
