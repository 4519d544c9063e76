import { keepPreviousData, MutationCache, QueryCache, QueryClient, useMutation, useQuery } from "@tanstack/react-query";
import { announce } from "../ui/Toasts";
import { call, hasStatus, Refusal } from "./client";
import { key, useCampaign, useMe } from "./session";
import type { Operation, Request, Result } from "./types";

export const queries: QueryClient = new QueryClient({
  defaultOptions: { queries: { retry: false, networkMode: "always" }, mutations: { networkMode: "always" } },
  queryCache: new QueryCache({
    onError(error, { queryKey }) {
      if (hasStatus(error, 401) && queryKey[0] !== "me") void queries.resetQueries({ queryKey: ["me"] });
    },
  }),
  // A change may show anywhere, and so may the other change for which one was refused.
  mutationCache: new MutationCache({ onSettled: () => void queries.invalidateQueries() }),
});
// Nothing that one key has read is shown to the next.
key.subscribe(() => (key.get() ? void queries.resetQueries() : queries.clear()));

function useCall<O extends Operation>(operation: O) {
  const route = useMe().operations[operation];
  const campaign = useCampaign();
  const implied = route?.path.includes("{campaign}") ? { campaign } : {};
  const run = async (request: Request<O>, signal?: AbortSignal) => {
    if (!route) throw new Refusal(403, "Your key does not allow this.");
    return call<Result<O>>(route, { ...implied, ...request }, signal);
  };
  return { run, implied, isAllowed: Boolean(route) };
}

interface ReadOptions {
  /** Seconds between refreshes. */
  every?: number;
  /** The answer is never asked for again, as it cannot change or takes long. */
  once?: boolean;
  /** The answer to the request before stays in view until the new one is there. */
  steady?: boolean;
}

/** Without a request, nothing is read. */
export function useRead<O extends Operation>(operation: O, request: Request<O> | undefined, options: ReadOptions = {}) {
  const { run, implied } = useCall(operation);
  return useQuery<Result<O>>({
    queryKey: [operation, implied, request],
    queryFn: ({ signal }) => run(request as Request<O>, signal),
    enabled: request !== undefined,
    refetchInterval: options.every && options.every * 1000,
    staleTime: options.once ? "static" : 0,
    placeholderData: options.steady ? keepPreviousData : undefined,
  });
}

/** A failure is announced, unless the caller says that it shows `error` itself. */
export function useAction<O extends Operation>(operation: O, { showsError = false } = {}) {
  const { run, isAllowed } = useCall(operation);
  const mutation = useMutation({
    mutationFn: (request: Request<O>) => run(request),
    onError: (error) => showsError || announce(error.message, "alert"),
  });
  // The callback must run even if the change has taken the caller out of view.
  const start = (request: Request<O>, onDone?: (result: Result<O>) => void) =>
    void mutation.mutateAsync(request).then(onDone, () => {});
  return { ...mutation, isAllowed, start };
}
