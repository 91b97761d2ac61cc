// A list is edited as one item a line. An item's own further lines are indented.

export function toLines(items: string[]): string {
  return items.map((item) => item.replaceAll("\n", "\n  ")).join("\n");
}

export function fromLines(text: string): string[] {
  return text === "" ? [] : text.split(/\n(?! {2})/).map((item) => item.replaceAll("\n  ", "\n"));
}
