import { Plus } from "lucide-react";
import { useRef, useState } from "react";
import { command } from "../commands/catalogue";
import { useCommands } from "../commands/registry";
import { IconButton } from "../components/buttons";
import type { Plan } from "../workflow/plan";

/** A button and a command that open a composer, which hands the focus back on Escape. */
export function useAdding(plan: Plan, id: "addNote" | "addSubtask") {
  const [isWanted, setIsWanted] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const add = command(id, () => setIsWanted(true));
  useCommands(() => [!plan.isArchived && add]);
  const close = (isByKey: boolean) => {
    setIsWanted(false);
    if (isByKey) button.current?.focus();
  };
  return {
    button: !plan.isArchived && (
      <IconButton ref={button} icon={Plus} label={add.label} onClick={add.run} />
    ),
    composer: { isWanted, close },
  };
}
