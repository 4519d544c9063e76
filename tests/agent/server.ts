// A real `espalier serve` on a free port of the loopback interface, with a workspace of its own.

import assert from "node:assert/strict";
import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const binary = process.env.ESPALIER_BINARY ?? join(import.meta.dirname, "../../target/debug/espalier");

export class Server {
  /** Holds the workspace, and whatever else a test writes. */
  readonly folder = mkdtempSync(join(tmpdir(), "espalier-"));
  url = "";
  #process?: ChildProcess;

  /** Runs a command on the workspace, and returns its JSON. */
  command(...words: string[]): any {
    const output = execFileSync(binary, ["--json", ...words], { cwd: this.folder, encoding: "utf8", stdio: "pipe" });
    return JSON.parse(output);
  }

  /** Gives a campaign a small corpus on the built-in engine. */
  fuzz(campaign = "default"): void {
    this.command("--campaign", campaign, "fuzz", "--executions", "400", "--jobs", "1", "--seed", "1");
  }

  key(user: string, ...options: string[]): string {
    return this.command("key", "create", user, ...options).key;
  }

  async start(...options: string[]): Promise<void> {
    const words = ["serve", "--listen", "127.0.0.1:0", ...options];
    const child = spawn(binary, words, { cwd: this.folder, stdio: ["ignore", "ignore", "pipe"] });
    this.#process = child;
    this.url = await new Promise((resolve, reject) => {
      let said = "";
      child.stderr.on("data", (text) => {
        said += text;
        const address = /(http:\/\/127\.0\.0\.1:\d+)\D/.exec(said);
        if (address) resolve(address[1]);
      });
      child.on("exit", () => reject(new Error(`the server ended: ${said}`)));
    });
  }

  /** `path` follows `/api/v1`. */
  request(key: string, method: string, path: string, body?: unknown): Promise<Response> {
    const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
    return fetch(`${this.url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
  }

  /** The result of a request that must succeed. */
  async rest(key: string, method: string, path: string, body?: unknown): Promise<any> {
    const response = await this.request(key, method, path, body);
    const text = await response.text();
    assert.ok(response.ok, `${method} ${path}: ${text}`);
    return JSON.parse(text);
  }

  async stop(): Promise<void> {
    if (this.#process?.kill()) await once(this.#process, "exit");
    rmSync(this.folder, { recursive: true, force: true });
  }
}
