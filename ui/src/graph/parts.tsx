// How each kind of node and edge is drawn.
import { EdgeLabelRenderer, type EdgeProps, Handle, type NodeProps, Position } from "@xyflow/react";
import { t } from "i18next";
import { Check, ChevronDown, ChevronRight, X } from "lucide-react";
import { createContext, memo, useContext } from "react";
import { COLUMNS } from "../board/layout";
import { Fraction, PriorityIcon, StateIcon, stateOf } from "../components/icons";
import { CardFlags, CardTrust } from "../evidence/badges";
import { ConflictMark } from "../sharing/marks";
import type { BoxNode, FoldedNode, LinkEdge, TaskNode } from "./elements";
import "./parts.css";

/** From afar, text cannot be read and is not drawn. */
export const IsFar = createContext(false);

/** Each reading of the plan makes new objects, and most say what they said before. */
const isUnchanged = (before: { data?: unknown }, after: { data?: unknown }) =>
  before.data === after.data || JSON.stringify(before.data) === JSON.stringify(after.data);

const marksOf = ({
  tone,
  isCritical,
  isCursor,
}: FoldedNode["data"] | TaskNode["data"] | NonNullable<LinkEdge["data"]>) => ({
  "data-tone": tone,
  "data-critical": isCritical || undefined,
  "data-cursor": isCursor || undefined,
});

function Handles({ isConnectable }: { isConnectable: boolean }) {
  return (
    <>
      <Handle
        type="target"
        position={Position.Left}
        isConnectable={isConnectable}
        aria-hidden="true"
      />
      <Handle
        type="source"
        position={Position.Right}
        isConnectable={isConnectable}
        aria-hidden="true"
      />
    </>
  );
}

const Task = memo(function Task({ data, isConnectable }: NodeProps<TaskNode>) {
  const { card, isNext, hasConflict } = data;
  const isFar = useContext(IsFar);
  const isDone = card.status === "completed";
  return (
    <div
      className="node"
      data-node={card.id}
      data-state={stateOf(card)}
      data-far={isFar || undefined}
      data-tip={card.name}
      {...marksOf(data)}
    >
      {!isFar && (
        <>
          <span className="node-line">
            <StateIcon state={stateOf(card)} labelled />
            <span className="one-line fill">{card.id}</span>
            {(isDone || card.status === "review") && <CardFlags card={card} />}
            {isDone && <CardTrust card={card} />}
            {isNext && <span className="chip next">{t("board.next")}</span>}
            {card.priority && card.column !== "done" && <PriorityIcon priority={card.priority} />}
          </span>
          <span className="node-name">
            {hasConflict && <ConflictMark />}
            {card.name}
          </span>
        </>
      )}
      <Handles isConnectable={isConnectable && !isFar} />
    </div>
  );
}, isUnchanged);

function Folded({ data }: NodeProps<FoldedNode>) {
  const { id, name, lane, cards } = data.bundle;
  const shares = COLUMNS.toReversed().map((column) => ({
    column,
    count: cards.filter((card) => card.column === column).length,
  }));
  const told = shares
    .filter(({ count }) => count > 0)
    .map(({ column, count }) => `${t(`column.${column}`)} ${count}`)
    .join(" · ");
  return (
    <div className="node folded" data-group={id} title={`${name}\n${told}`} {...marksOf(data)}>
      <span className="node-line">
        <ChevronRight size={14} />
        <span className="node-name one-line fill">{name}</span>
        <Fraction progress={lane.progress} />
      </span>
      <span className="node-shares" role="img" aria-label={told}>
        {shares.map(
          ({ column, count }) =>
            count > 0 && <span key={column} data-share={column} style={{ flexGrow: count }} />,
        )}
      </span>
      <Handles isConnectable={false} />
    </div>
  );
}

function Box({ data: { bundle } }: NodeProps<BoxNode>) {
  return (
    <div className="box">
      <span className="box-name" data-group={bundle.id} data-tip={bundle.name}>
        <ChevronDown size={14} className="muted" />
        <span className="one-line">{bundle.name}</span>
        <Fraction progress={bundle.lane.progress} />
      </span>
    </div>
  );
}

const Link = memo(function Link({ id, data }: EdgeProps<LinkEdge>) {
  if (!data) return null;
  const { d, head, middle } = data.path;
  const removal = t(data.isSuggested ? "review.dismiss" : "command.removeLink");
  return (
    <>
      {(data.isRemovable || data.isSuggested) && (
        <path className="link-reach" d={d} data-link={id} />
      )}
      <path
        className="link"
        d={d}
        data-dashed={data.isDashed || undefined}
        data-inferred={data.isInferred || undefined}
        data-suggested={data.isSuggested || undefined}
        {...marksOf(data)}
      />
      {data.isSuggested && <path className="link link-head" d={head} {...marksOf(data)} />}
      {data.isCursor && (
        <EdgeLabelRenderer>
          <span className="link-buttons nopan" style={{ left: middle.x, top: middle.y }}>
            {data.isSuggested && (
              <button
                type="button"
                className="link-accept"
                data-accept={id}
                title={t("review.accept")}
                aria-label={t("review.accept")}
              >
                <Check size={14} />
              </button>
            )}
            <button
              type="button"
              className="link-remove"
              data-unlink={id}
              title={removal}
              aria-label={removal}
            >
              <X size={14} />
            </button>
          </span>
        </EdgeLabelRenderer>
      )}
    </>
  );
}, isUnchanged);

export const NODE_TYPES = { task: Task, folded: Folded, box: Box };
export const EDGE_TYPES = { link: Link };
