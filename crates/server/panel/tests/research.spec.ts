import { strFromU8, unzipSync } from "fflate";
import { readFileSync } from "node:fs";
import { button, card, expect, field, file, follow, row, SHAPE, submit, test } from "./fixtures";

const PATCH = `--- a/quickjs.c
+++ b/quickjs.c
@@ -100,1 +100,1 @@ static int js_op_define_class(JSContext *ctx, JSValue *sp,
-    before();
+    after();
`;

test("an experiment is compared, and is the evidence of a proposal that is accepted", async ({ page, campaign }) => {
  await campaign.add(SHAPE);
  await campaign.open("/experiments");
  await submit(page, "New experiment", { Question: "Do scopes pay?", Seconds: "2" });
  await expect(card(page, "Experiment 1")).toContainText("finished");
  await expect(row(page, "Edges gained")).toHaveText(/gained[1-9]/);

  const agent = await campaign.issue({ role: "agent", user: "pi" });
  await agent.api("propose", { change: "candidate", reason: "Scopes pay", experiment: 1 });
  await agent.api("add_journal_entry", {
    id: 1,
    round: 1,
    step: "kept",
    text: "More edges",
    calls: 3,
    experiment: 1,
    proposal: 1,
  });
  await agent.api("log_tool_call", {
    tool: "edit_config",
    campaign: campaign.name,
    arguments: "{}",
    result: "Proposal 1",
    failed: false,
    proposal: 1,
  });
  await follow(page, "Research");
  await follow(card(page, "Journal of the research loop"), "Proposal 1");
  const proposal = card(page, "Proposal 1");
  await expect(proposal).toContainText("Scopes pay");
  await expect(proposal).toContainText("+ nodes.");
  await expect(row(card(page, "Evidence: experiment 1"), "Edges gained")).toBeVisible();
  await expect(card(page, "Preview").getByRole("article")).toHaveCount(3);
  await button(page, "Accept").click();
  await expect(proposal).toContainText("accepted");
  expect((await campaign.api("get_config", {})).revision).toBe(1);

  await follow(page, "Activity");
  await follow(page, "Tool calls");
  await expect(row(page, "edit_config").filter({ hasText: campaign.name })).toContainText("accepted");
});

test("an agent's key can only propose, and a person rejects with a comment", async ({ page, campaign }) => {
  const agent = await campaign.issue({ role: "agent", user: "pi" });
  await campaign.open("/configuration?node=WithStatement", agent.key);
  await field(page, "weight").fill("0");
  await expect(button(page, "Apply")).toBeHidden();
  await submit(page, "Propose", { Reason: "No more of it" });
  await follow(page, "Proposals");
  await expect(card(page, "Proposal 1")).toContainText("pending");
  await expect(button(page, "Accept")).toBeHidden();

  await campaign.open("/proposals");
  await submit(page, "Reject", { Comment: "It finds bugs" });
  await expect(card(page, "Proposal 1")).toContainText("It finds bugs");
  expect((await campaign.api("get_config", {})).revision).toBe(0);
});

test("the goal and the notes are shared", async ({ page, campaign }) => {
  await campaign.open("/research");
  const goal = page.getByRole("textbox", { name: "Goal" });
  await goal.fill("Mismatches in classes");
  await campaign.api("set_goal", { text: "Mismatches in eval", version: 0 });
  await expect(page.getByRole("alert")).toContainText("Mismatches in eval");
  await button(page, "Discard mine").click();
  await expect(goal).toHaveValue("Mismatches in eval");
  await goal.fill("Mismatches in both");
  await button(page, "Save").click();
  await expect.poll(async () => (await campaign.api("get_goal", {})).text).toBe("Mismatches in both");

  await field(page, "Note").fill("Static blocks are next");
  await button(page, "Add the note").click();
  await expect(card(page, "Shared notes").getByRole("article")).toContainText("Static blocks are next");
});

test("a skill is generated and downloaded, and its targets and preset are used", async ({ page, campaign }) => {
  await campaign.open("/skills");
  await page.getByLabel("Name").fill("class-bugs");
  await page.getByLabel("Commits").setInputFiles(file("fix.patch", PATCH));
  await page.getByLabel(/^Samples/).setInputFiles(file("shape.js", SHAPE));
  await button(page, "Generate").click();
  await expect(row(page, "function:js_op_define_class")).toBeVisible();

  const downloaded = page.waitForEvent("download");
  await button(page, "Download").click();
  const files = unzipSync(readFileSync(await (await downloaded).path()));
  expect(strFromU8(files["class-bugs/SKILL.md"] ?? new Uint8Array())).toContain("class-bugs");
  await button(page, "Target all").click();
  await expect(button(page, "Targeted")).toBeVisible();
  await button(page, "Save the preset").click();
  await expect(page.getByText("Saved the preset class-bugs.")).toBeVisible();
});
