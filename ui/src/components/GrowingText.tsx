import type { ComponentProps } from "react";

/** A text area as tall as its text. */
export function GrowingText({
  className = "",
  ...props
}: ComponentProps<"textarea"> & { value: string }) {
  return (
    <div className={`growing ${className}`} data-text={props.value || props.placeholder}>
      <textarea rows={1} {...props} />
    </div>
  );
}

export function focusAtEnd(field: HTMLTextAreaElement | null | undefined) {
  field?.focus();
  field?.setSelectionRange(field.value.length, field.value.length);
}
