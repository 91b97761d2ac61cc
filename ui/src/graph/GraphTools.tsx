import { t } from "i18next";
import { LoaderCircle, RefreshCwOff, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Command } from "../commands/catalogue";
import { Button } from "../components/Button";
import { CommandButton, IconButton, MenuButton } from "../components/buttons";
import { explainCycle } from "../i18n/explain";
import type { RefusedCycle } from "../task/link";
import type { Plan } from "../workflow/plan";
import { Toolbar } from "../workflow/Toolbar";
import type { Focus } from "./Canvas";

const DEPTHS = [1, 2, 3, null];

type Tool =
  "focus" | "critical" | "hideDone" | "fold" | "unfold" | "save" | "zoomIn" | "zoomOut" | "fit";

interface Props {
  plan: Plan;
  tools: Record<Tool, Command>;
  hasGroups: boolean;
  hasImplied: boolean;
  hasInferred: boolean;
  hasSuggested: boolean;
  review: Command | null;
  /** Stands beside the graph. */
  aside: ReactNode;
  isSettled: boolean;
  focus: Focus | null;
  refocus: (focus: Focus | null) => void;
  cycle: RefusedCycle | null;
  dismissCycle: () => void;
  children: ReactNode;
}

/** The buttons and notices around the graph. */
export function GraphTools({
  plan,
  tools,
  hasGroups,
  hasImplied,
  hasInferred,
  hasSuggested,
  review,
  aside,
  isSettled,
  focus,
  refocus,
  cycle,
  dismissCycle,
  children,
}: Props) {
  return (
    <div className="graph-frame">
      <Toolbar>
        {review && (
          <CommandButton command={{ ...review, label: t("review.button") }} look="quiet" />
        )}
        <CommandButton command={{ ...tools.focus, label: t("graph.focus") }} look="compact" />
        <CommandButton command={tools.critical} look="compact" />
        <CommandButton command={tools.hideDone} look="compact" />
        <MenuButton
          label={t("graph.menu")}
          sections={() => [hasGroups ? [tools.unfold, tools.fold] : [], [tools.save]]}
        />
      </Toolbar>
      <div className="graph-stage">
        {children}
        <div className="graph-notices">
          {cycle && (
            <div className="graph-notice graph-cycle floating" role="alert">
              <RefreshCwOff size={14} />
              <span>{explainCycle(cycle.tasks)}</span>
              <IconButton icon={X} label={t("app.dismiss")} onClick={dismissCycle} />
            </div>
          )}
          {focus && (
            <div className="graph-notice floating">
              <span className="one-line">
                {t("graph.around", { name: plan.card(focus.task)?.name })}
              </span>
              <span className="count">{t("graph.depth")}</span>
              {DEPTHS.map((depth) => (
                <Button
                  key={depth}
                  look="quiet"
                  aria-pressed={depth === focus.depth}
                  onClick={() => refocus({ ...focus, depth })}
                >
                  {depth ?? t("app.all")}
                </Button>
              ))}
              <IconButton icon={X} label={t("graph.leaveFocus")} onClick={() => refocus(null)} />
            </div>
          )}
          {!isSettled && (
            <div className="graph-notice graph-busy floating" role="status">
              <LoaderCircle size={14} />
              {t("graph.layingOut")}
            </div>
          )}
        </div>
        <div className="graph-zoom floating">
          <CommandButton command={tools.zoomOut} />
          <CommandButton command={tools.zoomIn} />
          <CommandButton command={tools.fit} />
          {hasImplied && !cycle && <span className="graph-legend">{t("graph.implied")}</span>}
          {hasInferred && (
            <span className="graph-legend inferred" title={t("inferred.why")}>
              {t("inferred.label")}
            </span>
          )}
          {hasSuggested && <span className="graph-legend suggested">{t("review.suggested")}</span>}
        </div>
      </div>
      {aside}
    </div>
  );
}
