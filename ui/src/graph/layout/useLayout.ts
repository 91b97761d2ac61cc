import { useEffect, useState } from "react";
import { Signal, useSignal } from "../../state/signal";
import type { Layout, Structure } from "./shapes";

/** Past this, the draft stays and the processor gets its rest. */
const PATIENCE_MS = 20_000;
const REMEMBERED = 8;

/** By structure, as JSON. */
const finished = new Map<string, Layout>();

class LayoutWorker {
  readonly latest = new Signal<Layout | "failed" | null>(null);
  private worker: Worker | null = null;
  private wanted = "";
  private running: {
    key: string;
    hasDraft: boolean;
    timer?: ReturnType<typeof setTimeout>;
  } | null = null;

  /** A run is not dropped before its first answer, or a busy agent would starve the view. */
  want(key: string) {
    this.wanted = key;
    const known = finished.get(key);
    if (known) this.latest.set(known);
    if (this.running && (this.running.key === key || !this.running.hasDraft)) return;
    if (this.running) this.stop();
    if (known) return;
    this.worker ??= new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    this.worker.onmessage = ({ data }: MessageEvent<Layout>) => this.receive(key, data);
    this.worker.onerror = () => {
      this.stop();
      this.latest.set("failed");
    };
    this.running = { key, hasDraft: false };
    this.worker.postMessage(JSON.parse(key));
  }

  private receive(key: string, layout: Layout) {
    clearTimeout(this.running?.timer);
    const settle = () => {
      this.stop();
      this.receive(key, { ...layout, isDraft: false });
    };
    this.running = layout.isDraft
      ? { key, hasDraft: true, timer: setTimeout(settle, PATIENCE_MS) }
      : null;
    if (!layout.isDraft) finished.set(key, layout);
    for (const old of [...finished.keys()].slice(0, -REMEMBERED)) finished.delete(old);
    if (key === this.wanted || !finished.has(this.wanted)) this.latest.set(layout);
    if (key !== this.wanted) this.want(this.wanted);
  }

  stop() {
    clearTimeout(this.running?.timer);
    this.worker?.terminate();
    this.worker = null;
    this.running = null;
  }
}

/** The last layout stays until the next is there, so it may lack a node or hold one too many. */
export function useLayout(structure: Structure) {
  const [worker] = useState(() => new LayoutWorker());
  const key = JSON.stringify(structure);
  useEffect(() => worker.want(key), [worker, key]);
  useEffect(() => () => worker.stop(), [worker]);
  const latest = useSignal(worker.latest);
  return { latest, isCurrent: finished.get(key) === latest, retry: () => worker.want(key) };
}
