/** Goes to standard error, which leaves standard output to the table. */
export function progress(text: string) {
  console.error(`[${process.uptime().toFixed(0).padStart(3)} s] ${text}`);
}
