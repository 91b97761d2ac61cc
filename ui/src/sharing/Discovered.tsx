import { t } from "i18next";
import { useEffect, useRef } from "react";
import type { Discovery, Synced } from "../backend";
import { useStores } from "../backend/queries";
import { Button } from "../components/Button";
import { openWorkflow } from "../frame/route";
import { closeOverlay } from "../overlays/overlay";
import { TroubleNotice } from "./marks";
import { openShare } from "./ShareDialog";
import { wordsFor } from "./trouble";

interface Props {
  store: string;
  discovery: Discovery;
  rejoin: () => unknown;
}

/** What a look at a remote found, each with the next step. */
export function Discovered({ store, discovery, rejoin }: Props) {
  const { workflows, unshared, erased, trouble } = discovery;
  const here = useStores().data?.find(({ folder }) => folder === store)?.workflows ?? [];
  const nameOf = (id: string) => here.find((workflow) => workflow.id === id)?.name;
  const root = useRef<HTMLDivElement>(null);
  useEffect(() => {
    root.current?.scrollIntoView({ block: "nearest" });
  }, []);

  const open = (id: string) => () => {
    closeOverlay();
    openWorkflow({ store, id });
  };
  const row = (synced: Synced) => {
    const { workflow_id: id, is_new, trouble } = synced;
    const name = nameOf(id);
    const why = trouble && wordsFor(trouble).why;
    if (name === undefined)
      return <Row key={id} kind="failed" name={id} told={t("find.notBroughtIn", { why })} />;
    const kind = trouble ? "failed" : is_new ? "joined" : "known";
    const told = kind === "failed" ? t("sync.failedBecause", { why }) : t(`find.${kind}`);
    return <Row key={id} {...{ kind, name, told }} action={[t("find.open"), open(id)]} />;
  };
  const isEmpty = workflows.length + unshared.length + erased.length === 0;

  return (
    <div ref={root} role="status">
      {trouble && (
        <TroubleNotice trouble={trouble}>
          <p>{t(trouble.kind === "sign_in" ? "trouble.sign_in.fix" : "find.checkRemote")}</p>
        </TroubleNotice>
      )}
      {isEmpty && !trouble && <p className="found-nothing">{t("find.nothing")}</p>}
      {!isEmpty && (
        <ul className="found">
          {workflows.toSorted((a, b) => Number(b.is_new) - Number(a.is_new)).map(row)}
          {unshared.map((id) => (
            <Row
              key={id}
              kind="unshared"
              name={nameOf(id) ?? id}
              told={t("find.unshared")}
              action={[t("command.shareAgain"), () => openShare({ store, id })]}
            />
          ))}
          {erased.length > 0 && (
            <Row
              kind="erased"
              name={erased.join(", ")}
              told={t("find.erased", { count: erased.length })}
              action={[t("find.rejoin"), rejoin]}
            />
          )}
        </ul>
      )}
    </div>
  );
}

interface RowProps {
  kind: string;
  name: string;
  told: string;
  action?: [label: string, run: () => unknown];
}

function Row({ kind, name, told, action }: RowProps) {
  return (
    <li data-found={kind}>
      <div className="fill">
        <h3 className="one-line" data-tip={name}>
          {name}
        </h3>
        <p className="field-hint">{told}</p>
      </div>
      {action && <Button onClick={action[1]}>{action[0]}</Button>}
    </li>
  );
}
