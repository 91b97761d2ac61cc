import { useMutation } from "@tanstack/react-query";
import { type KeyboardEvent, useState } from "react";
import { useTranslation } from "react-i18next";
import { backend, type Decision, type TaskPanel, type WorkflowRef } from "../backend";
import { RichText } from "./sections";
import "./reply.css";

/** It stays mounted while the task moves on, so that nothing typed is lost. */
export function Reply({ workflow, task }: { workflow: WorkflowRef; task: TaskPanel }) {
  const { t } = useTranslation();
  const [text, setText] = useState("");
  const send = useMutation({
    mutationFn: (decision: Decision) =>
      backend.decide(workflow.store, workflow.id, task.id, decision, text),
    onSuccess: () => setText(""),
  });
  if (task.column !== "you" && text === "") return null;

  const isReview = task.status === "review";
  const written = isReview ? "send_back" : "answer";
  const isBlank = text.trim() === "";
  const onKey = (event: KeyboardEvent) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !isBlank) send.mutate(written);
    // Escape would close the panel, and an input method uses it too.
    if (event.key === "Escape" && !isBlank) event.stopPropagation();
  };
  const action = (decision: Decision, isOffered: boolean) => (
    <button
      type="button"
      className={isOffered ? "button accent" : "button"}
      disabled={!isOffered || send.isPending}
      onClick={() => send.mutate(decision)}
    >
      {t(`reply.${decision}`)}
    </button>
  );
  return (
    <section className="reply">
      <h3>{t(isReview ? "reply.reviewTitle" : "reply.questionTitle")}</h3>
      {!isReview && task.question && <RichText text={task.question} />}
      <textarea
        rows={2}
        value={text}
        aria-label={t(`reply.${written}Hint`)}
        placeholder={t(`reply.${written}Hint`)}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={onKey}
      />
      {send.error && <p role="alert">{send.error.message}</p>}
      <footer>
        {action(written, !isBlank)}
        {isReview && action("approve", isBlank)}
      </footer>
    </section>
  );
}
