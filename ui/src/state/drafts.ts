import { useSyncExternalStore } from "react";
import type { WorkflowRef } from "../backend";
import { Signal } from "./signal";

/** What was typed and is not saved yet. It outlives its editor, so that leaving loses nothing. */
export class Drafts<T> {
  private readonly all = new Signal<ReadonlyMap<string, T>>(new Map());

  get(key: string): T | undefined {
    return this.all.get().get(key);
  }

  set(key: string, draft: T | undefined) {
    const next = new Map(this.all.get());
    if (draft === undefined) next.delete(key);
    else next.set(key, draft);
    this.all.set(next);
  }

  hasAnyUnder(prefix: string): boolean {
    return [...this.all.get().keys()].some((key) => key.startsWith(prefix));
  }

  subscribe = this.all.subscribe;
}

export function useDraft<T>(drafts: Drafts<T>, key: string): T | undefined {
  return useSyncExternalStore(drafts.subscribe, () => drafts.get(key));
}

export function useHasDrafts<T>(drafts: Drafts<T>, prefix: string): boolean {
  return useSyncExternalStore(drafts.subscribe, () => drafts.hasAnyUnder(prefix));
}

/** A key starts with the key of every shorter path. */
export function keyOf({ store, id }: WorkflowRef, ...path: string[]): string {
  return [store, id, ...path, ""].join("\n");
}

export interface TextDraft {
  text: string;
  /** The stored value that typing started from, as JSON. */
  base?: string;
  isSaving?: boolean;
  error?: string;
}

export const textDrafts = new Drafts<TextDraft>();
