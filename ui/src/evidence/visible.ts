const UNSEEN = /[\u202a-\u202e\u2066-\u2069]|[^\P{Cc}\t\n\r]/gu;

/** Spells out the characters that could make code or a path read otherwise than it runs. */
export function visible(text: string): string {
  return text.replace(
    UNSEEN,
    (one) => `‹U+${one.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}›`,
  );
}
