import { t } from "i18next";
import type { KeyboardEvent, ReactNode } from "react";
import { backend, type Decision, type Status, type WorkflowRef } from "../backend";
import { chordOf } from "../commands/keys";
import { Button } from "../components/Button";
import { GrowingText } from "../components/GrowingText";
import { Keys } from "../components/Keys";
import { Problem } from "../components/notices";
import { explain } from "../i18n/explain";
import { save } from "../state/changes";
import { keyOf, textDrafts, useDraft } from "../state/drafts";
import "./reply.css";

interface Props {
  workflow: WorkflowRef;
  task: string;
  status: Status;
  hasQuestion: boolean;
  /** What is being replied to. */
  children: ReactNode;
}

export const replyKey = (workflow: WorkflowRef, task: string) => keyOf(workflow, task, "reply");

/** With whatever has been typed, from the buttons and from the palette alike. */
export async function sendReply(workflow: WorkflowRef, task: string, decision: Decision) {
  const key = replyKey(workflow, task);
  const { text = "", isSaving } = textDrafts.get(key) ?? {};
  if (isSaving) return;
  textDrafts.set(key, { text, isSaving: true });
  try {
    await save(workflow.store, backend.decide(workflow.store, workflow.id, task, decision, text));
    textDrafts.set(key, undefined);
  } catch (error) {
    textDrafts.set(key, { text, error: explain(error) });
  }
}

/** It stays while the task moves on if it holds text, so that nothing typed is lost. */
export function Reply({ workflow, task, status, hasQuestion, children }: Props) {
  const key = replyKey(workflow, task);
  const draft = useDraft(textDrafts, key);
  const text = draft?.text ?? "";
  const isReview = status === "review";
  if (!isReview && status !== "blocked" && text === "") return null;

  const written = isReview ? "send_back" : "answer";
  const hint = t(
    isReview ? "reply.send_backHint" : hasQuestion ? "reply.answerHint" : "reply.holdHint",
  );
  const isBlank = text.trim() === "";
  const send = (decision: Decision) => sendReply(workflow, task, decision);
  const onKey = (event: KeyboardEvent<HTMLElement>) => {
    const chord = chordOf(event);
    if (chord === "mod+enter" && !isBlank) void send(written);
    if (chord === "escape" && isBlank) event.currentTarget.blur();
  };
  const action = (decision: Decision, isLikely: boolean, isPossible = isLikely) => (
    <Button
      look={isLikely ? "accent" : undefined}
      disabled={!isPossible}
      aria-busy={draft?.isSaving}
      onClick={() => send(decision)}
    >
      {t(`reply.${decision}`)}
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
        {!isReview && !hasQuestion && isBlank ? action("release", true) : action(written, !isBlank)}
        {isReview && action("approve", isBlank, true)}
      </div>
    </div>
  );
}
