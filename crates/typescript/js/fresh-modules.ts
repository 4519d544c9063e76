// Written by Espalier. It lets a test start from the state that the project's modules have when they load.

import { createRequire, register } from "node:module";

/** After this, an `import()` loads the project's files anew. Packages stay as they are. */
export function resetModules(): void {
  const { cache } = createRequire(`${process.cwd()}/`);
  for (const file of Object.keys(cache)) if (!file.includes("node_modules")) delete cache[file];

  // An ES module cannot be forgotten, but under a new address it is a new module.
  const stamp = process.hrtime.bigint();
  const hook = `export async function resolve(specifier, context, next) {
    const found = await next(specifier, context);
    const url = new URL(found.url);
    if (url.protocol === "file:" && !url.pathname.includes("node_modules")) url.searchParams.set("reset", "${stamp}");
    return { ...found, url: url.href };
  }`;
  register(`data:text/javascript,${encodeURIComponent(hook)}`);
}
