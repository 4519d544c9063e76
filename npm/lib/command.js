#!/usr/bin/env node
// `fast-fuzz` is `espalier ts`.

const { start } = require("./binary.js");

const child = start(process.argv.slice(2), "inherit");
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM"])) process.on(signal, () => child.kill(signal));
child.on("exit", (status) => process.exit(status ?? 1));
