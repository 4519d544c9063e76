import { EventSourceParserStream } from "eventsource-parser/stream";
import { useEffect, useEffectEvent, useState, useSyncExternalStore } from "react";
import { Refusal, send } from "./client";
import { useCampaign } from "./session";
import type { Request, Result } from "./types";

const RETRY_MS = 2000;

/** Each event of a stream holds a result of the operation that it repeats. */
const STREAMS = {
  get_campaign: "/campaigns/{campaign}/events",
  read_observer: "/campaigns/{campaign}/observer/events",
};

function onVisibilityChange(listener: () => void) {
  document.addEventListener("visibilitychange", listener);
  return () => document.removeEventListener("visibilitychange", listener);
}

/**
 * Follows a stream of server-sent events while there is a request, and returns why it is broken. A hidden tab lets go
 * of it, as a browser has only six connections to a server.
 */
export function useEvents<O extends keyof typeof STREAMS>(
  operation: O,
  request: Request<O> | undefined,
  onEvent: (event: Result<O>) => void,
) {
  const campaign = useCampaign();
  const isVisible = useSyncExternalStore(onVisibilityChange, () => !document.hidden);
  const [error, setError] = useState<unknown>();
  const fields = request && isVisible ? JSON.stringify({ campaign, ...request }) : undefined;
  const take = useEffectEvent((data: string) => onEvent(JSON.parse(data) as Result<O>));

  useEffect(() => {
    if (!fields) return;
    const stop = new AbortController();
    const follow = async () => {
      const response = await send(
        { method: "GET", path: STREAMS[operation] },
        JSON.parse(fields) as object,
        stop.signal,
      );
      setError(undefined);
      const events = response.body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
      // A problem ends the stream, and the next attempt is refused with it.
      await events?.pipeTo(
        new WritableStream({ write: ({ event, data }) => (event === "problem" ? undefined : take(data)) }),
      );
    };
    const keepFollowing = async () => {
      while (!stop.signal.aborted) {
        const failure = await follow().catch((cause: unknown) => cause);
        if (stop.signal.aborted) return;
        setError(failure instanceof Refusal ? failure : new Error("The connection is lost. Trying again…"));
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    };
    void keepFollowing();
    return () => stop.abort();
  }, [operation, fields]);
  return error;
}
