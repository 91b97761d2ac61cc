import type { ChangedFile } from "../backend";
import { Badge, KindLetter, LineCounts } from "./badges";
import { visible } from "./visible";

export function splitPath(path: string) {
  const cut = path.lastIndexOf("/") + 1;
  return { folder: visible(path.slice(0, cut)), name: visible(path.slice(cut)) };
}

/** The inside of a row in a list of changed files. */
export function FileLine({ file, hasFolder }: { file: ChangedFile; hasFolder?: boolean }) {
  const { folder, name } = splitPath(file.path);
  return (
    <>
      <KindLetter kind={file.kind} />
      <span className="one-line fill" data-tip={folder + name}>
        {name}
        {hasFolder && <span className="file-folder">{folder.slice(0, -1)}</span>}
      </span>
      {file.role && <Badge kind={`${file.role}_file`} />}
      <LineCounts {...file} />
    </>
  );
}
