import { useState } from "react";
import { Signal, useSignal } from "./signal";

type Guard<T> = (value: unknown) => value is T;

/** A value that outlasts the window. A stored one that `isValid` rejects is forgotten. */
export function remembered<T>(key: string, fallback: T, isValid: Guard<T>): Signal<T> {
  const signal = new Signal(fallback);
  try {
    const stored: unknown = JSON.parse(localStorage.getItem(key) ?? "");
    if (isValid(stored)) signal.set(stored);
  } catch {
    // Nothing was stored yet.
  }
  signal.subscribe(() => localStorage.setItem(key, JSON.stringify(signal.get())));
  return signal;
}

/** `key` must not change while the component is mounted. */
export function useRemembered<T>(key: string, fallback: T, isValid: Guard<T>) {
  const [signal] = useState(() => remembered(key, fallback, isValid));
  return [useSignal(signal), (value: T) => signal.set(value)] as const;
}

export const isBoolean = (value: unknown) => typeof value === "boolean";

export function isOneOf<T>(choices: readonly T[]): Guard<T> {
  return (value): value is T => choices.some((choice) => choice === value);
}

type Choices = Partial<Record<string, boolean>>;

function isChoices(value: unknown): value is Choices {
  return typeof value === "object" && value !== null && Object.values(value).every(isBoolean);
}

/** Which of a view's parts the person has opened or closed, by name. */
export function useOpenParts(key: string) {
  const [choices, setChoices] = useRemembered<Choices>(key, {}, isChoices);
  const setOpen = (parts: string[], isOpen: boolean) =>
    setChoices({ ...choices, ...Object.fromEntries(parts.map((part) => [part, isOpen])) });
  return [choices, setOpen] as const;
}
