import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { locate } from "../src/api/locate";
import type { Operation, Request, Result } from "../src/api/types";

const REPOSITORY = resolve(import.meta.dirname, "../../../..");
const BINARY = process.env.ESPALIER_BINARY ?? join(REPOSITORY, "target/debug/espalier");
const NODE_24 = join(REPOSITORY, "tests/tools/node_modules/node-24/bin/node");

export type Client = <O extends Operation>(operation: O, request: Request<O>) => Promise<Result<O>>;

/** Calls the API as another user or an agent would, beside the page. */
export async function connect(url: string, key: string, campaign?: string): Promise<Client> {
  const send = async <T>({ target, ...init }: ReturnType<typeof locate>) => {
    const response = await fetch(url + target, {
      ...init,
      headers: { ...init.headers, authorization: `Bearer ${key}` },
    });
    if (!response.ok) throw new Error(`${target}: ${await response.text()}`);
    return (await response.json()) as T;
  };
  const { operations } = await send<Result<"get_me">>(locate({ method: "GET", path: "/me" }, {}));
  return (operation, request) => {
    const route = operations[operation];
    if (!route) throw new Error(`The key may not call ${operation}.`);
    return send(locate(route, route.path.includes("{campaign}") ? { campaign, ...request } : request));
  };
}

/** The real binary on a new workspace, with QuickJS and with Node.js as the engine `v8`. */
export async function startServer() {
  const folder = mkdtempSync(join(tmpdir(), "espalier-panel-"));
  const run = (...command: string[]) =>
    execFileSync(BINARY, [...command, "--json"], { cwd: folder, encoding: "utf8", stdio: "pipe" });
  run("engine", "add", "v8", "--stock", NODE_24);

  const options = ["--listen", "127.0.0.1:0", "--cores", "4"];
  const child = spawn(BINARY, ["serve", ...options], { cwd: folder, stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "exit");
  const [, url = "", key = ""] = await new Promise<string[]>((found, failed) => {
    createInterface(child.stderr).on("line", (line) => {
      const link = /(http:\S+)\/#key=(\S+)/.exec(line);
      if (link) found(link);
      else if (line.startsWith("error")) console.error(line);
    });
    exited.then(() => failed(new Error("The server ended without a sign-in link.")), failed);
  });
  const stop = async () => {
    child.kill("SIGINT");
    await exited;
    rmSync(folder, { recursive: true });
  };
  return { url, key, stop };
}
