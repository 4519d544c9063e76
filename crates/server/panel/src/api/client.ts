import { locate } from "./locate";
import { key } from "./session";
import type { Schemas } from "./types";

type Route = Schemas["Endpoint"];

export class Refusal extends Error {
  constructor(
    readonly status: number,
    detail: string,
  ) {
    super(detail);
  }
}

export const hasStatus = (error: unknown, status: number) => error instanceof Refusal && error.status === status;

export async function send(route: Route, request: object, signal?: AbortSignal): Promise<Response> {
  const { target, ...init } = locate(route, request);
  const headers = { ...init.headers, authorization: `Bearer ${encodeURIComponent(key.get() ?? "")}` };
  const response = await fetch(target, { ...init, headers, signal }).catch((cause: unknown) => {
    throw signal?.aborted ? cause : new Error("The server does not answer.", { cause });
  });
  if (response.ok) return response;
  const problem = (await response.json().catch(() => null)) as Schemas["Problem"] | null;
  throw new Refusal(response.status, problem?.detail ?? `The server answered with status ${response.status}.`);
}

export async function call<T>(route: Route, request: object, signal?: AbortSignal): Promise<T> {
  return (await (await send(route, request, signal)).json()) as T;
}
