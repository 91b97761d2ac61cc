// Syntax colours, and the words that differ within a changed line. Loaded once a diff is on screen.
import {
  type ChangeData,
  isDelete,
  isInsert,
  isNormal,
  pickRanges,
  type RangeTokenNode,
  type TokenNode,
  tokenize,
} from "react-diff-view";
import { cutAtDifference } from "../sharing/difference";
import { languageOf, refractor } from "./languages";
import { runsOf } from "./patch";

/** A longer line is generated, and could keep a grammar's patterns busy for seconds. */
const LONGEST_LINE = 1000;

// The diff component expects a tree's children, where refractor now returns its root.
const highlighter = {
  highlight: (text: string, language: string) => refractor.highlight(text, language).children,
};

/** Nothing where most of the line differs, since its own colour says that. */
function editIn(line: ChangeData, other: ChangeData | undefined): RangeTokenNode[] {
  if (!other || isNormal(line)) return [];
  const [start, middle, end] = cutAtDifference(line.content, other.content);
  if (middle === "" || 3 * (start + end).trim().length < middle.length) return [];
  return [
    { type: "edit", lineNumber: line.lineNumber, start: start.length, length: middle.length },
  ];
}

/** The tokens of each line, in the order of `passage`. */
export function colour(path: string, passage: ChangeData[]): (TokenNode[] | undefined)[] {
  // Numbered from 1, or all the lines before the passage would be tokenized as blanks.
  let [old, now] = [0, 0];
  const changes = passage.map((line): ChangeData => {
    const content = line.content.length > LONGEST_LINE ? "" : line.content;
    if (isNormal(line)) return { ...line, content, oldLineNumber: ++old, newLineNumber: ++now };
    return { ...line, content, lineNumber: isInsert(line) ? ++now : ++old };
  });
  const pairs = runsOf(changes).filter(({ before, after }) => before.length === after.length);
  const enhancers = [
    pickRanges(
      pairs.flatMap(({ before, after }) => before.flatMap((line, at) => editIn(line, after[at]))),
      pairs.flatMap(({ before, after }) => after.flatMap((line, at) => editIn(line, before[at]))),
    ),
  ];
  const hunks = [{ content: "", oldStart: 1, newStart: 1, oldLines: old, newLines: now, changes }];
  const language = languageOf(path);
  const tokens = tokenize(
    hunks,
    language ? { highlight: true, refractor: highlighter, language, enhancers } : { enhancers },
  );
  return changes.map((line) => {
    if (line.content === "") return undefined;
    if (isNormal(line)) return tokens.new[line.newLineNumber - 1];
    return tokens[isDelete(line) ? "old" : "new"][line.lineNumber - 1];
  });
}
