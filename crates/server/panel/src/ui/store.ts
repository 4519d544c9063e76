import { useSyncExternalStore } from "react";

export interface Store<T> {
  get: () => T;
  set: (value: T) => void;
  subscribe: (listener: () => void) => () => void;
}

/** A value that outlives any one screen. */
export function createStore<T>(value: T): Store<T> {
  const listeners = new Set<() => void>();
  return {
    get: () => value,
    set(next) {
      value = next;
      listeners.forEach((listener) => listener());
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

/** One that also outlives a reload. */
export function createSavedStore<T>(storage: Storage, name: string, initial: T): Store<T> {
  const saved = storage.getItem(`espalier.${name}`);
  const store = createStore(saved === null ? initial : (JSON.parse(saved) as T));
  store.subscribe(() => storage.setItem(`espalier.${name}`, JSON.stringify(store.get())));
  return store;
}

export function useStore<T>(store: Store<T>): T {
  return useSyncExternalStore(store.subscribe, store.get);
}
