// The official MCP client, connected to Espalier with one key.

import assert from "node:assert/strict";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { countTokens } from "gpt-tokenizer";
import { binary, type Server } from "./server.ts";

export type Transport = "stdio" | "http";
export type Handshake = "initialize" | "stateless";
export const STATELESS_REVISION = "2026-07-28";
type Arguments = Record<string, unknown>;

export class Connection {
  readonly client: Client;
  /** The tools that have answered without an error. */
  readonly called = new Set<string>();

  private constructor(client: Client) {
    this.client = client;
  }

  static async open(server: Server, key: string, transport: Transport = "http", handshake: Handshake = "initialize") {
    const mode = handshake === "stateless" ? { pin: STATELESS_REVISION } : "legacy";
    const client = new Client({ name: "tests", version: "1" }, { versionNegotiation: { mode } });
    const env = { ESPALIER_URL: server.url, ESPALIER_KEY: key };
    const requestInit = { headers: { authorization: `Bearer ${key}` } };
    await client.connect(
      transport === "stdio"
        ? new StdioClientTransport({ command: binary, args: ["mcp"], env, cwd: server.folder })
        : new StreamableHTTPClientTransport(new URL(`${server.url}/mcp`), { requestInit }),
    );
    return new Connection(client);
  }

  async names(): Promise<string[]> {
    return (await this.client.listTools()).tools.map((tool) => tool.name);
  }

  /** Calls a tool that must succeed with such a text. Returns the text, and what the pattern captured. */
  async check(name: string, given: Arguments, expected: RegExp): Promise<[string, ...string[]]> {
    const text = await this.#call(name, given, false);
    assert.match(text, expected);
    this.called.add(name);
    return [text, ...expected.exec(text)!.slice(1)];
  }

  async refuses(name: string, given: Arguments, expected: RegExp): Promise<void> {
    assert.match(await this.#call(name, given, true), expected);
  }

  /** Every answer of every test is held to the budget of tokens. */
  async #call(name: string, given: Arguments, fails: boolean): Promise<string> {
    const { content, isError = false } = await this.client.callTool({ name, arguments: given });
    const text = content.map((block) => (block.type === "text" ? block.text : "")).join("");
    assert.equal(isError, fails, `${name}: ${text}`);
    assert.ok(countTokens(text) < 2000, `${name} answers with ${countTokens(text)} tokens`);
    return text;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.client.close();
  }
}
