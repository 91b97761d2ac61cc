import { capsOf } from "../commands/keys";

export function Keys({ chord }: { chord: string }) {
  return (
    <span className="keys">
      {capsOf(chord).map((cap) => (
        <kbd key={cap}>{cap}</kbd>
      ))}
    </span>
  );
}
