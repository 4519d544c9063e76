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

/** One that also outlives a reload. In `localStorage`, all tabs share it, so signing out of one signs out of all. */
export function createSavedStore<T>(storage: Storage, name: string, initial: T): Store<T> {
  const item = `espalier.${name}`;
  const read = (saved: string | null) => (saved === null ? initial : (JSON.parse(saved) as T));
  const store = createStore(read(storage.getItem(item)));
  store.subscribe(() => {
    try {
      storage.setItem(item, JSON.stringify(store.get()));
    } catch {
      // What is too large to save lasts until a reload, and nothing older may come back then.
      storage.removeItem(item);
    }
  });
  addEventListener("storage", ({ storageArea, key, newValue }) => {
    if (storageArea === storage && key === item) store.set(read(newValue));
  });
  return store;
}

export function useStore<T>(store: Store<T>): T {
  return useSyncExternalStore(store.subscribe, store.get);
}
