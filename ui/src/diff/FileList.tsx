import { t } from "i18next";
import { MessageSquare } from "lucide-react";
import { type KeyboardEvent, memo } from "react";
import type { FileDiff } from "../backend";
import { headingOf } from "../commands/keys";
import { KindLetter } from "../evidence/badges";
import { isWritten, lineDrafts } from "../evidence/comments";
import { FileLine, splitPath } from "../evidence/FileLine";
import { visible } from "../evidence/visible";
import { pick } from "../overlays/picker";
import { useDraftsUnder } from "../state/drafts";

type GoTo = (path: string) => void;

export function pickFile(files: FileDiff[], goTo: GoTo) {
  pick(t("diff.findFile"), () =>
    files.map(({ path, kind }) => ({
      id: path,
      label: visible(path),
      icon: <KindLetter kind={kind} />,
      run: () => goTo(path),
    })),
  );
}

/** A folder's own files stay together, before those of the folders in it. */
export function byFolder(files: FileDiff[]): FileDiff[] {
  const keyed = files.map((file) => ({ file, key: file.path.replace(/[^/]*$/, "\0$&") }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ file }) => file);
}

/** The list is one stop for Tab, and the arrows move along it. */
function moveAlong(event: KeyboardEvent<HTMLElement>) {
  const [heading, row] = [headingOf(event), event.currentTarget.parentElement];
  if (heading !== "up" && heading !== "down") return;
  event.preventDefault();
  const next = heading === "up" ? row?.previousElementSibling : row?.nextElementSibling;
  next?.querySelector("button")?.focus();
}

const reveal = (row: HTMLElement | null) => row?.scrollIntoView({ block: "nearest" });

interface RowProps {
  file: FileDiff;
  /** Of the first file in each. */
  folder: string | false;
  isCurrent: boolean;
  comments: number;
  goTo: GoTo;
}

const Row = memo(function Row({ file, folder, isCurrent, comments, goTo }: RowProps) {
  return (
    <li ref={isCurrent ? reveal : undefined}>
      {folder && (
        <p className="one-line" data-tip={folder}>
          <bdi dir="ltr">{folder.slice(0, -1)}</bdi>
        </p>
      )}
      <button
        type="button"
        className="file-line"
        tabIndex={isCurrent ? 0 : -1}
        aria-current={isCurrent || undefined}
        onClick={() => goTo(file.path)}
        onKeyDown={moveAlong}
      >
        <FileLine file={file} />
        {comments > 0 && (
          <span className="file-comments" title={t("diff.comments", { count: comments })}>
            <MessageSquare size={12} />
            {comments}
          </span>
        )}
      </button>
    </li>
  );
});

interface Props {
  files: FileDiff[];
  current: FileDiff | undefined;
  prefix: string;
  goTo: GoTo;
}

export function FileList({ files, current, prefix, goTo }: Props) {
  const comments = useDraftsUnder(lineDrafts, prefix).filter(isWritten);
  const folders = files.map(({ path }) => splitPath(path).folder);
  return (
    <nav className="file-list" aria-label={t("field.files")}>
      <ul>
        {files.map((file, at) => (
          <Row
            key={file.path}
            file={file}
            folder={folders[at] !== folders[at - 1] && (folders[at] ?? false)}
            isCurrent={file === current}
            comments={comments.filter(({ path }) => path === file.path).length}
            goTo={goTo}
          />
        ))}
      </ul>
    </nav>
  );
}
