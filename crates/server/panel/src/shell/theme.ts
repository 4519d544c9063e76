import { createSavedStore, useStore } from "../ui/store";

const system = matchMedia("(prefers-color-scheme: dark)");
/** Until the user chooses, the system does. */
const chosen = createSavedStore<"light" | "dark" | null>(localStorage, "theme", null);

const scheme = () => chosen.get() ?? (system.matches ? "dark" : "light");
const apply = () => (document.documentElement.style.colorScheme = scheme());

apply();
chosen.subscribe(apply);
system.addEventListener("change", () => chosen.set(chosen.get()));

export const useScheme = () => useStore({ ...chosen, get: scheme });
export const toggleScheme = () => chosen.set(scheme() === "dark" ? "light" : "dark");
