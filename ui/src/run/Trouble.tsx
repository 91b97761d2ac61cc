import { TriangleAlert } from "lucide-react";
import { failureOf } from "../backend";
import { showEnd } from "../checks/CheckRuns";
import { CopyButton } from "../components/CopyButton";
import { visible } from "../evidence/visible";
import { explain } from "../i18n/explain";
import { type Wording, wordProblem } from "./wording";
import "./parts.css";

export function wordError(error: unknown): Wording {
  const problem = failureOf(error)?.run_problem;
  return problem ? wordProblem(problem) : { text: explain(error) };
}

export function CommandLine({ command }: { command: string }) {
  return (
    <div className="command-line">
      <code>{visible(command)}</code>
      <CopyButton text={command} />
    </div>
  );
}

export function Output({ text, isFromStart }: { text: string; isFromStart?: boolean }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and holds nothing to focus.
    <pre ref={isFromStart ? undefined : showEnd} className="output" tabIndex={0}>
      {text.trimEnd()}
    </pre>
  );
}

/** What is wrong, with its remedy or a program's own words. */
export function Trouble({ text, command, output, role }: Wording & { role?: "alert" }) {
  return (
    <div className="run-trouble" role={role}>
      <TriangleAlert size={14} />
      <div>
        <p>{text}</p>
        {command && <CommandLine command={command} />}
        {output?.trim() && <Output text={output} />}
      </div>
    </div>
  );
}
