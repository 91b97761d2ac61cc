import type { UseQueryResult } from "@tanstack/react-query";
import { t } from "i18next";
import { Check, CircleCheck, CornerDownRight, TriangleAlert, X } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import type { Review, SuggestedDependency } from "../backend";
import { ShowMore, TextButton } from "../components/Button";
import { IconButton } from "../components/buttons";
import { Failed, Loading } from "../components/Placeholder";
import { explain } from "../i18n/explain";
import { formatRoughMinutes } from "../i18n/time";
import type { Plan } from "../workflow/plan";
import { accept, bringBack, dismiss } from "./actions";
import { limitOf, problemOf, reasonOf } from "./wording";
import "./review.css";

const SHOWN_AT_FIRST = 20;

interface Props {
  plan: Plan;
  query: UseQueryResult<Review>;
  /** The one whose edge is selected in the graph. */
  picked: SuggestedDependency | undefined;
  show: (link: SuggestedDependency) => void;
  openTask: (task: string) => void;
  close: () => void;
}

export function ReviewPanel({ query: { data, error, refetch }, close, ...props }: Props) {
  return (
    <aside className="review" aria-label={t("review.title")}>
      <header>
        <h2 className="fill">{t("review.title")}</h2>
        <IconButton icon={X} label={t("review.close")} onClick={close} />
      </header>
      {data ? (
        <Findings review={data} {...props} />
      ) : error ? (
        <Failed title={t("review.failed")} message={explain(error)} retry={refetch} />
      ) : (
        <Loading />
      )}
    </aside>
  );
}

function Findings({ review, ...props }: Omit<Props, "query" | "close"> & { review: Review }) {
  const { plan, picked, show, openTask } = props;
  const { forecast, problems, suggested_dependencies: links, suggested_groups: groups } = review;
  const names = new Map(plan.board.cards.map(({ id, name }) => [id, name]));
  const nameOf = (task: string) => names.get(task) ?? task;

  const body = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (picked) body.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }, [picked]);
  /** The row goes, so the focus moves on to the one that takes its place. */
  const settle = async (work: Promise<unknown>) => {
    const rows = () => [...(body.current?.querySelectorAll<HTMLElement>(".finding") ?? [])];
    const at = rows().findIndex((row) => row.contains(document.activeElement));
    await work;
    if (at < 0 || document.activeElement !== document.body) return;
    ((rows()[at] ?? rows().at(-1))?.querySelector("button") ?? body.current)?.focus();
  };

  return (
    <div ref={body} className="review-body" tabIndex={-1}>
      <div className="review-summary">
        <p className="review-time">
          {t("forecast.with", {
            time: formatRoughMinutes(forecast.minutes),
            count: forecast.agents,
          })}
        </p>
        <p>{limitOf(forecast)}</p>
        <p>{t(`review.granularity.${review.suggested_granularity}`)}</p>
      </div>
      {links.length + groups.length + problems.length === 0 && (
        <p className="review-clear">
          <CircleCheck size={14} />
          {t("review.clear")}
        </p>
      )}
      <Part title={t("review.links")} items={links} acceptAll={() => accept(plan, links)}>
        {(link) => (
          <li
            key={`${link.depends_on}>${link.task}`}
            className="finding"
            aria-current={link === picked || undefined}
          >
            <button
              type="button"
              className="finding-text"
              title={[link.depends_on, link.task]
                .map((task) => `${task} ${nameOf(task)}`)
                .join("\n")}
              onClick={() => show(link)}
            >
              <span className="one-line">{nameOf(link.depends_on)}</span>
              <span className="finding-then">
                <CornerDownRight size={14} role="img" aria-label={t("review.before")} />
                <span className="one-line">{nameOf(link.task)}</span>
              </span>
              <span className="finding-why finding-reason">{reasonOf(link.reason)}</span>
            </button>
            <IconButton
              icon={Check}
              label={t("review.accept")}
              onClick={() => settle(accept(plan, [link]))}
            />
            <IconButton
              icon={X}
              label={t("review.dismiss")}
              onClick={() => settle(dismiss(plan, link))}
            />
          </li>
        )}
      </Part>
      {review.dismissed > 0 && (
        <p className="review-note">
          {t("review.dismissed", { count: review.dismissed })}{" "}
          <TextButton onClick={() => bringBack(plan)}>{t("review.bringBack")}</TextButton>
        </p>
      )}
      <Part title={t("review.problems")} items={problems}>
        {(problem) => (
          <li key={JSON.stringify(problem)} className="finding" data-problem={problem.kind}>
            <button type="button" className="finding-text" onClick={() => openTask(problem.task)}>
              <span className="finding-then">
                <TriangleAlert size={14} />
                <span className="one-line">{nameOf(problem.task)}</span>
              </span>
              <span className="finding-why">{problemOf(problem, nameOf)}</span>
            </button>
          </li>
        )}
      </Part>
      <Part title={t("review.groups")} items={groups} acceptAll={() => accept(plan, [], groups)}>
        {(group) => (
          <li key={group.name} className="finding" data-group-basis={group.basis}>
            <div className="finding-text">
              <span className="one-line">{group.name}</span>
              {group.tasks.map((task) => (
                <span key={task} className="finding-why one-line">
                  {nameOf(task)}
                </span>
              ))}
            </div>
            <IconButton
              icon={Check}
              label={t("review.makeGroup", { name: group.name })}
              onClick={() => settle(accept(plan, [], [group]))}
            />
          </li>
        )}
      </Part>
      {review.capped.length > 0 && <p className="review-note">{t("review.capped")}</p>}
    </div>
  );
}

interface PartProps<T> {
  title: string;
  items: T[];
  acceptAll?: () => unknown;
  children: (item: T) => ReactNode;
}

function Part<T>({ title, items, acceptAll, children }: PartProps<T>) {
  const [shown, setShown] = useState(SHOWN_AT_FIRST);
  if (items.length === 0) return null;
  return (
    <section className="review-part">
      <header>
        <h3>{title}</h3>
        <span className="count fill">{items.length}</span>
        {acceptAll && items.length > 1 && (
          <TextButton onClick={acceptAll}>{t("review.acceptAll")}</TextButton>
        )}
      </header>
      <ul>{items.slice(0, shown).map(children)}</ul>
      <ShowMore hidden={items.length - shown} show={() => setShown(items.length)} />
    </section>
  );
}
