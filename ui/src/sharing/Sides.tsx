// The two sides of one conflict, and the buttons that settle it.

import { t } from "i18next";
import type { Difference } from "../backend";
import { Button } from "../components/Button";
import { isField } from "../i18n/explain";
import { shownValue } from "../i18n/history";
import { type ListedConflict, settlementsOf, wordingOf } from "./conflicts";
import { cutAtDifference } from "./difference";

/** A longer text is scrolled within its box, which the keys must then reach. */
const SHORT = { characters: 160, lines: 4 };

export const labelOf = (field: string) => (isField(field) ? t(`field.${field}`) : field);

export function Sides({ conflict }: { conflict: ListedConflict }) {
  const { kind, differences, isMine, person } = conflict;
  const loser = isMine ? t("conflict.mine") : t("conflict.theirs", { person });
  return (
    <div className="conflict">
      {differences.map((difference) => {
        const { field, kept } = difference;
        const isContest = wordingOf(conflict) === "field" || (kind !== "deleted" && kept !== "");
        return (
          <div key={field} className="conflict-sides">
            {isContest && <Side difference={difference} side="kept" whose={t("conflict.kept")} />}
            <Side difference={difference} side="lost" whose={loser} />
          </div>
        );
      })}
      <div className="actions">
        {settlementsOf(conflict).map(({ settlement, label, run }) => (
          <Button key={settlement} data-settle={settlement} onClick={run}>
            <span className="one-line">{label}</span>
          </Button>
        ))}
      </div>
    </div>
  );
}

interface SideProps {
  difference: Difference;
  side: "kept" | "lost";
  whose: string;
}

function Side({ difference, side, whose }: SideProps) {
  const { field } = difference;
  const [own, other] = [difference[side], difference[side === "kept" ? "lost" : "kept"]];
  const text = shownValue(difference, own);
  const [start, differing, end] = cutAtDifference(text, shownValue(difference, other));
  // Marking helps only where there is something alike to set it apart from.
  const isMarked = text === own && differing !== "" && (start + end).trim().length > 3;
  const isLong = text.length > SHORT.characters || text.split("\n").length > SHORT.lines;
  return (
    <figure className="conflict-side" data-side={side}>
      <figcaption>
        <strong className="one-line">{whose}</strong>
        <span>{labelOf(field)}</span>
      </figcaption>
      <p className={own ? undefined : "muted"} data-long={isLong} tabIndex={isLong ? 0 : undefined}>
        {start}
        {isMarked ? <mark>{differing}</mark> : differing}
        {end}
      </p>
    </figure>
  );
}
