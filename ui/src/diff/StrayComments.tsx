import { t } from "i18next";
import { useMemo } from "react";
import { CommentPlace } from "../evidence/CommentPlace";
import { inFileOrder, lineDrafts, placeOf } from "../evidence/comments";
import { useDraftsUnder } from "../state/drafts";
import { type Block, blankComment } from "./blocks";
import { CommentBox } from "./CommentBox";

/** The places that have a comment. It stays the same while one is typed. */
export function usePlaces(prefix: string): ReadonlySet<string> {
  const places = useDraftsUnder(lineDrafts, prefix).map(placeOf).join("\n");
  return useMemo(() => new Set(places ? places.split("\n") : []), [places]);
}

/** Comments whose lines are folded away, or have changed since. They would be sent too. */
export function StrayComments({ blocks, prefix }: { blocks: Block[]; prefix: string }) {
  const places = usePlaces(prefix);
  const strays = useMemo(() => {
    const lost = new Set(places);
    for (const block of lost.size > 0 ? blocks : [])
      for (const line of block.kind === "lines" ? block.lines : [])
        lost.delete(placeOf(blankComment(block.file, line)));
    return [...lost].flatMap((place) => lineDrafts.get(prefix + place) ?? []).sort(inFileOrder);
  }, [blocks, places, prefix]);
  if (strays.length === 0) return null;
  return (
    <section className="stray-comments">
      <h2>{t("diff.strays")}</h2>
      {strays.map((comment) => (
        <div key={placeOf(comment)}>
          <CommentPlace comment={comment} />
          <CommentBox draftKey={prefix + placeOf(comment)} />
        </div>
      ))}
    </section>
  );
}
