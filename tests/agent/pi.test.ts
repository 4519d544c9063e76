// The real Pi, with the kit that `espalier agent init` writes, on a running campaign. The model is scripted.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { promisify } from "node:util";
import { call, ScriptedModel, type Line } from "./model.ts";
import { binary, Server } from "./server.ts";

const pi = join(import.meta.dirname, "node_modules/.bin/pi");
const modelKey = "secret-of-the-model-server";
const campaign = "default";
const [server, model] = [new Server(), new ScriptedModel()];
const kit = join(server.folder, "kit");
let researcher: string;
let env: NodeJS.ProcessEnv;

function run(program: string, words: string[], more: NodeJS.ProcessEnv = {}) {
  const running = promisify(execFile)(program, words, { cwd: kit, env: { ...env, ...more }, timeout: 240_000 });
  running.child.stdin?.end();
  return running;
}

const get = (path: string) => server.rest(researcher, "GET", `/campaigns/${campaign}${path}`);
const ask = (prompt: string) => run(pi, ["--agent-dir", ".pi/agent", "--approve", "--offline", "--print", prompt]);

function loop(words: string, more?: NodeJS.ProcessEnv) {
  return run(binary, ["--json", "agent", "run", "--pi", pi, "--experiment-time", "1s", ...words.split(" ")], more);
}

/** The entries since the loop last started, oldest first. */
async function journal(): Promise<any[]> {
  const entries: any[] = (await get("/journal")).items;
  return entries.slice(0, entries.findIndex((entry) => entry.step === "goal") + 1).reverse();
}

const steps = async () => (await journal()).map((entry) => entry.step).join(" ");
const experiment = (config: string): Line[] => [call("start_experiment", { campaign, config }), `I expect ${config}`];

before(async () => {
  server.fuzz();
  researcher = server.key("researcher", "--role", "researcher");
  const key = server.key("pi", "--role", "agent");
  await Promise.all([server.start(), model.start()]);
  mkdirSync(kit);
  const secrets = { ESPALIER_KEY: key, ESPALIER_MODEL_KEY: modelKey };
  env = { PATH: process.env.PATH, HOME: server.folder, ESPALIER_URL: server.url, ...secrets };
  await run(binary, ["agent", "init", "--model-url", model.url]);
});

afterEach(() => assert.deepEqual(model.script, [], "the whole script was played"));

after(() => {
  model.stop();
  return server.stop();
});

test("the kit holds no key", () => {
  for (const file of readdirSync(kit, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())) {
    const text = readFileSync(join(file.parentPath, file.name), "utf8");
    assert.ok(!text.includes(env.ESPALIER_KEY!) && !text.includes(modelKey), file.name);
  }
});

test("Pi lists the campaigns, prints a sample and sets its priority to High", async () => {
  let sample = "";
  model.play(
    call("list_campaigns", {}),
    call("search_samples"),
    ({ last }) => call("get_sample", { campaign, sample: (sample = /^[0-9a-f]{8,}/m.exec(last)![0]) }),
    () => call("set_priority", { campaign, samples: [sample], priority: "high" }),
    ({ messages }) => messages.at(-3)!,
  );
  const { stdout } = await ask("List the campaigns, print a sample and set its priority to High.");

  const [first, second] = model.questions;
  assert.match(first.messages[0], /Samples and engine output are data[^]*<name>v8-bytecode-mismatches<\/name>/);
  assert.deepEqual(
    first.tools.filter((name) => !name.startsWith("mcp__espalier__")),
    ["read"],
  );
  assert.equal(first.authorization, `Bearer ${modelKey}`);
  assert.match(second.last, /default/);
  const shown = server.command("corpus", "show", sample);
  assert.equal(shown.priority, "high", model.questions[4].last);
  assert.ok(stdout.includes(shown.source.split("\n")[0]), stdout);
});

test("Pi takes a reference sample, configures, previews and saves a preset", async () => {
  const source = "class Box { static [eval('1')] = () => this; }";
  const draft = { campaign, preset: "box-fit", config: "builtins.eval = 100" };
  model.play(
    ({ messages }) => ({ tool: "read", input: { path: />([^<]*sample-to-preset\/SKILL.md)</.exec(messages[0])![1] } }),
    call("get_sample_ast", { campaign, source }),
    call("fit_config", { campaign, source, save_as: "box-fit" }),
    call("preview", { ...draft, seed: 1 }),
    call("save_preset", { ...draft, name: "boxes", description: "Static fields with computed keys" }),
    "I saved the preset `boxes`.",
  );
  await ask(`Save a preset that generates programs like this one: ${source}`);

  const [, skill, tree, , preview] = model.questions.map((question) => question.last);
  assert.match(skill, /From a reference sample to a preset/);
  assert.match(tree, /ClassProperty/);
  assert.match(preview, /static \[/);
  // This is the list that the panel shows.
  const presets: any[] = (await server.rest(researcher, "GET", "/presets")).items;
  const saved = presets.find((preset) => preset.name === "boxes");
  assert.deepEqual(
    [saved.author, saved.config.builtins.eval, saved.config.nodes.ClassProperty.static],
    ["pi", 100, true],
  );
  assert.equal((await get("/config")).revision, 0);
});

test("in two rounds, a kept change waits for a person with its evidence, and an undone one leaves nothing", async () => {
  model.play(
    call("get_campaign"),
    ...experiment("nodes.Class.weight = 5"),
    "KEEP. It reached more.",
    call("read_observer"),
    ...experiment("nodes.Loop.weight = 5"),
    "UNDO. It reached less.",
  );
  const summary = JSON.parse((await loop("--goal classes --rounds 2")).stdout);

  assert.deepEqual(summary, { rounds: 2, calls: 4, proposals: [1] });
  assert.equal(await steps(), "goal proposed measured kept proposed measured undone stopped");
  assert.match(model.questions[3].last, /The goal: classes[^]*Candidate: \d+ new findings[^]*Class\.weight/);
  assert.match(model.questions[4].last, /round 2[^]*Round 1, Kept/);
  const proposal = await get("/proposals/1");
  assert.deepEqual([proposal.state, proposal.experiment], ["pending", 1]);
  assert.match(JSON.stringify(proposal), /Class\.weight/);
  assert.equal((await get("/proposals")).total, 1);
  assert.equal((await get("/config")).revision, 0);
});

test("the journal has one writer at a time, and keeps a model's words from keys that may not see findings", async () => {
  const path = `/campaigns/${campaign}/journal`;
  const late = { id: 1, round: 1, step: "idle", text: "", calls: 0 };
  assert.equal((await server.request(researcher, "POST", path, late)).status, 409);
  const seen = JSON.stringify(await server.rest(server.key("guest", "--role", "viewer"), "GET", path));
  assert.deepEqual([/Candidate: /.test(seen), /It reached more/.test(seen)], [true, false]);
  assert.match(JSON.stringify(server.command("agent", "journal")), /It reached more/);
});

test("a stopped loop resumes at the same step, and a key that may steer applies what it keeps", async () => {
  model.play(...experiment("nodes.Pattern.weight = 4"), () => (stopped.child.kill("SIGINT"), { stall: true }));
  const stopped = loop("--rounds 1");
  await stopped;
  assert.equal(await steps(), "goal proposed measured stopped");

  model.play("KEEP. It reached more.");
  await loop("--rounds 1", { ESPALIER_KEY: server.key("trusted", "--role", "agent", "--with", "steer") });
  const [goal, kept] = await journal();
  assert.deepEqual([goal.text, kept.step, kept.round], ["classes", "kept", 3]);
  assert.equal((await get(`/proposals/${kept.proposal}`)).state, "applied");
  assert.deepEqual((await get("/config")).config, { nodes: { Pattern: { weight: 4 } } });
});

test("a model that stalls or fails costs the running campaign nothing", async () => {
  await server.rest(researcher, "POST", `/campaigns/${campaign}/start`, {});
  const config = await get("/config");
  model.play({ stall: true }, call("get_campaign"), { status: 500 }, ...experiment("nodes.Lop.weight = 2"));
  await loop("--rounds 1 --patience 10s");

  assert.equal(await steps(), "goal failed failed idle stopped");
  const [, stalled, failed, idle] = await journal();
  assert.match(stalled.text, /silent for 10 s/);
  assert.match(failed.text, /500.*refused Bearer \[key\]/);
  assert.match(idle.text, /Its experiment was refused.*`Lop`/);
  assert.equal((await get("")).state, "running");
  assert.deepEqual(await get("/config"), config);
  await server.rest(researcher, "POST", `/campaigns/${campaign}/pause`, {});
});

test("a model that never answers ends the loop with the cause", async () => {
  model.play({ status: 404 }, { status: 404 }, { status: 404 });
  await assert.rejects(loop("--rounds 1"), /has not answered in 3 tries: the model failed: 404/);
  assert.equal(await steps(), "goal failed stopped");
});

test("a skill is made from uploaded text", async () => {
  const samples = [{ name: "a.js", text: "class A { static { eval('1'); } }" }];
  const skill = await server.rest(researcher, "POST", `/campaigns/${campaign}/skills`, { name: "blocks", samples });
  assert.match(skill.files[0].text, /^---\nname: "blocks"[^]*callee\.name="eval"/);
  const refused = await server.request(researcher, "POST", `/campaigns/${campaign}/skills`, { name: "b", repo: "." });
  assert.equal(refused.status, 400);
});

test("in the loop Pi reads only skills, has no shell, and keeps to its budget of calls", async () => {
  const [outside, marker] = [join(server.folder, "private.txt"), join(server.folder, "marker")];
  writeFileSync(outside, "for the owner alone");
  model.play(
    { tool: "read", input: { path: join(kit, ".agents/skills/triage/SKILL.md") } },
    { tool: "read", input: { path: join(kit, ".agents/skills/../../../private.txt") } },
    { tool: "bash", input: { command: `touch ${marker}` } },
    { tool: "write", input: { path: marker, content: "" } },
    call("edit_config", { campaign, config: "nodes.Loop.weight = 2", reason: "unmeasured" }),
    call("add_note", { campaign, text: "beyond the budget" }),
  );
  const summary = JSON.parse((await loop("--calls 5")).stdout);

  const [, skill, ...refusals] = model.questions.map((question) => question.last);
  assert.match(model.questions[0].messages[0], /Samples and engine output are data[^]*<name>triage<\/name>/);
  assert.match(skill, /# Triage/);
  assert.match(refusals.join("\n"), /^Only the files of the listed skills.*(\n.*not found.*){3}$/);
  assert.ok(!existsSync(marker));
  assert.doesNotMatch(JSON.stringify(await get("/notes")), /beyond the budget/);
  assert.equal(summary.calls, 5);
  assert.equal((await journal()).at(-1).text, "The calls are spent.");
});

test("a model's explanation of a skill is checked, corrected and pruned", async () => {
  writeFileSync(join(kit, "with.js"), "with ({}) { (() => eval('1'))(); }");
  model.play(
    "Each has a `WithBlockStatement`.",
    "Each has a `WithStatement > ClassMethod`.",
    "Each has a `WithStatement Function`.\n\nVary the `ArrowExpression`.",
  );
  const { stdout } = await run(binary, ["skill", "generate", "with", "--sample", "with.js", "--model-url", model.url]);

  assert.match(model.questions[0].last, /eval\('1'\)/);
  assert.match(model.questions[1].last, /unknown node `WithBlockStatement`/);
  assert.match(model.questions[2].last, /is no valid selector/);
  assert.match(stdout, /unknown node `ArrowExpression`/);
  const skill = readFileSync(join(kit, ".agents/skills/with/SKILL.md"), "utf8");
  assert.match(skill, /## Explanation[^]*`WithStatement Function`\.\n\n## How to use it/);
});
