// The researcher stays in charge, whether an agent uses the tools or plain REST.

import assert from "node:assert/strict";
import { after, before, test, type TestContext } from "node:test";
import { Connection } from "./connection.ts";
import { Server } from "./server.ts";

const PLAN = 'rule = [{ at = "body[0]", lock = "subtree" }]';
const server = new Server();
const reason = "Because";
let researcher: string;
let campaigns = 0;

before(async () => {
  researcher = server.key("author");
  await server.start("--cores", "4");
});
after(() => server.stop());

/** A new campaign with one sample, and an agent that works on it. */
async function begin(context: TestContext, ...options: string[]) {
  const campaign = `campaign-${++campaigns}`;
  await server.rest(researcher, "POST", "/campaigns", { name: campaign });
  const key = server.key("pi", "--role", "agent", ...options);
  const agent = await Connection.open(server, key);
  context.after(() => agent.client.close());
  const check = (name: string, given: object, expected: RegExp) => agent.check(name, { campaign, ...given }, expected);
  const [, sample] = await check("upload_sample", { source: "let a = 1; a++;" }, /Sample (\w+)/);
  const base = `/campaigns/${campaign}`;
  const read = (path: string) => server.rest(researcher, "GET", base + path);
  const command = (...words: string[]) => server.command("--campaign", campaign, ...words);
  const steering = async () => ({
    config: (await read("/config")).config,
    plan: (await read(`/samples/${sample}`)).has_plan,
    targets: (await read("/targets")).targets.map((target: { name: string }) => target.name),
  });
  const proposeAll = async (expected: RegExp) => {
    await check("edit_config", { config: "nodes.Loop.weight = 3", reason }, expected);
    await check("set_plan", { sample, plan: PLAN, reason }, expected);
    await check("set_targets", { targets: ["function:js_json_parse"], reason }, expected);
  };
  return { campaign, key, agent, check, sample, base, read, command, steering, proposeAll };
}

const UNTOUCHED = { config: {}, plan: false, targets: [] };
const STEERED = { config: { nodes: { Loop: { weight: 3 } } }, plan: true, targets: ["function:js_json_parse"] };

async function refused(response: Promise<Response>, status: number, detail: RegExp) {
  const problem: any = await (await response).json();
  assert.equal(problem.status, status, JSON.stringify(problem));
  assert.match(problem.detail, detail);
}

test("a change and its undoing both wait for a person", async (context) => {
  const { campaign, check, base, command, steering, proposeAll } = await begin(context);
  await proposeAll(/is pending/);
  assert.deepEqual(await steering(), UNTOUCHED);
  const { changes, preview } = command("proposal", "show", "1");
  assert.deepEqual(changes, [{ key: "nodes.Loop.weight", before: null, after: "3" }]);
  assert.equal(preview.programs.length, 3);

  command("proposal", "accept", "1");
  for (const number of [2, 3]) await server.rest(researcher, "POST", `${base}/proposals/${number}/accept`, {});
  assert.deepEqual(await steering(), STEERED);
  assert.throws(() => command("proposal", "reject", "1"), /has been accepted already/);

  for (const id of [1, 2, 3]) await check("undo_proposal", { id, reason }, /is pending.*\nIt takes back/);
  assert.deepEqual(await steering(), STEERED);
  command("proposal", "reject", "4", "--comment", "Keep the loops");
  for (const number of ["5", "6"]) command("proposal", "accept", number);
  assert.deepEqual(await steering(), { ...UNTOUCHED, config: STEERED.config });
  await check("get_proposals", { id: 4 }, /is rejected[^]*Keep the loops/);
  assert.deepEqual(command("proposal", "list"), []);

  const { items } = await server.rest(researcher, "GET", `/tool-calls?campaign=${campaign}`);
  const confirmed = items.reverse().map((call: { confirmed: boolean | null }) => call.confirmed);
  assert.deepEqual(confirmed, [null, true, true, true, false, true, true, null]);
});

test("a key that was granted direct changes makes and undoes them at once", async (context) => {
  const { campaign, check, steering, proposeAll } = await begin(context, "--with", "steer");
  await proposeAll(/is applied/);
  assert.deepEqual(await steering(), STEERED);
  for (const id of [1, 2, 3]) await check("undo_proposal", { id, reason }, /is applied/);
  assert.deepEqual(await steering(), UNTOUCHED);

  await using lent = await Connection.open(server, researcher);
  await lent.check("edit_config", { campaign, preset: "classes", reason }, /is pending/);
});

test("a proposal overwrites no later change", async (context) => {
  const { sample, base, read, command, steering, proposeAll, check } = await begin(context);
  await proposeAll(/is pending/);
  command("config", "set", "nodes.Loop.weight", "7", "program.size", "99");
  const { version } = await read(`/samples/${sample}/plan`);
  await server.rest(researcher, "PUT", `${base}/samples/${sample}/plan`, { plan: PLAN.replace("0", "1"), version });
  await server.rest(researcher, "POST", `${base}/targets`, { targets: [{ region: "function:js_array_*" }] });

  assert.equal((await read("/proposals?state=stale")).total, 3);
  await check("get_proposals", { id: 1 }, /is stale/);
  for (const number of [1, 2, 3]) {
    await refused(server.request(researcher, "POST", `${base}/proposals/${number}/accept`, {}), 409, /stale/);
  }
  command("config", "unset", "nodes.Loop.weight");
  command("proposal", "accept", "1");
  assert.deepEqual((await steering()).config, { ...STEERED.config, program: { size: 99 } });
});

test("an experiment is evidence only for what it tried", async (context) => {
  const { campaign, agent, check, command, steering } = await begin(context);
  await check("start_experiment", { config: "nodes.Loop.weight = 3", seconds: 1 }, /Experiment 1/);
  await check("get_experiment", { id: 1 }, /finished/);
  assert.deepEqual(await steering(), UNTOUCHED);
  const other = { campaign, config: "nodes.Loop.weight = 4", reason, experiment: 1 };
  await agent.refuses("edit_config", other, /tried another change/);

  command("config", "set", "program.size", "99");
  await check("edit_config", { reason, experiment: 1 }, /evidence is experiment 1/);
  command("proposal", "accept", "1");
  assert.deepEqual((await steering()).config, { ...STEERED.config, program: { size: 99 } });
});

test("a plan for a reproducer is hidden from a key without findings", async (context) => {
  const { base, check } = await begin(context);
  const [, sample] = await check("upload_sample", { source: "fuzzilli('FUZZILLI_CRASH', 0);" }, /Sample (\w+)/);
  await check("set_plan", { sample, plan: PLAN, reason }, /Proposal 1 is pending/);
  const narrow = server.key("other", "--role", "agent", "--without", "findings");
  assert.equal((await server.rest(narrow, "GET", `${base}/proposals`)).total, 0);
  await refused(server.request(narrow, "GET", `${base}/proposals/1`), 404, /no proposal 1/);
});

test("plain REST offers an agent's key no way around review", async (context) => {
  const { key, sample, base, read, command, steering, proposeAll } = await begin(context);
  await proposeAll(/is pending/);
  const theirs = await server.rest(researcher, "PUT", "/presets/theirs", { config: "", description: "A person's" });
  const [{ version }, targets] = [await read(`/samples/${sample}/plan`), [{ region: "function:js_json_parse" }]];
  const edits = [{ set: [["nodes.Loop.weight", "3"]] }, { preset: "classes" }, "undo", { restore: 0 }];
  const attempts: [string, string, object?][] = [
    ...edits.map((edit): [string, string, object] => ["PATCH", `${base}/config`, { edit, base_revision: 0 }]),
    ["PUT", `${base}/samples/${sample}/plan`, { plan: PLAN, version }],
    ["PUT", `${base}/targets`, { targets, version: 0 }],
    ["POST", `${base}/targets`, { targets }],
    ["DELETE", `${base}/targets?name=any`],
    ["PUT", `${base}/goal`, { text: "Mine", version: 0 }],
    ["PATCH", `${base}/samples`, { samples: { ids: [sample] }, share: 0.9 }],
    ["POST", `${base}/proposals`, { change: { targets }, reason, direct: true }],
    ["POST", `${base}/proposals/1/undo`, { reason, direct: true }],
    ["POST", `${base}/proposals/1/accept`, {}],
    ["POST", `${base}/proposals/1/reject`, {}],
    ["PATCH", base, { oracles: ["jit"] }],
    ["POST", `${base}/clone`, { name: "mine" }],
    ["POST", "/campaigns", { name: "mine", preset: "classes" }],
    ["PUT", "/presets/theirs", { config: "", description: "Mine", version: theirs.version }],
    ["DELETE", `/presets/theirs?version=${theirs.version}`],
    ["POST", "/keys", { role: "researcher" }],
  ];
  for (const [method, path, body] of attempts) await refused(server.request(key, method, path, body), 403, /key/);

  const files = [{ name: "a.js", text: "let a = 1; a++;" }];
  await refused(server.request(key, "POST", `${base}/samples`, { files, plan: PLAN }), 400, /unknown field/);
  await server.request(key, "POST", `${base}/samples`, { files: [{ ...files[0], plan: PLAN, share: 0.9 }] });
  assert.deepEqual(await steering(), UNTOUCHED);
  assert.equal((await read(`/samples/${sample}`)).share, 0);
  assert.throws(() => command("key", "create", "pi", "--role", "agent", "--with", "review"), /cannot have `review`/);

  const other = server.key("pi", "--role", "agent");
  await refused(server.request(other, "POST", `${base}/proposals/1/undo`, { reason }), 403, /only the key that made/);
  const reviewer = server.key("reviewer", "--without", "steer");
  await server.rest(reviewer, "POST", `${base}/proposals`, { change: { targets }, reason });
  await refused(server.request(reviewer, "POST", `${base}/proposals/4/accept`, {}), 403, /its own/);
});
