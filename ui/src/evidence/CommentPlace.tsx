import { t } from "i18next";
import type { LineComment } from "../backend";
import { Path } from "../components/Path";
import { visible } from "./visible";
import "./evidence.css";

/** The line that a comment is about, for where the diff is not beside it. */
export function CommentPlace({
  comment: { path, line, removed, quote },
}: {
  comment: LineComment;
}) {
  return (
    <div className="comment-place">
      <p>
        <Path path={`${visible(path)}:${line}`} />
        {removed && <span className="count">{t("diff.removedLine")}</span>}
      </p>
      {quote.trim() && <code className="one-line">{visible(quote.trim())}</code>}
    </div>
  );
}
