// The project's context that a workflow uses and the team lacks, for the person to choose from.

import { t } from "i18next";
import { type KeyboardEventHandler, useState } from "react";
import type { ContextNames, Publication } from "../backend";
import { ShowMore } from "../components/Button";

const KINDS = ["standards", "tables", "files"] as const;
const NAMES_SHOWN = 8;

type Kind = (typeof KINDS)[number];

export function countOf(context: ContextNames): number {
  return KINDS.reduce((count, kind) => count + context[kind].length, 0);
}

export function useContextChoice(publication: Publication | undefined) {
  const [choices, setChoices] = useState(new Map<string, boolean>());
  const chosenOf = (kind: Kind) =>
    publication?.[kind].filter(
      (name) => choices.get(`${kind} ${name}`) ?? publication.is_context_proposed,
    ) ?? [];
  const agreed: ContextNames = {
    files: chosenOf("files"),
    tables: chosenOf("tables"),
    standards: chosenOf("standards"),
  };
  const choose = (kind: Kind, names: string[], isChosen: boolean) =>
    setChoices(new Map([...choices, ...names.map((it) => [`${kind} ${it}`, isChosen] as const)]));
  return { agreed, choose };
}

interface Props {
  publication: Publication;
  choice: ReturnType<typeof useContextChoice>;
  onKey: KeyboardEventHandler;
}

export function ContextChoice(props: Props) {
  if (countOf(props.publication) === 0) return null;
  return (
    <div className="share-context">
      <h3>{t("share.context")}</h3>
      {KINDS.map((kind) => (
        <OfKind key={kind} kind={kind} {...props} />
      ))}
    </div>
  );
}

function OfKind({ kind, publication, choice, onKey }: Props & { kind: Kind }) {
  const [showsAll, setShowsAll] = useState(false);
  const names = publication[kind];
  if (names.length === 0) return null;
  const chosen = new Set(choice.agreed[kind]);
  const shown = showsAll ? names : names.slice(0, NAMES_SHOWN);
  const hasAll = chosen.size === names.length;
  return (
    <fieldset data-kind={kind}>
      <legend>
        <label>
          <input
            type="checkbox"
            checked={hasAll}
            ref={(box) => {
              if (box) box.indeterminate = !hasAll && chosen.size > 0;
            }}
            onChange={() => choice.choose(kind, names, !hasAll)}
            onKeyDown={onKey}
          />
          {t(`share.${kind}`, { count: names.length })}
        </label>
      </legend>
      {shown.map((name) => (
        <label key={name} className="share-item">
          <input
            type="checkbox"
            value={name}
            checked={chosen.has(name)}
            onChange={() => choice.choose(kind, [name], !chosen.has(name))}
            onKeyDown={onKey}
          />
          {publication.replacing[kind].includes(name) ? t("share.replacing", { name }) : name}
        </label>
      ))}
      <ShowMore hidden={names.length - shown.length} show={() => setShowsAll(true)} />
    </fieldset>
  );
}
