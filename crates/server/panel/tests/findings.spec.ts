import { button, card, CRASH, expect, field, follow, row, test } from "./fixtures";

/** V8 13.6 resolves `own` in one way when it compiles the arrow with the `eval`, and in another when it does so later. */
const MISMATCH = `(function own() {
  var closure;
  for (let each of [1, 2]) eval("var own; closure = () => [own, each]");
  closure();
})();`;

test("a crash is reduced, reported, noted and given a status", async ({ page, campaign }) => {
  await campaign.open("/findings");
  await expect(page.getByText("No findings here")).toBeVisible();
  await campaign.add(`[1].concat(2);\n${CRASH}`);
  await row(page, "crash").click();
  await button(page, "Reduce now").click();
  await expect(card(page, "Reduced sample")).not.toContainText("concat");

  await follow(page, "Report");
  await expect(card(page, "Markdown for a bug tracker")).toContainText("Reproduced: in 3 of 3");
  const downloaded = page.waitForEvent("download");
  await button(page, "reproducer.js").click();
  expect((await downloaded).suggestedFilename()).toBe("reproducer.js");

  await follow(page, "Triage");
  await field(page, "Note").fill("The shell's own test");
  await button(page, "Add the note").click();
  await expect(row(page, "The shell's own test")).toBeVisible();
  await button(page, "Recheck on all").click();
  await expect(row(page, "quickjs")).toContainText("occurs");
  await field(page, "Status").selectOption("confirmed");
  await follow(page, "Findings");
  await expect(row(page, "crash")).toContainText("confirmed");
});

test("a bytecode mismatch is shown side by side, and again in the playground", async ({ page, campaign }) => {
  await campaign.api("change_campaign", { engine: "v8", oracles: ["bytecode"] });
  await campaign.add(MISMATCH);
  await campaign.api("start_campaign", {});
  await campaign.open("/findings");
  await row(page, "LdaLookupGlobalSlot or LdaLookupSlot").click();
  await campaign.api("pause_campaign", {});
  const differing = row(page, "LdaLookupGlobalSlot").first().locator(".changed");
  await expect(card(page, "Bytecode diff").getByRole("columnheader")).toHaveText(["eager", "lazy"]);
  await expect(differing).toHaveText([/^LdaLookupGlobalSlot/, /^LdaLookupSlot/]);

  await follow(page, "Open in playground");
  await expect(field(page, "bytecode")).toBeChecked();
  await button(page, "Run").click();
  await expect(card(page, "Output")).toContainText("bytecode mismatch");
  await expect(differing).toHaveCount(2);
});
