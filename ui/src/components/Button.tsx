import { t } from "i18next";
import type { ComponentProps } from "react";

/** `look` holds further classes, such as `quiet` or `accent`. */
export function Button({ look, ...rest }: ComponentProps<"button"> & { look?: string }) {
  return <button type="button" className={look ? `button ${look}` : "button"} {...rest} />;
}

export function TextButton(props: ComponentProps<"button">) {
  return <button type="button" className="text-button" {...props} />;
}

/** Stands after a list that is cut short, and is nothing after a whole one. */
export function ShowMore({ hidden, show }: { hidden: number; show: () => void }) {
  return hidden > 0 && <TextButton onClick={show}>{t("app.showMore", { hidden })}</TextButton>;
}
