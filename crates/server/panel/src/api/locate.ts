import type { Schemas } from "./types";

/** The HTTP call for a request. Each field goes into the path if that names it, and else into the query or the body. */
export function locate({ method, path }: Schemas["Endpoint"], request: object) {
  const fields = new Map<string, unknown>(Object.entries(request).filter(([, value]) => value !== undefined));
  const target = `/api/v1${path}`.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = encodeURIComponent(String(fields.get(name)));
    fields.delete(name);
    return value;
  });
  if (method !== "GET" && method !== "DELETE") {
    return {
      method,
      target,
      headers: { "content-type": "application/json" },
      body: JSON.stringify(Object.fromEntries(fields)),
    };
  }
  const pairs = [...fields].flatMap(([name, value]) => [value].flat().map((it) => [name, String(it)]));
  return { method, target: pairs.length > 0 ? `${target}?${new URLSearchParams(pairs)}` : target };
}
