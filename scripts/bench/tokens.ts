/** The tokenizer is large, so it is loaded only once the starts have been timed. */
export async function countTokens(text: string): Promise<number> {
  const o200k = await import("gpt-tokenizer/encoding/o200k_base");
  return o200k.countTokens(text);
}
