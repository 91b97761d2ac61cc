import { t } from "i18next";
import { ArrowDown } from "lucide-react";
import { useLayoutEffect, useRef, useState } from "react";
import type { RunTask, TranscriptEntry, WorkflowRef } from "../backend";
import { Button, TextButton } from "../components/Button";
import { Failed, Loading } from "../components/Placeholder";
import { explain } from "../i18n/explain";
import { Entry } from "./Entry";
import { useTranscript } from "./queries";
import "./transcript.css";

const SHOWN_PER_STEP = 300;
const NEAR_END = 24;

export function Transcript({ workflow, task }: { workflow: WorkflowRef; task: RunTask }) {
  const { data, error, refetch } = useTranscript(workflow, task);
  if (error)
    return <Failed title={t("transcript.failed")} message={explain(error)} retry={refetch} />;
  return data ? <Entries entries={data.entries} /> : <Loading />;
}

/** Keeps the end in view, but only while the person is there. */
function useEnd() {
  const scroller = useRef<HTMLElement>(null);
  const [isAtEnd, setIsAtEnd] = useState(true);
  const follows = useRef(true);
  const last = useRef({ top: 0, height: 0 });
  const toEnd = () => scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  useLayoutEffect(() => {
    const box = scroller.current;
    if (!box) return;
    const sizes = new ResizeObserver(() => {
      if (follows.current) box.scrollTop = box.scrollHeight;
      last.current = { top: box.scrollTop, height: box.clientHeight };
    });
    for (const part of [box, ...box.children]) sizes.observe(part);
    return () => sizes.disconnect();
  }, []);
  const onScroll = () => {
    if (!scroller.current) return;
    const { scrollTop, scrollHeight, clientHeight } = scroller.current;
    // More may have come meanwhile, so only a move up leaves the end. A new height moves it too.
    const wentUp = scrollTop < last.current.top && clientHeight === last.current.height;
    if (scrollHeight - scrollTop - clientHeight < NEAR_END) follows.current = true;
    else if (wentUp) follows.current = false;
    last.current = { top: scrollTop, height: clientHeight };
    setIsAtEnd(follows.current);
  };
  /** What the person unfolds stays where it is. */
  const stay = () => {
    follows.current = false;
    requestAnimationFrame(onScroll);
  };
  return { scroller, isAtEnd, toEnd, onScroll, stay };
}

function Entries({ entries }: { entries: TranscriptEntry[] }) {
  const [first, setFirst] = useState(Math.max(0, entries.length - SHOWN_PER_STEP));
  const { scroller, isAtEnd, toEnd, onScroll, stay } = useEnd();
  return (
    <div className="transcript">
      <section
        ref={scroller}
        aria-label={t("transcript.title")}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keys scroll it.
        tabIndex={0}
        onScroll={onScroll}
        onClickCapture={({ target }) =>
          target instanceof Element && target.closest("summary") && stay()
        }
      >
        <div>
          {first > 0 && (
            <TextButton onClick={() => setFirst(Math.max(0, first - SHOWN_PER_STEP))}>
              {t("transcript.earlier", { hidden: first })}
            </TextButton>
          )}
          {entries.length === 0 && <p className="muted">{t("transcript.empty")}</p>}
          {entries.slice(first).map((entry, at) => (
            <Entry key={first + at} entry={entry} />
          ))}
        </div>
      </section>
      {!isAtEnd && (
        <Button look="transcript-end" onClick={toEnd}>
          <ArrowDown size={14} />
          {t("transcript.toEnd")}
        </Button>
      )}
    </div>
  );
}
