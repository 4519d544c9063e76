// The pinned TypeScript, from the folder that the Rust side names.

/** @type {typeof import("typescript")} */
const ts = require(process.argv[2]);

module.exports = ts;
