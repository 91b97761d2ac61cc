// One entry of a transcript.
import { t } from "i18next";
import {
  ChevronRight,
  FileText,
  Flag,
  Globe,
  Hand,
  type LucideIcon,
  Pencil,
  Search,
  Terminal,
  Wrench,
} from "lucide-react";
import { memo, useState } from "react";
import type { Act, ActKind, TranscriptEntry } from "../backend";
import { RichText } from "../components/RichText";
import { visible } from "../evidence/visible";
import { Output, Trouble } from "./Trouble";
import { wordSetback } from "./wording";

const SHORT_OUTPUT = { lines: 4, characters: 400 };

const ICONS: Record<ActKind, LucideIcon> = {
  read: FileText,
  search: Search,
  edit: Pencil,
  command: Terminal,
  fetch: Globe,
  report: Flag,
  other: Wrench,
};

export const Entry = memo(function Entry({ entry }: { entry: TranscriptEntry }) {
  const hasFailed = entry.kind === "output" && entry.failed;
  return (
    <div className="transcript-entry" data-kind={entry.kind} data-failed={hasFailed || undefined}>
      {contentsOf(entry)}
    </div>
  );
});

function contentsOf(entry: TranscriptEntry) {
  switch (entry.kind) {
    case "prompt":
      return <Folded label={t("transcript.prompt")} text={entry.text} />;
    case "told":
      return (
        <>
          <span className="count">{t("transcript.you")}</span>
          <p>{entry.text}</p>
        </>
      );
    case "said":
      return <RichText text={entry.text} />;
    case "act": {
      const { kind } = entry.act;
      return <ActLine icon={ICONS[kind]} label={t(`transcript.act.${kind}`)} act={entry.act} />;
    }
    case "decided":
      return (
        <ActLine icon={Hand} label={t(`transcript.decided.${entry.decision}`)} act={entry.act} />
      );
    case "output": {
      const text = entry.text.trimEnd();
      const count = text.split("\n").length;
      if (count > SHORT_OUTPUT.lines || text.length > SHORT_OUTPUT.characters)
        return <Folded label={t("transcript.lines", { count })} text={text} />;
      return text && <pre>{text}</pre>;
    }
    case "setback":
      return <Trouble {...wordSetback(entry.setback)} />;
    case "reached":
      return t(`run.stage.${entry.stage}`);
  }
}

function ActLine({ icon: Icon, label, act }: { icon: LucideIcon; label: string; act: Act }) {
  return (
    <p className="transcript-act">
      <Icon size={14} />
      <span>{label}</span>
      <code>{visible(act.subject)}</code>
    </p>
  );
}

function Folded({ label, text }: { label: string; text: string }) {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setIsOpen(currentTarget.open)}>
      <summary>
        <ChevronRight size={14} />
        {label}
      </summary>
      {isOpen && <Output text={text} isFromStart />}
    </details>
  );
}
