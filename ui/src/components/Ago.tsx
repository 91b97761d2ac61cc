import { formatDate, useAgo } from "../i18n/time";

export function Ago({ at }: { at: number }) {
  return (
    <time className="count" title={formatDate(at)}>
      {useAgo(at)}
    </time>
  );
}
