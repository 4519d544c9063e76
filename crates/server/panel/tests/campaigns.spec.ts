import { button, card, expect, field, file, follow, row, SHAPE, submit, test } from "./fixtures";

test("a campaign is made from files, charted, paused, cloned and archived", async ({ page, campaign }) => {
  await campaign.open("");
  await expect(page.getByText("Nothing to chart yet")).toBeVisible();
  await follow(page, "Campaigns");
  await submit(page, "New campaign", {
    Name: "shapes",
    "First samples": [file("shape.js", SHAPE), file("broken.js", "let = ;(")],
  });
  await expect(page.getByText("Added 1 sample.")).toBeVisible();
  await expect(row(page, "broken.js:1")).toContainText("skipped");

  await expect(page.getByRole("group", { name: "Runs a second" })).toHaveText(/second[1-9]/);
  for (const chart of ["Coverage", "Speed", "Valid share", "Findings"])
    await expect(card(page, chart).locator("canvas")).toBeVisible();
  await expect(row(card(page, "Yield of each mutator"), "generate")).toBeVisible();
  await button(page, "Pause").click();
  await expect(button(page, "Resume")).toBeVisible();

  await submit(page, "Settings", { Jobs: "2" });
  await submit(page, "Clone", { Name: "more-shapes" });
  await expect(page.getByRole("heading", { name: "more-shapes" })).toBeVisible();
  await expect(page.getByText("quickjs · 2 jobs")).toBeVisible();
  await button(page, "Archive").click();
  await expect(button(page, "Restore")).toBeVisible();

  await follow(page, "Campaigns");
  await expect(row(page, /^shapes/)).toContainText("paused");
  await expect(row(page, "more-shapes")).toBeHidden();
  await field(page, "Show archived").check();
  await expect(row(page, "more-shapes")).toContainText("archived");
});

test("a refusal stays in the form, with its cause", async ({ page, campaign }) => {
  await campaign.open("");
  await follow(page, "Campaigns");
  await button(page, "New campaign").click();
  await field(page, "Name").fill(campaign.name);
  await button(page, "Create").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("already");
  await page.getByLabel("First samples").setInputFiles(file("latin.js", Buffer.from("'\xe9'", "latin1")));
  await expect(page.getByText("latin.js is not UTF-8")).toBeVisible();
});
