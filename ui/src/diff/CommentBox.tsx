import { t } from "i18next";
import { Trash2 } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef } from "react";
import { chordOf } from "../commands/keys";
import { afterPress } from "../components/afterPress";
import { IconButton } from "../components/buttons";
import { focusAtEnd, GrowingText } from "../components/GrowingText";
import { isWritten, lineDrafts } from "../evidence/comments";
import { offerBack } from "../overlays/toast";
import { useDraft } from "../state/drafts";
import { Signal, useSignal } from "../state/signal";

/** The comment that is to get the focus, once it is drawn. */
export const commentToEdit = new Signal<string | null>(null);

/** Every key is kept as it is typed, so there is nothing to save. */
export function CommentBox({ draftKey }: { draftKey: string }) {
  const comment = useDraft(lineDrafts, draftKey);
  const field = useRef<HTMLTextAreaElement>(null);
  const isAskedFor = useSignal(commentToEdit) === draftKey;
  useEffect(() => {
    if (!isAskedFor) return;
    focusAtEnd(field.current);
    commentToEdit.set(null);
  }, [isAskedFor]);
  if (!comment) return null;

  const leave = () => field.current?.closest<HTMLElement>(".diff-scroller")?.focus();
  const onKey = (event: KeyboardEvent) => {
    if (!["escape", "mod+enter"].includes(chordOf(event))) return;
    event.preventDefault();
    leave();
  };
  const dropIfBlank = () => {
    const now = lineDrafts.get(draftKey);
    if (now && !isWritten(now) && document.activeElement !== field.current)
      lineDrafts.set(draftKey, undefined);
  };
  const remove = () => {
    leave();
    lineDrafts.set(draftKey, undefined);
    if (isWritten(comment)) offerBack(() => lineDrafts.set(draftKey, comment));
  };
  const label = t(comment.removed ? "diff.commentOnRemoved" : "diff.commentOn", {
    line: comment.line,
  });
  return (
    <div className="comment-box">
      <GrowingText
        ref={field}
        className="fill"
        value={comment.text}
        aria-label={label}
        placeholder={label}
        onChange={({ target }) => lineDrafts.set(draftKey, { ...comment, text: target.value })}
        onKeyDown={onKey}
        onBlur={() => afterPress(dropIfBlank)}
      />
      <span className="count">{t("diff.unsent")}</span>
      <IconButton icon={Trash2} label={t("diff.removeComment")} onClick={remove} />
    </div>
  );
}
