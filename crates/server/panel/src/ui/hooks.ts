import { useEffect, useEffectEvent, useState } from "react";
import { useSearchParams } from "wouter";

const TYPING_PAUSE_MS = 200;

/** A request, once it has stopped changing. */
export function useSettled<T extends object>(value: T): T {
  const json = JSON.stringify(value);
  const [settled, setSettled] = useState(value);
  const settle = useEffectEvent(() => setSettled(value));
  useEffect(() => {
    const timer = setTimeout(() => settle(), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [json]);
  return settled;
}

type Changes = Record<string, string | undefined>;

/** The view's state, which lives in the URL's query. An empty value is left out. */
export function useView() {
  const [params, setParams] = useSearchParams();
  const changed = (changes: Changes) => {
    const entries = Object.entries({ ...Object.fromEntries(params), ...changes });
    return new URLSearchParams(entries.filter((entry): entry is [string, string] => Boolean(entry[1])));
  };
  const get = (name: string) => params.get(name) ?? undefined;
  const oneOf = <T extends string>(name: string, options: readonly T[]) => options.find((it) => it === get(name));
  const set = (changes: Changes) => setParams(changed(changes), { replace: true });
  const narrow = (name: string) => (value?: string) => set({ [name]: value, page: undefined });
  return {
    get,
    oneOf,
    /** For what is typed or pointed at, which should not fill the browser's history. */
    set,
    go: (changes: Changes) => setParams(changed(changes)),
    href: (changes: Changes) => `${location.pathname}?${changed(changes)}`,
    /** The props of a field that narrows a list. */
    filter: (name: string) => ({ value: get(name), onChange: narrow(name) }),
    choice: <T extends string>(name: string, options: readonly T[]) => ({
      options,
      value: oneOf(name, options),
      onChange: narrow(name),
      onClear: narrow(name),
    }),
  };
}

/** Hears every key that is pressed, and is told whether it went into a field. */
export function useKeys(listener: (event: KeyboardEvent, isTyping: boolean) => void) {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const [target] = event.composedPath();
    const fields = "input:not([type=checkbox]), textarea, select, [contenteditable=true], dialog *";
    listener(event, target instanceof Element && target.matches(fields));
  });
  useEffect(() => {
    const handler = (event: KeyboardEvent) => onKey(event);
    addEventListener("keydown", handler, { capture: true });
    return () => removeEventListener("keydown", handler, { capture: true });
  }, []);
}

/** `Mod+` stands for Control or Command. Other shortcuts yield to typing. */
export function useShortcut(shortcut: string, action: () => void) {
  useKeys((event, isTyping) => {
    const hasModifier = event.ctrlKey || event.metaKey;
    if (shortcut !== `${hasModifier ? "Mod+" : ""}${event.key}` || event.altKey || (isTyping && !hasModifier)) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  });
}

/** A ref for an element, and the size of its content. */
export function useSize() {
  const [element, setElement] = useState<HTMLElement | null>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  useEffect(() => {
    if (!element) return;
    const observer = new ResizeObserver(() => setSize({ width: element.clientWidth, height: element.clientHeight }));
    observer.observe(element);
    return () => observer.disconnect();
  }, [element]);
  return { measure: setElement, element, ...size };
}

export function toggled<T>(items: readonly T[], item: T): T[] {
  return items.includes(item) ? items.filter((other) => other !== item) : [...items, item];
}
