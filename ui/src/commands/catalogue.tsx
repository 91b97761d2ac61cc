// Every action of the window. The palette, the menus, the keys and their help all come from here.
import { t } from "i18next";
import {
  Archive,
  ArchiveRestore,
  ArrowDown,
  ArrowLeft,
  ArrowUp,
  ArrowUpDown,
  Ban,
  BookOpen,
  Bot,
  ChartLine,
  Check,
  CheckCheck,
  ChevronsDownUp,
  ChevronsUp,
  ChevronsUpDown,
  CircleDot,
  CircleStop,
  ClipboardCheck,
  ClipboardPaste,
  Cloud,
  CloudOff,
  Columns2,
  Columns3,
  Copy,
  CopyPlus,
  CornerDownRight,
  Database,
  DatabaseBackup,
  Download,
  Eye,
  EyeOff,
  FileBraces,
  FileCode,
  FileDiff,
  FilePlus,
  FileSpreadsheet,
  FileText,
  Focus,
  FolderInput,
  FolderOpen,
  FolderPlus,
  GitBranch,
  GitCompareArrows,
  GitMerge,
  GitPullRequest,
  History,
  Import,
  Inbox,
  Keyboard,
  Languages,
  Layers,
  LayoutTemplate,
  Link,
  ListChecks,
  ListFilter,
  type LucideIcon,
  Maximize,
  MessageSquare,
  Move,
  PackageCheck,
  PanelRight,
  Pencil,
  Play,
  Plug,
  Plus,
  Redo2,
  RefreshCw,
  RotateCcw,
  Route,
  Rows3,
  Ruler,
  Search,
  Settings,
  Share,
  ShieldCheck,
  Sparkles,
  Square,
  SquareCheck,
  SunMoon,
  Table2,
  Tag,
  Timer,
  Trash2,
  Undo2,
  Ungroup,
  Unlink,
  User,
  UserCheck,
  UserSearch,
  Users,
  Workflow,
  Wrench,
  X,
  ZoomIn,
  ZoomOut,
} from "lucide-react";
import type { ReactNode } from "react";

/** Where two actions share a key, the earlier section has it. */
export const SECTIONS = ["view", "diff", "task", "workflow", "go", "app"] as const;
export type Section = (typeof SECTIONS)[number];

interface Kind {
  section: Section;
  icon: LucideIcon;
  /** `mod` is ⌘ on macOS and Ctrl elsewhere. */
  keys?: string[];
  isDangerous?: boolean;
}

export const CATALOGUE = {
  addTask: { section: "view", icon: Plus, keys: ["n"] },
  filter: { section: "view", icon: ListFilter, keys: ["/"] },
  filterBy: { section: "view", icon: ListFilter },
  clearFilters: { section: "view", icon: X },
  moveCard: { section: "view", icon: Move, keys: ["m"] },
  select: { section: "view", icon: SquareCheck, keys: ["x"] },
  selectAll: { section: "view", icon: ListChecks, keys: ["mod+a"] },
  clearSelection: { section: "view", icon: X, keys: ["escape"] },
  lanes: { section: "view", icon: Rows3 },
  foldAll: { section: "view", icon: ChevronsDownUp },
  unfoldAll: { section: "view", icon: ChevronsUpDown },
  fit: { section: "view", icon: Maximize, keys: ["0"] },
  zoomIn: { section: "view", icon: ZoomIn, keys: ["+", "="] },
  zoomOut: { section: "view", icon: ZoomOut, keys: ["-"] },
  focus: { section: "view", icon: Focus, keys: ["f"] },
  criticalPath: { section: "view", icon: Route },
  hideDone: { section: "view", icon: EyeOff },
  saveSvg: { section: "view", icon: Download },
  removeLink: { section: "view", icon: Unlink, keys: ["delete", "backspace"] },
  addFiles: { section: "view", icon: FilePlus },
  addFolder: { section: "view", icon: FolderPlus },
  pasteDdl: { section: "view", icon: ClipboardPaste },
  refreshAll: { section: "view", icon: RefreshCw },
  refreshSummary: { section: "view", icon: RefreshCw },
  newFile: { section: "view", icon: FileCode },
  newTable: { section: "view", icon: Table2 },
  newStandard: { section: "view", icon: Ruler },
  newOutput: { section: "view", icon: PackageCheck },
  newDocument: { section: "view", icon: Plus, keys: ["n"] },
  saveDocument: { section: "view", icon: Check, keys: ["mod+s"] },
  deleteDocument: { section: "view", icon: Trash2, isDangerous: true },
  startRun: { section: "view", icon: Play, keys: ["mod+enter"] },

  commentOnLine: { section: "diff", icon: MessageSquare, keys: ["c"] },
  nextFile: { section: "diff", icon: ArrowDown, keys: ["n"] },
  previousFile: { section: "diff", icon: ArrowUp, keys: ["p"] },
  findFile: { section: "diff", icon: Search, keys: ["t"] },
  splitDiff: { section: "diff", icon: Columns2, keys: ["s"] },
  sinceReview: { section: "diff", icon: History, keys: ["v"] },
  showUnattributed: { section: "diff", icon: Users },
  foldFiles: { section: "diff", icon: ChevronsDownUp },
  unfoldFiles: { section: "diff", icon: ChevronsUpDown },
  showReport: { section: "diff", icon: FileText },
  merge: { section: "diff", icon: GitMerge },
  openPullRequest: { section: "diff", icon: GitPullRequest },
  closeChanges: { section: "diff", icon: ArrowLeft, keys: ["escape"] },

  editTask: { section: "task", icon: Pencil, keys: ["e"] },
  setStatus: { section: "task", icon: CircleDot, keys: ["s"] },
  setPriority: { section: "task", icon: ChevronsUp, keys: ["p"] },
  setGroup: { section: "task", icon: Layers, keys: ["g"] },
  assign: { section: "task", icon: UserCheck, keys: ["a"] },
  setType: { section: "task", icon: Tag },
  setEstimate: { section: "task", icon: Timer },
  setReview: { section: "task", icon: Eye },
  setParent: { section: "task", icon: CornerDownRight },
  moveTask: { section: "task", icon: FolderInput },
  addDependency: { section: "task", icon: Link, keys: ["w"] },
  addSubtask: { section: "task", icon: Plus },
  addNote: { section: "task", icon: MessageSquare },
  answer: { section: "task", icon: MessageSquare, keys: ["r"] },
  sendBack: { section: "task", icon: MessageSquare, keys: ["r"] },
  reopen: { section: "task", icon: RotateCcw, keys: ["r"] },
  tellAgent: { section: "task", icon: MessageSquare, keys: ["r"] },
  allowOnce: { section: "task", icon: Check },
  allowForRun: { section: "task", icon: CheckCheck },
  deny: { section: "task", icon: Ban },
  stopAgent: { section: "task", icon: CircleStop },
  showTask: { section: "task", icon: PanelRight, keys: ["o"] },
  showChanges: { section: "task", icon: FileDiff, keys: ["d"] },
  approve: { section: "task", icon: Check },
  settle: { section: "task", icon: GitCompareArrows },
  takeOver: { section: "task", icon: User },
  editOutput: { section: "task", icon: PackageCheck },
  copyTaskPrompt: { section: "task", icon: Copy, keys: ["c"] },
  closePanel: { section: "task", icon: X, keys: ["escape"] },
  deleteTask: {
    section: "task",
    icon: Trash2,
    keys: ["delete", "mod+backspace"],
    isDangerous: true,
  },

  showBoard: { section: "workflow", icon: Columns3, keys: ["1"] },
  showGraph: { section: "workflow", icon: Workflow, keys: ["2"] },
  showRun: { section: "workflow", icon: Bot, keys: ["3"] },
  showContext: { section: "workflow", icon: BookOpen, keys: ["4"] },
  showActivity: { section: "workflow", icon: History, keys: ["5"] },
  showInsights: { section: "workflow", icon: ChartLine, keys: ["6"] },
  run: { section: "workflow", icon: Play, keys: ["shift+r"] },
  stopRun: { section: "workflow", icon: Square },
  goOn: { section: "workflow", icon: Play },
  reviewRun: { section: "workflow", icon: GitMerge, keys: ["shift+m"] },
  reviewPlan: { section: "workflow", icon: ClipboardCheck, keys: ["v"] },
  findTask: { section: "workflow", icon: Search, keys: ["t"] },
  copyWorkflowPrompt: { section: "workflow", icon: Copy },
  editWorkflow: { section: "workflow", icon: Pencil },
  linkProject: { section: "workflow", icon: FolderOpen },
  checks: { section: "workflow", icon: ShieldCheck },
  showUnmerged: { section: "workflow", icon: GitBranch },
  newGroup: { section: "workflow", icon: Layers },
  groupActions: { section: "workflow", icon: Layers },
  copyGroupPrompt: { section: "workflow", icon: Copy },
  editGroup: { section: "workflow", icon: Pencil },
  groupUp: { section: "workflow", icon: ArrowUp },
  groupDown: { section: "workflow", icon: ArrowDown },
  groupBefore: { section: "workflow", icon: ArrowUpDown },
  dissolveGroup: { section: "workflow", icon: Ungroup, isDangerous: true },
  duplicate: { section: "workflow", icon: CopyPlus },
  saveTemplate: { section: "workflow", icon: LayoutTemplate },
  exportWorkflow: { section: "workflow", icon: Share },
  exportHtml: { section: "workflow", icon: FileCode },
  exportMarkdown: { section: "workflow", icon: FileText },
  exportJson: { section: "workflow", icon: FileBraces },
  exportCsv: { section: "workflow", icon: FileSpreadsheet },
  exportMermaid: { section: "workflow", icon: Workflow },
  exportDot: { section: "workflow", icon: Workflow },
  share: { section: "workflow", icon: Users },
  shareAgain: { section: "workflow", icon: Users },
  shareStatus: { section: "workflow", icon: Cloud },
  syncNow: { section: "workflow", icon: RefreshCw },
  repairSync: { section: "workflow", icon: Wrench },
  stopSharing: { section: "workflow", icon: CloudOff },
  archive: { section: "workflow", icon: Archive },
  restore: { section: "workflow", icon: ArchiveRestore },
  purge: { section: "workflow", icon: Trash2, isDangerous: true },

  needs: { section: "go", icon: Inbox, keys: ["i"] },
  connect: { section: "go", icon: Plug },
  settings: { section: "go", icon: Settings, keys: ["mod+,"] },

  palette: { section: "app", icon: Search, keys: ["mod+k"] },
  newWorkflow: { section: "app", icon: Plus, keys: ["shift+n"] },
  fromTemplate: { section: "app", icon: LayoutTemplate },
  importPlan: { section: "app", icon: Import },
  findShared: { section: "app", icon: UserSearch },
  importGoServer: { section: "app", icon: Import },
  exportEverything: { section: "app", icon: Share },
  sample: { section: "app", icon: Sparkles },
  undo: { section: "app", icon: Undo2, keys: ["mod+z"] },
  redo: { section: "app", icon: Redo2, keys: ["mod+shift+z", "mod+y"] },
  theme: { section: "app", icon: SunMoon },
  language: { section: "app", icon: Languages },
  backUp: { section: "app", icon: DatabaseBackup },
  addStore: { section: "app", icon: Database },
  keys: { section: "app", icon: Keyboard, keys: ["?"] },
} satisfies Record<string, Kind>;

export type CommandId = keyof typeof CATALOGUE;

/** A line of a menu or a picker. */
export interface Choice {
  id: string;
  label: string;
  run: () => unknown;
  icon?: ReactNode;
  /** Shown in place of the label. */
  content?: ReactNode;
  /** Shown at the end of the line, and searched too. */
  hint?: string;
  keys?: string[];
  isChecked?: boolean;
  isDangerous?: boolean;
  /** Why it cannot be chosen. */
  refusal?: string;
}

export interface Command extends Choice {
  section: Section;
}

export function command(id: CommandId, run: () => unknown, isChecked?: boolean): Command {
  const { icon: Icon, ...kind }: Kind = CATALOGUE[id];
  return { ...kind, id, label: t(`command.${id}`), icon: <Icon size={14} />, run, isChecked };
}

/** Drops the entries that a condition left out. */
export function offered<T>(entries: (T | false | null | undefined | "")[]): T[] {
  return entries.filter((entry): entry is T => Boolean(entry));
}
