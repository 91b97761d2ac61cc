import { t } from "i18next";
import { Hand } from "lucide-react";
import { useRef } from "react";
import type { Decision, Permission, WorkflowRef } from "../backend";
import { command } from "../commands/catalogue";
import { useCommands } from "../commands/registry";
import { Ago } from "../components/Ago";
import { Button } from "../components/Button";
import { visible } from "../evidence/visible";
import { openRun } from "../frame/route";
import { NeedTitle } from "../needs/NeedTitle";
import type { ListedPermission } from "./permissions";
import { decide, useIsUnderWay } from "./requests";
import "./parts.css";

const CHOICES = [
  ["deny", "denied"],
  ["allowForRun", "for_run"],
  ["allowOnce", "once"],
] as const satisfies [string, Decision][];

interface Props {
  workflow: WorkflowRef;
  permission: Permission;
  /** Whether the palette means this request, of those on show. */
  isMeant?: () => boolean;
}

/** The request is never cut short, and its buttons stand after its end. */
export function PermissionRequest({ workflow, permission: { id, act }, isMeant }: Props) {
  const isBusy = useIsUnderWay(workflow, id);
  const commands = CHOICES.map(([name, decision]) =>
    command(name, () => decide(workflow, id, decision)),
  );
  useCommands(() => ((isMeant?.() ?? true) ? commands.toReversed() : []));
  return (
    <div className="permission">
      <p>{t(`permission.asks.${act.kind}`)}</p>
      <pre>{visible(act.subject)}</pre>
      <div className="actions">
        {commands.map(({ id, label, run }) => (
          <Button
            key={id}
            look={id === "allowOnce" ? "accent" : undefined}
            title={id === "allowForRun" ? t("permission.forRunHint") : undefined}
            data-action={id}
            aria-busy={isBusy}
            onClick={() => run()}
          >
            {label}
          </Button>
        ))}
      </div>
    </div>
  );
}

export function PermissionCard({ need }: { need: ListedPermission }) {
  const { workflow, task_id, permission } = need;
  const card = useRef<HTMLElement>(null);
  const isMeant = () => card.current?.contains(document.activeElement) ?? false;
  return (
    <article ref={card} className="need" data-need={task_id}>
      <header>
        <span className="chip attention">
          <Hand size={14} />
          {t("permission.title")}
        </span>
        <NeedTitle
          name={need.task_name}
          place={[task_id, need.workflow_name]}
          open={() => openRun(workflow, { task: task_id })}
        />
        <Ago at={need.since} />
      </header>
      <PermissionRequest {...{ workflow, permission, isMeant }} />
    </article>
  );
}
