// Fills vendor/ before packing. ESPALIER_BINARY names a binary to use in place of a release build.

const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { VENDOR } = require("../lib/binary.js");

const repository = path.join(__dirname, "../..");
const typescript = path.dirname(require.resolve("typescript/package.json"));

function releaseBuild() {
  const args = ["build", "--release", "-p", "espalier-cli", "--message-format=json-render-diagnostics"];
  const output = execFileSync("cargo", args, { cwd: repository, encoding: "utf8", maxBuffer: Infinity });
  const messages = output
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return /** @type {string} */ (messages.findLast((message) => message.executable).executable);
}

/** @param {string} from @param {string} to */
function copy(from, to) {
  fs.cpSync(from, path.join(VENDOR, to), { dereference: true });
}

fs.rmSync(VENDOR, { recursive: true, force: true });
copy(process.env.ESPALIER_BINARY ?? releaseBuild(), "espalier");
for (const name of ["builder.js", "loader.js"]) copy(path.join(repository, "crates/typescript/js/runner", name), name);
for (const name of ["LICENSE-MIT", "LICENSE-APACHE"]) copy(path.join(repository, name), name);
const libraries = fs
  .readdirSync(path.join(typescript, "lib"))
  .filter((name) => /^lib\..*d\.ts$|^typescript\.js$/.test(name));
for (const name of [
  "package.json",
  "LICENSE.txt",
  "ThirdPartyNoticeText.txt",
  ...libraries.map((name) => `lib/${name}`),
]) {
  copy(path.join(typescript, name), `typescript/${name}`);
}
