import { useEffect, useMemo, useState } from "react";
import type { ChangeData, HunkTokens, TokenNode } from "react-diff-view";
import { newLineOf, oldLineOf } from "./patch";

/** A block that is only scrolled past is not coloured. */
const RESTING_MS = 30;

const coloured = new WeakMap<ChangeData, TokenNode[] | undefined>();

const isColoured = (lines: ChangeData[]) => lines.every((line) => coloured.has(line));

function tokensOf(lines: ChangeData[]): HunkTokens {
  const tokens: HunkTokens = { old: [], new: [] };
  for (const line of lines) {
    const [own, old, now] = [coloured.get(line), oldLineOf(line), newLineOf(line)];
    if (own && old) tokens.old[old - 1] = own;
    if (own && now) tokens.new[now - 1] = own;
  }
  return tokens;
}

/** Null at first: lines are drawn plain, and coloured once they have been seen. */
export function useTokens(path: string, lines: ChangeData[], passage: ChangeData[]) {
  const [awaited, setAwaited] = useState<ChangeData[]>();
  const isReady = awaited === lines || isColoured(lines);
  useEffect(() => {
    if (isReady) return;
    const timer = setTimeout(async () => {
      const { colour } = await import("./colour");
      if (!isColoured(lines)) {
        const tokens = colour(path, passage);
        for (const [at, line] of passage.entries()) coloured.set(line, tokens[at]);
      }
      setAwaited(lines);
    }, RESTING_MS);
    return () => clearTimeout(timer);
  }, [isReady, path, lines, passage]);
  return useMemo(() => (isReady ? tokensOf(lines) : null), [isReady, lines]);
}
