// An extension for Pi that holds it to one step of the research loop.

import { readFile, realpath } from "node:fs/promises";
import { resolve, sep } from "node:path";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

/** `Limits` in research/pi.rs. */
interface Limits {
  campaign: string;
  calls: number;
  experiment_seconds: number;
  /** Without symbolic links. */
  skill_folders: string[];
}

const PAGE_CHARACTERS = 8000;

export default function guard(pi: ExtensionAPI): void {
  const limits: Limits = JSON.parse(process.env.ESPALIER_LIMITS ?? "");
  const isExperiment = (tool: string) => tool.endsWith("__start_experiment");
  let calls = 0;
  let experiment: string | undefined;

  // Pi's own `read` is switched off, so no file can be read if this one fails to load.
  pi.registerTool({
    name: "read",
    label: "read",
    description: "Read a file of a skill.",
    parameters: {
      type: "object",
      properties: { path: { type: "string" }, page: { type: "integer", minimum: 1 } },
      required: ["path"],
    },
    async execute(_id, input) {
      const { path, page = 1 } = input as { path: string; page?: number };
      const file = await realpath(resolve(path)).catch(() => "");
      if (!limits.skill_folders.some((folder) => file.startsWith(folder + sep))) {
        throw new Error("Only the files of the listed skills can be read. Give an absolute path.");
      }
      const [whole, end] = [await readFile(file, "utf8"), page * PAGE_CHARACTERS];
      const more = whole.length > end ? `\n[There is more: call again with page=${page + 1}.]` : "";
      return { content: [{ type: "text", text: whole.slice(end - PAGE_CHARACTERS, end) + more }], details: {} };
    },
  });

  // By itself, Pi goes on without a server that it cannot reach.
  pi.on("turn_start", () => {
    if (pi.getActiveTools().some(isExperiment)) return;
    console.error("it could not get Espalier's tools from /mcp");
    process.exit(1);
  });

  pi.on("tool_execution_start", () => void calls++);

  pi.on("tool_call", ({ toolName, toolCallId, input }) => {
    if (calls > limits.calls) return { block: true, reason: "The budget of calls is spent.", terminate: true };
    if ("campaign" in input && input.campaign !== limits.campaign) {
      return { block: true, reason: `Use campaign=${JSON.stringify(limits.campaign)}.` };
    }
    if (isExperiment(toolName)) {
      if (experiment)
        return { block: true, reason: "A round has one experiment. Say what you expect of it, and stop." };
      experiment = toolCallId;
      Object.assign(input, { seconds: limits.experiment_seconds });
    }
    return undefined;
  });

  pi.on("tool_execution_end", ({ toolCallId, isError }) => {
    if (isError && toolCallId === experiment) experiment = undefined;
  });
}
