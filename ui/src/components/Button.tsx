import type { ComponentProps } from "react";

/** `look` holds further classes, such as `quiet` or `accent`. */
export function Button({ look, ...rest }: ComponentProps<"button"> & { look?: string }) {
  return <button type="button" className={look ? `button ${look}` : "button"} {...rest} />;
}

export function TextButton(props: ComponentProps<"button">) {
  return <button type="button" className="text-button" {...props} />;
}
