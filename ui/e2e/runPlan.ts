// The plan that the tour runs. Its gates hold each task where the picture of a run wants it.
import type { ScriptedTask, Step } from "./runFixtures";

const module = (name: string, body: string) =>
  `import { invitations } from "../store";\n\nexport async function ${name}(id: string) {\n  ${body}\n}\n`;

const quickly = (write: string, text: string, spend: number, ...before: Step[]): Step[] => [
  { write, text },
  { spend },
  ...before,
  { done: "Done, with tests." },
];

const MAIL = `import { sendMail } from "../mail/send";
import { sign } from "./token";

export async function sendInvitation(email: string, team: string, id: string) {
  await sendMail(email, "invitation", { team, link: \`/join/\${sign(id)}\` });
}
`;

export const TASKS: ScriptedTask[] = [
  {
    name: "Add the invitations table",
    steps: quickly("db/invitations.sql", "CREATE TABLE invitations (id uuid PRIMARY KEY);\n", 0.21),
  },
  {
    name: "Sign invitation tokens",
    steps: quickly(
      "src/invitations/token.ts",
      "export const sign = (id: string) => hmac(id);\n",
      0.34,
    ),
  },
  {
    name: "Send the invitation email",
    dependencies: ["task-2"],
    steps: [
      { say: "I’ll start from the password reset email, so that both go through `sendMail`." },
      { read: "src/mail/send.ts" },
      { read: "src/invitations/token.ts" },
      { write: "src/invitations/mail.ts", text: MAIL },
      { write: "tests/invitation-mail.test.ts", text: 'test("the link is signed", signed);\n' },
      {
        run: "make test",
        output:
          "FAIL tests/invitation-mail.test.ts > the team’s name is escaped\n1 failed, 41 passed",
        fails: true,
      },
      {
        say: "A team’s name reaches the HTML part unescaped. I’ll escape it in the template.",
      },
      { write: "src/mail/invitation.html", text: "<p>Join {{ team | escape }}</p>\n" },
      { run: "make test", output: "42 passed" },
      { spend: 0.47 },
      { until: "told" },
      { say: "I’ll add the inviter to the template, and take their address as `Reply-To`." },
      { read: "src/teams/members.ts" },
      { write: "src/invitations/mail.ts", text: MAIL },
      { until: "limit" },
      { limit: 2 * 3600 },
      { until: "rest" },
      { done: "The email names the inviter, and its link is signed." },
    ],
  },
  {
    name: "Accept an invitation",
    dependencies: ["task-1", "task-2"],
    steps: quickly(
      "src/invitations/accept.ts",
      module("accept", "await invitations.use(id);"),
      0.52,
    ),
  },
  {
    name: "List pending invitations",
    dependencies: ["task-1"],
    steps: quickly("src/invitations/list.ts", module("list", "return invitations.of(id);"), 0.3, {
      until: "checking",
    }),
  },
  {
    name: "Revoke an invitation",
    dependencies: ["task-1"],
    steps: quickly(
      "src/invitations/revoke.ts",
      module("revoke", "await invitations.remove(id);"),
      0.26,
      { run: "make test" },
      { until: "rest" },
    ),
  },
  {
    name: "Build the invite dialog",
    dependencies: ["task-1"],
    steps: [
      { say: "The dialog should check each address as it is typed." },
      { read: "web/teams/Members.tsx" },
      { until: "ask" },
      { ask: "npm install email-validator@2.0.4" },
      ...quickly("web/teams/Invite.tsx", "export const Invite = () => <Dialog />;\n", 0.61, {
        until: "rest",
      }),
    ],
  },
  {
    name: "Expire old invitations",
    dependencies: ["task-4"],
    needs_review: true,
    steps: quickly(
      "src/invitations/expire.ts",
      module("expire", "await invitations.end(id);"),
      0.19,
    ),
  },
  {
    name: "Document the invitation API",
    dependencies: ["task-4", "task-5", "task-6"],
    steps: quickly("docs/invitations.md", "# Invitations\n\nA link holds for a week.\n", 0.12),
  },
];

/** It holds up the merge queue at one task, and opens the gate that says so. */
export const suite = (checking: string, rest: string) => `if [ -e src/invitations/accept.ts ]; then
  touch '${checking}'
  until [ -e '${rest}' ]; do sleep 0.1; done
fi
echo '42 passed'
`;
