// The tour's stops on evidence: checks, a review of a diff in two rounds, and unmerged work.
import { Checkout, type Files } from "./repository";
import type { ScratchHome } from "./scratch";
import type { AppWindow } from "./window";

type Stop = (name: string, ready: string) => Promise<void>;

const workflow_id = "Password reset";
const TASKS = [
  { name: "Store reset tokens", type: "database" },
  { name: "Send the reset email", type: "backend" },
  { name: "Let a reset link expire", type: "backend", needs_review: true },
  { name: "Limit requests for a reset", type: "backend" },
  { name: "Agree on the email’s wording", type: "docs" },
];

const RESET = `import { randomBytes } from "node:crypto";
import { hash } from "./hash";
import { sendMail } from "../mail/send";
import { tokens, users } from "../store";

/** Says nothing of whether the address is known. */
export async function requestReset(email: string): Promise<void> {
  const user = await users.byEmail(email.trim().toLowerCase());
  if (!user) return;
  const token = randomBytes(16).toString("hex");
  await tokens.save({ user: user.id, digest: hash(token) });
  await sendMail(user.email, "reset", { link: \`/reset/\${token}\` });
}

export function isStrong(password: string): boolean {
  const kinds = [/[a-z]/, /[A-Z]/, /\\d/].filter((kind) => kind.test(password));
  return password.length >= 12 && kinds.length >= 2;
}

export async function cancelResets(user: string): Promise<void> {
  for (const { digest } of await tokens.ofUser(user)) await tokens.remove(digest);
}

export async function resetPassword(token: string, password: string) {
  const saved = await tokens.find(hash(token));
  if (!saved) throw new Error("This link is not valid.");
  await users.setPassword(saved.user, password);
  await cancelResets(saved.user);
}
`;

const EXPIRING = RESET.replace("(16)", "(8)")
  .replace("hash(token) });", "hash(token), expires: Date.now() + LIFETIME_MS });")
  .replace("/** Says", "const LIFETIME_MS = 30 * 60 * 1000;\n\n/** Says")
  .replace(
    'valid.");\n',
    'valid.");\n  if (saved.expires < Date.now()) throw new Error("This link has expired.");\n',
  );

const SUITE = `if [ -e src/auth/limit.ts ]; then
  printf 'FAIL tests/limit.test.ts > a sixth request is refused\\n  expected 429, received 200\\n\\n1 failed, 14 passed\\n'
  exit 1
fi
echo '14 passed'
`;

export async function changesTour(app: AppWindow, home: ScratchHome, stop: Stop) {
  const main = Checkout.create(home, "accounts", {
    Makefile: "test:\n\t@sh tests/all.sh\n",
    "src/auth/reset.ts": RESET,
    "tests/all.sh": SUITE,
  });
  const agent = await main.agent();
  const call = (tool: string, args: object) =>
    agent.call(`workflow_${tool}`, { workflow_id, ...args });
  const handles = new Map<number, unknown>();
  const work = async (task_id: number, where: Checkout, files: Files, notes: string) => {
    const claim = await call("claim_task", {
      agent: handles.get(task_id),
      task_id,
      worktree: where.folder,
    });
    handles.set(task_id, claim.agent);
    where.commit(files);
    const modified_files = Object.keys(files).slice(0, 2);
    await call("complete_task", { agent: claim.agent, task_id, notes, modified_files });
  };
  try {
    await agent.call("workflow_create", { feature_name: workflow_id, tasks: TASKS });
    await app.click(`.sidebar [data-tip="${workflow_id}"]`);
    await app.waitFor(`h1[data-tip="${workflow_id}"]`);
    await addCheck(app, stop);

    await call("complete_task", { task_id: 5, notes: "Agreed." });
    const table = "CREATE TABLE reset_tokens (digest text PRIMARY KEY);\n";
    await work(
      1,
      main,
      { "db/tokens.sql": table, "tests/tokens.test.ts": "\n" },
      "Added the table.",
    );
    await work(2, main.worktree("mail"), { "src/mail/send.ts": "export {};\n" }, "It is sent.");
    const files = {
      "src/auth/reset.ts": EXPIRING,
      "tests/reset.test.ts":
        'test("an old link is refused", async () => {\n  await expect(resetAfter(31)).rejects.toThrow("expired");\n});\n',
      "public/expired.png": new Uint8Array([137, 80, 78, 71, 0]),
    };
    await work(3, main, files, "A link now expires after 30 minutes.");
    await work(
      4,
      main.worktree("limit"),
      { "src/auth/limit.ts": "export {};\n" },
      "Five an hour.",
    ).catch((refusal: Error) => {
      if (!refusal.message.includes("check_failed")) throw refusal;
    });
    await review(app, stop);
    await work(
      3,
      main,
      { "src/auth/reset.ts": EXPIRING.replace("(8)", "(32)") },
      "Tokens have 32 bytes.",
    );
    await lookAround(app, stop);
  } finally {
    await agent.close();
  }
}

async function addCheck(app: AppWindow, stop: Stop) {
  await app.click(".workflow-header > :last-child");
  await app.click(".menu .choice:has(.lucide-shield-check)");
  await stop("checks-proposed", '[data-list="proposed"]');
  await app.click('[data-list="proposed"] .button');
  await app.click('[data-action="run"]:enabled');
  await app.click(".check-run summary");
  await stop("checks", ".check-run[open] pre");
  await app.press("Escape");
  await app.closed();
}

async function review(app: AppWindow, stop: Stop) {
  await stop("trust-board", '.card [data-badge="unmerged"]');
  await app.click('[data-card="task-3"]');
  await stop("changes-panel", ".evidence-files li");
  await app.press("d");
  await stop("changes", ".diff .token");
  await app.click('.diff-gutter[data-change-key="I12"]');
  await app.paste("Use 32 bytes.");
  await stop("changes-comment", ".file-comments");
  await app.press("Escape", "s");
  await stop("changes-split", ".diff-split .token");
  await app.press("s");
  await app.click(".changes-footer .accent");
  await app.waitFor("main:not(:has(.changes)) .note-comment");
  await app.dismissToast();
}

async function lookAround(app: AppWindow, stop: Stop) {
  const showChanges = async (task: string) => {
    await app.press("Escape", "Escape");
    await app.click(`[data-card="${task}"]`);
    await app.press("d");
  };
  await app.waitFor('[data-card="task-3"][data-status="review"]');
  await app.click('.task-panel [data-action="changes"]');
  await app.click('[data-scope="since"]');
  await stop("changes-since", '.page:has([data-scope="since"][aria-pressed="true"]) .diff .token');
  await showChanges("task-2");
  await stop("changes-unmerged", ".merge-command");
  await showChanges("task-4");
  await stop("changes-failing", ".check-run[open] pre");
  await showChanges("task-5");
  await stop("changes-unmeasured", ".changes .placeholder h2");
  await app.press("Escape", "Escape", "2");
  await stop("trust-graph", '.graph[data-settled="true"] .node .badge');
  await app.press("6");
  await app.waitFor('[data-chart="trust"] .bars');
  await app.browser.execute(() => document.querySelector('[data-chart="trust"]')?.scrollIntoView());
  await stop("trust-insights", '[data-chart="trust"] .bars');
  await app.press("i");
  await app.waitFor(".need");
  await app.browser.execute(() => document.querySelector(".needs")?.scrollTo(0, 1e6));
  await stop("needs-evidence", ".need .evidence");
}
