// How figures are written.

export function whole(value: number) {
  return Math.round(value).toLocaleString("en-US");
}

/** Three significant digits, or more where that would round a whole number. */
export function rounded(value: number) {
  return value >= 99.95 ? whole(value) : value.toPrecision(3);
}

export function milliseconds(value: number) {
  return `${rounded(value)} ms`;
}
