// Starts the binary that the package carries.

const { spawn } = require("node:child_process");
const path = require("node:path");

const VENDOR = path.join(__dirname, "../vendor");

/** @param {string[]} args @param {import("node:child_process").StdioOptions} stdio */
function start(args, stdio) {
  if (process.platform !== "linux" || process.arch !== "x64") throw new Error("Espalier fuzzes on x86-64 Linux only");
  const env = {
    ...process.env,
    ESPALIER_TYPESCRIPT: path.join(VENDOR, "typescript"),
    PATH: `${path.dirname(process.execPath)}:${process.env.PATH}`,
  };
  return spawn(path.join(VENDOR, "espalier"), ["ts", ...args], { stdio, env });
}

module.exports = { VENDOR, start };
