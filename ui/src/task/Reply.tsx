import { t } from "i18next";
import type { KeyboardEvent, ReactNode } from "react";
import { backend, type ReplyKind, type Status, type TaskPanel, type WorkflowRef } from "../backend";
import { command } from "../commands/catalogue";
import { chordOf } from "../commands/keys";
import { Button } from "../components/Button";
import { GrowingText } from "../components/GrowingText";
import { Keys } from "../components/Keys";
import { Problem } from "../components/notices";
import { commentsKey, inFileOrder, isWritten, lineDrafts } from "../evidence/comments";
import { explain } from "../i18n/explain";
import { save } from "../state/changes";
import { draftsUnder, keyOf, textDrafts, useDraft, useDraftsUnder } from "../state/drafts";
import "./reply.css";

interface Props {
  workflow: WorkflowRef;
  task: string;
  status: Status;
  hasQuestion: boolean;
  /** It stands under the task's diff, from where a completed task can be reopened too. */
  isUnderDiff?: boolean;
  /** That diff has lines to comment on. */
  hasLines?: boolean;
  onSent?: () => void;
  /** What is being replied to. */
  children?: ReactNode;
}

export const replyKey = (workflow: WorkflowRef, task: string) => keyOf(workflow, task, "reply");

/** With whatever has been typed, from the buttons and from the palette alike. */
async function sendReply(
  workflow: WorkflowRef,
  task: string,
  decision: ReplyKind,
  onSent?: () => void,
) {
  const key = replyKey(workflow, task);
  const { text = "", isSaving } = textDrafts.get(key) ?? {};
  if (isSaving) return;
  textDrafts.set(key, { text, isSaving: true });
  const [{ store, id }, prefix] = [workflow, commentsKey(workflow, task)];
  const takesComments = decision !== "answer" && decision !== "release";
  const comments = takesComments ? draftsUnder(lineDrafts.snapshot(), prefix) : [];
  try {
    await save(
      store,
      backend.decide(store, id, task, decision, text, comments.filter(isWritten).sort(inFileOrder)),
    );
    textDrafts.set(key, undefined);
    if (takesComments) lineDrafts.forgetAllUnder(prefix);
    onSent?.();
  } catch (error) {
    textDrafts.set(key, { text, error: explain(error) });
  }
}

/** For the `Reply` that is inside `root`. */
export function replyCommands(
  workflow: WorkflowRef,
  { id, status }: TaskPanel,
  root: HTMLElement | null,
  onSent?: () => void,
) {
  const field = root?.querySelector<HTMLElement>(".reply textarea");
  const writing = status === "review" ? "sendBack" : status === "completed" ? "reopen" : "answer";
  return [
    field && command(writing, () => field.focus()),
    status === "review" && command("approve", () => sendReply(workflow, id, "approve", onSent)),
  ];
}

/** It stays while the task moves on if it holds text, so that nothing typed is lost. */
export function Reply(props: Props) {
  const { workflow, task, status, hasQuestion, isUnderDiff, hasLines, onSent, children } = props;
  const key = replyKey(workflow, task);
  const draft = useDraft(textDrafts, key);
  const text = draft?.text ?? "";
  const unsent = useDraftsUnder(lineDrafts, commentsKey(workflow, task)).filter(isWritten);
  const [isReview, isDone] = [status === "review", status === "completed"];
  const comments = isReview || isDone ? unsent.length : 0;
  if (!isReview && status !== "blocked" && text === "" && !comments && !isUnderDiff) return null;

  const written = isReview ? "send_back" : isDone ? "reopen" : "answer";
  const about = comments ? "comments" : hasLines ? "lines" : written;
  const hint = t(`reply.${about === "answer" && !hasQuestion ? "hold" : about}Hint`);
  const isBlank = text.trim() === "" && comments === 0;
  const send = (decision: ReplyKind) => sendReply(workflow, task, decision, onSent);
  const onKey = (event: KeyboardEvent<HTMLElement>) => {
    const chord = chordOf(event);
    if (chord === "mod+enter" && !isBlank) void send(written);
    if (chord !== "escape") return;
    if (isUnderDiff) document.querySelector<HTMLElement>(".diff-scroller")?.focus();
    else if (text.trim() === "") event.currentTarget.blur();
  };
  const action = (decision: ReplyKind, isLikely: boolean, isPossible = isLikely) => (
    <Button
      look={isLikely ? "accent" : undefined}
      disabled={!isPossible}
      aria-busy={draft?.isSaving}
      onClick={() => send(decision)}
    >
      {decision === written && comments > 0
        ? t("reply.withComments", { action: t(`reply.${decision}`), number: comments })
        : t(`reply.${decision}`)}
    </Button>
  );

  return (
    <div className="reply">
      {children}
      <GrowingText
        value={text}
        readOnly={draft?.isSaving}
        aria-label={hint}
        placeholder={hint}
        onChange={({ target }) =>
          textDrafts.set(key, target.value ? { text: target.value } : undefined)
        }
        onKeyDown={onKey}
      />
      {draft?.error && <Problem text={draft.error} />}
      <div className="actions">
        {!isBlank && <Keys chord="mod+enter" />}
        {written === "answer" && !hasQuestion && isBlank
          ? action("release", true)
          : action(written, !isBlank, isDone || !isBlank)}
        {isReview && action("approve", isBlank, true)}
      </div>
    </div>
  );
}
