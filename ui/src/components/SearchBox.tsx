import { Search } from "lucide-react";
import { useRef } from "react";
import { command } from "../commands/catalogue";
import { chordOf } from "../commands/keys";
import { useCommands } from "../commands/registry";

interface Props {
  label: string;
  value: string;
  change: (value: string) => void;
  /** Takes the focus on to what was found. */
  enterResults: () => void;
}

export function SearchBox({ label, value, change, enterResults }: Props) {
  const input = useRef<HTMLInputElement>(null);
  useCommands(() => [command("filter", () => input.current?.focus())]);
  return (
    <label className="search-box">
      <Search size={14} />
      <input
        ref={input}
        className="input"
        aria-label={label}
        placeholder={label}
        spellCheck={false}
        value={value}
        onChange={({ target }) => change(target.value)}
        onKeyDown={(event) => {
          const chord = chordOf(event);
          if (!["escape", "enter", "arrowdown"].includes(chord)) return;
          event.preventDefault();
          if (chord === "escape") change("");
          event.currentTarget.blur();
          enterResults();
        }}
      />
    </label>
  );
}
