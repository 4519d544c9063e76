import { createContext, use } from "react";
import { createSavedStore } from "../ui/store";
import type { Operation, Result } from "./types";

export const key = createSavedStore<string | null>(localStorage, "key", null);

/** A sign-in link has its key in the fragment, which no server and no log gets to see. */
function takeKeyFromLink() {
  const linked = new URLSearchParams(location.hash.slice(1)).get("key");
  if (!linked) return;
  history.replaceState(null, "", location.pathname + location.search);
  key.set(linked);
}

takeKeyFromLink();
addEventListener("hashchange", takeKeyFromLink);

export const Me = createContext<Result<"get_me"> | null>(null);

export function useMe() {
  const me = use(Me);
  if (!me) throw new Error("Nobody is signed in.");
  return me;
}

export function useCan() {
  const { operations } = useMe();
  return (operation: Operation) => operation in operations;
}

/** The name of the campaign in view. */
export const CampaignName = createContext("");
export const useCampaign = () => use(CampaignName);
