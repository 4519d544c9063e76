import type { ReactNode } from "react";
import { visible } from "./format";

export function Empty({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="empty">
      <strong>{title}</strong>
      <div>{children}</div>
    </div>
  );
}

export function Loading() {
  return (
    <p className="empty loading" aria-busy>
      Loading…
    </p>
  );
}

export function Failure({ error }: { error: unknown }) {
  if (!error) return null;
  return (
    <p className="notice failure prose" role="alert">
      {visible(error instanceof Error ? error.message : "Something went wrong.")}
    </p>
  );
}

interface LoadedProps<T> {
  query: { data: T | undefined; error: unknown };
  children: (data: T) => ReactNode;
}

/** What was loaded earlier stays in view when a refresh fails, so that no edit is lost with it. */
export function Loaded<T>({ query, children }: LoadedProps<T>) {
  return (
    <>
      <Failure error={query.error} />
      {query.data === undefined ? !query.error && <Loading /> : children(query.data)}
    </>
  );
}
