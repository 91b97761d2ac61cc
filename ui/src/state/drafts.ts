import { useMemo, useSyncExternalStore } from "react";
import type { WorkflowRef } from "../backend";
import { Signal } from "./signal";

const everyKind: { forgetAllUnder: (prefix: string) => void }[] = [];

/** What was typed and is not saved yet. It outlives its editor and the window, so leaving loses nothing. */
export class Drafts<T extends object> {
  private readonly all = new Signal<ReadonlyMap<string, T>>(new Map());

  /** `lasting` picks the part of a draft that still holds when the window next opens. */
  constructor(
    private readonly name: string,
    private readonly lasting: (draft: T) => T,
  ) {
    try {
      this.all.set(new Map(JSON.parse(localStorage.getItem(name) ?? "[]")));
    } catch {
      // What cannot be read cannot be offered again.
    }
    everyKind.push(this);
  }

  private keep(all: ReadonlyMap<string, T>) {
    this.all.set(all);
    try {
      localStorage.setItem(
        this.name,
        JSON.stringify([...all].map(([key, draft]) => [key, this.lasting(draft)])),
      );
    } catch {
      // With the storage full, drafts still last as long as the window.
    }
  }

  forgetAllUnder(prefix: string) {
    this.keep(new Map([...this.all.get()].filter(([key]) => !key.startsWith(prefix))));
  }

  get(key: string): T | undefined {
    return this.all.get().get(key);
  }

  set(key: string, draft: T | undefined) {
    const next = new Map(this.all.get());
    if (draft === undefined) next.delete(key);
    else next.set(key, draft);
    this.keep(next);
  }

  /** A new map after each change. */
  snapshot = this.all.get;

  hasAnyUnder(prefix: string): boolean {
    return [...this.all.get().keys()].some((key) => key.startsWith(prefix));
  }

  subscribe = this.all.subscribe;
}

export function useDraft<T extends object>(drafts: Drafts<T>, key: string): T | undefined {
  return useSyncExternalStore(drafts.subscribe, () => drafts.get(key));
}

export function draftsUnder<T>(all: ReadonlyMap<string, T>, prefix: string): T[] {
  return [...all].flatMap(([key, draft]) => (key.startsWith(prefix) ? [draft] : []));
}

export function useDraftsUnder<T extends object>(drafts: Drafts<T>, prefix: string): T[] {
  const all = useSyncExternalStore(drafts.subscribe, drafts.snapshot);
  return useMemo(() => draftsUnder(all, prefix), [all, prefix]);
}

export function useHasDrafts<T extends object>(drafts: Drafts<T>, prefix: string): boolean {
  return useSyncExternalStore(drafts.subscribe, () => drafts.hasAnyUnder(prefix));
}

/** A key starts with the key of every shorter path. */
export function keyOf({ store, id }: WorkflowRef, ...path: string[]): string {
  return [store, id, ...path, ""].join("\n");
}

interface TextDraft {
  text: string;
  /** The stored value that typing started from, as JSON. */
  base?: string;
  isSaving?: boolean;
  error?: string;
}

export const textDrafts = new Drafts<TextDraft>("text-drafts", ({ text, base }) => ({
  text,
  base,
}));

export function forgetDrafts(workflow: WorkflowRef) {
  for (const drafts of everyKind) drafts.forgetAllUnder(keyOf(workflow));
}
