import { button, card, CRASH, expect, field, follow, row, SHAPE, test } from "./fixtures";

test("from a raised weight, by a locked node and its variants, to a finding", async ({ page, campaign }) => {
  await campaign.add(`[1, 2].concat(3);\n${CRASH}`, "crash.js");
  const sample = await campaign.add(SHAPE);

  await test.step("raise ClassDeclaration, see the preview change, and apply", async () => {
    await campaign.open("/configuration");
    await field(page, "Find a node or field").fill("ClassDecl");
    await row(page, "ClassDeclaration").click();
    const tally = card(page, "Preview")
      .getByRole("listitem")
      .filter({ hasText: /^ClassDeclaration / });
    const classes = async () => Number((await tally.innerText()).replace(/\D/g, ""));
    const before = await classes();
    await field(page, "weight").fill("40");
    await expect.poll(classes).toBeGreaterThan(2 * before + 10);
    await expect(card(page, "Not applied yet")).toContainText("+ nodes.ClassDeclaration.weight = 40");
    await button(page, "Apply").click();
    await expect(page.getByText("Revision 1, on quickjs")).toBeVisible();
    expect((await campaign.api("get_config", {})).config).toEqual({ nodes: { ClassDeclaration: { weight: 40 } } });
  });

  const changesToClass = /^- .*(class Shape|area\(side\) \{|side \* side)/;
  await test.step("lock the class of a sample", async () => {
    await follow(page, "Corpus");
    await page.getByRole("searchbox").fill("ClassDeclaration > Identifier.superClass");
    await expect(card(page, "1 sample")).toBeVisible();
    await follow(page, sample.slice(0, 8));
    await follow(page, "Plan");
    await page.getByRole("treeitem", { name: "ClassDeclaration" }).click();
    const previewed = page.waitForResponse(
      (it) => it.url().endsWith("/preview") && !!it.request().postData()?.includes("subtree"),
    );
    await button(page, "Lock subtree").click();
    await previewed;
    await expect(card(page, "Variants").locator("[aria-busy=false] article")).toHaveCount(8);
    await expect(card(page, "Variants").locator(".removed", { hasText: changesToClass })).toHaveCount(0);
    await button(page, "Save plan").click();
    await expect(page.getByText("The plan is saved.")).toBeVisible();
    expect((await campaign.api("get_plan", { id: sample })).plan).toEqual({
      rule: [{ at: "body[0]", lock: "subtree" }],
    });
  });

  await test.step("watch its variants", async () => {
    await campaign.api("start_campaign", {});
    await follow(page, "Watch variants");
    const steps = card(page, "Timeline of job 0").getByRole("article");
    await expect(steps.nth(3)).toBeVisible();
    await button(page, "Pause").click();
    await expect(row(card(page, "Executors"), sample.slice(0, 8))).toBeVisible();
    const frozen = await steps.allInnerTexts();
    expect(frozen.filter((step) => !step.includes(sample.slice(0, 8)))).toEqual([]);
    await expect(steps.locator(".added").first()).toBeVisible();

    const { next } = await campaign.api("read_observer", {});
    await expect.poll(async () => (await campaign.api("read_observer", {})).next).toBeGreaterThan(next);
    expect(await steps.allInnerTexts()).toEqual(frozen);
    await page.keyboard.press(".");
    await expect(steps.first()).not.toHaveText(frozen[0] ?? "", { useInnerText: true });
  });

  await test.step("open the finding", async () => {
    await follow(page, "Findings");
    await row(page, "host_fuzzilli").first().click();
    await expect(card(page, "Reduced sample")).toContainText("FUZZILLI_CRASH");
    await expect(card(page, "Reduced sample")).not.toContainText("concat");
    await expect(card(page, "Facts").getByText("shown", { exact: true })).toHaveCount(3);
  });
});
