import { Ellipsis, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import type { Choice } from "../commands/catalogue";
import { capsOf } from "../commands/keys";
import { openMenu } from "../overlays/menu";
import { Button } from "./Button";

interface IconButtonProps extends ComponentProps<"button"> {
  icon: LucideIcon;
  label: string;
}

export function IconButton({ icon: Icon, label, ...rest }: IconButtonProps) {
  return (
    <Button look="quiet square" title={label} aria-label={label} {...rest}>
      <Icon size={14} />
    </Button>
  );
}

interface CommandButtonProps {
  command: Choice;
  /** `compact` loses its words where room is short. */
  look?: "icon" | "compact" | "quiet" | "plain" | "accent";
}

const CLASSES = {
  icon: "button quiet square",
  compact: "button quiet compact",
  quiet: "button quiet",
  plain: "button",
  accent: "button accent",
};

export function CommandButton({ command, look = "icon" }: CommandButtonProps) {
  const { icon, keys, isChecked, run } = command;
  const label = command.label.replace(/…$/, "");
  return (
    <button
      type="button"
      className={CLASSES[look]}
      data-tip={keys?.[0] ? `${label} (${capsOf(keys[0]).join(" ")})` : label}
      aria-label={label}
      aria-pressed={isChecked}
      onClick={() => run()}
    >
      {icon}
      {look !== "icon" && <span>{label}</span>}
    </button>
  );
}

interface MenuButtonProps {
  label: string;
  icon?: LucideIcon;
  sections: () => Choice[][];
}

export function MenuButton({ label, icon = Ellipsis, sections }: MenuButtonProps) {
  return (
    <IconButton
      icon={icon}
      label={label}
      aria-haspopup="menu"
      onClick={(event) => openMenu(event, label, ...sections())}
    />
  );
}
