import { useEffect, useEffectEvent, useRef } from "react";
import { cycleViewer, type RefusedCycle } from "../task/link";
import type { Layout } from "./layout/shapes";
import type { Scene } from "./scene";
import type { useCamera } from "./useCamera";

interface Options {
  scene: Scene;
  layout: Layout;
  camera: ReturnType<typeof useCamera>;
  /** The task whose panel is open. */
  open: string | undefined;
  setCursor: (task: string) => void;
  setCycle: (cycle: RefusedCycle | null) => void;
  unfold: (group: string) => void;
}

/** Brings into view what comes from outside the graph: a task that is opened, or a cycle that is refused. */
export function useReveal({ scene, layout, camera, open, setCursor, setCycle, unfold }: Options) {
  // A task in a folded group has a place only in the next layout.
  const pending = useRef<string | null>(null);
  const followPanel = useEffectEvent((task: string) => {
    const node = scene.nodeOf.get(task);
    setCursor(task);
    if (node === task) camera.show([task]);
    else if (node) {
      pending.current = task;
      unfold(node);
    }
  });
  useEffect(() => {
    if (open) followPanel(open);
  }, [open]);
  const showPending = useEffectEvent((now: Layout) => {
    if (!pending.current || !now.nodes.has(pending.current)) return;
    camera.show([pending.current]);
    pending.current = null;
  });
  useEffect(() => showPending(layout), [layout]);

  const showCycle = useEffectEvent((refused: RefusedCycle | null) => {
    setCycle(refused);
    if (refused) camera.show(refused.tasks.flatMap((task) => scene.nodeOf.get(task) ?? []));
  });
  useEffect(() => {
    cycleViewer.set((refused) => showCycle(refused));
    return () => cycleViewer.set(null);
  }, []);
}
