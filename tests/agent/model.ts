// A scripted stand-in for a language model, behind the OpenAI-compatible API on the loopback interface.

import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

/** What the model was sent. */
export interface Question {
  /** The text of each message, the system prompt first. */
  messages: string[];
  last: string;
  tools: string[];
  authorization?: string;
}

/** Words, a call of a tool, a status without an answer, or silence. */
export type Reply = string | { tool: string; input: object } | { status: number } | { stall: true };
export type Line = Reply | ((question: Question) => Reply);

/** A call of one of Espalier's tools. */
export function call(tool: string, input: object = { campaign: "default" }): Reply {
  return { tool: `mcp__espalier__${tool}`, input };
}

export class ScriptedModel {
  /** Each request takes the next line. */
  script: Line[] = [];
  questions: Question[] = [];
  url = "";
  #server = createServer(async (request, response) => {
    if (request.url === "/v1/models") {
      response.end(JSON.stringify({ data: [{ id: "scripted", max_model_len: 65536 }] }));
    } else {
      this.#answer(await json(request), request.headers.authorization, response);
    }
  });

  async start(): Promise<void> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/v1`;
  }

  stop(): void {
    this.#server.close().closeAllConnections();
  }

  play(...script: Line[]): void {
    [this.script, this.questions] = [script, []];
  }

  #answer(body: any, authorization: string | undefined, response: ServerResponse): void {
    const text = ({ content }: any) => (Array.isArray(content) ? content.map((part) => part.text).join("") : content);
    const messages: string[] = body.messages.map((message: any) => text(message) ?? "");
    const tools = (body.tools ?? []).map((tool: any) => tool.function.name);
    const question = { messages, last: messages.at(-1)!, tools, authorization };
    const id = `call_${this.questions.push(question)}`;
    const line = this.script.shift() ?? { status: 500 };
    const reply = typeof line === "function" ? line(question) : line;

    const send = (message: object, finish_reason: string) => {
      if (!body.stream) return response.end(JSON.stringify({ choices: [{ message, finish_reason }] }));
      const chunk = JSON.stringify({ choices: [{ index: 0, delta: message, finish_reason }] });
      return response.setHeader("content-type", "text/event-stream").end(`data: ${chunk}\n\ndata: [DONE]\n\n`);
    };
    if (typeof reply === "string") {
      send({ role: "assistant", content: reply }, "stop");
    } else if ("tool" in reply) {
      const called = { name: reply.tool, arguments: JSON.stringify(reply.input) };
      send({ role: "assistant", tool_calls: [{ index: 0, id, type: "function", function: called }] }, "tool_calls");
    } else if ("status" in reply) {
      response.writeHead(reply.status).end(JSON.stringify({ error: { message: `refused ${authorization}` } }));
    }
  }
}
