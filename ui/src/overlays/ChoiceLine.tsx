import { Check } from "lucide-react";
import type { Choice } from "../commands/catalogue";
import { Keys } from "../components/Keys";
import { closeOverlay } from "./overlay";

export function choose({ run }: Choice) {
  closeOverlay();
  run();
}

export function ChoiceLine({
  choice: { icon, label, refusal, hint, keys, isChecked, content },
}: {
  choice: Choice;
}) {
  return (
    <>
      {icon && (
        <span className="choice-icon" aria-hidden="true">
          {icon}
        </span>
      )}
      {content ?? (
        <span className="choice-text fill">
          <span className="one-line">{label}</span>
          {refusal && <span className="choice-refusal">{refusal}</span>}
        </span>
      )}
      {hint && <span className="choice-hint one-line">{hint}</span>}
      {keys?.[0] && <Keys chord={keys[0]} />}
      {isChecked && <Check size={14} className="choice-check" />}
    </>
  );
}
