import { useState } from "react";
import type { SuggestedDependency } from "../backend";
import { accept, dismiss } from "../review/actions";
import type { Plan } from "../workflow/plan";
import { edgeId, removableLink, type Scene } from "./scene";

/** The selected edge, which is a dependency that can be removed or a suggestion. */
export function usePickedEdge(plan: Plan, scene: Scene) {
  const [wanted, setWanted] = useState<{ id: string | null; link?: SuggestedDependency }>({
    id: null,
  });
  const edge =
    wanted.id && !plan.isArchived ? scene.edges.find(({ id }) => id === wanted.id) : undefined;
  const link = edge && removableLink(edge);
  // An edge to a folded group stands for several.
  const suggestions = edge?.links.length === 0 ? edge.suggestions : [];
  const suggestion = suggestions.find((one) => one === wanted.link) ?? suggestions[0];
  const pick = (id: string | null) => setWanted({ id });
  return {
    picked: link || suggestion ? wanted.id : null,
    suggestion,
    pick,
    /** Returns the nodes that stand for its ends. */
    pickSuggestion: (link: SuggestedDependency) => {
      const ends = [link.depends_on, link.task].flatMap((task) => scene.nodeOf.get(task) ?? []);
      setWanted({ id: edgeId(ends[0] ?? "", ends[1] ?? ""), link });
      return ends;
    },
    accept: () => {
      if (suggestion) void accept(plan, [suggestion]);
      pick(null);
    },
    remove: () => {
      if (link) void plan.attempt({ kind: "unlink", task: link.to, depends_on: link.from });
      if (suggestion) void dismiss(plan, suggestion);
      pick(null);
    },
  };
}
