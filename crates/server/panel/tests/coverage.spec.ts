import { button, card, expect, field, follow, retype, row, SHAPE, test } from "./fixtures";

test("the playground runs a program, lists what it reached in order, and adds it", async ({ page, campaign }) => {
  await campaign.open("/playground");
  await retype(page.getByRole("textbox", { name: "Program" }), "console.log(JSON.stringify([3, 1].toSorted()));");
  await page.keyboard.press("Control+Enter");
  await expect(card(page, "Output")).toContainText("[1,3]");

  const order = async (name: string) => {
    await field(page, "Filter").fill(name);
    return parseInt(await page.getByRole("link", { name }).first().innerText());
  };
  expect(await order("js_array_toSorted")).toBeLessThan(await order("js_json_stringify"));
  await button(page, "Add to the corpus").click();
  await expect(page.getByText("Added 1 sample.")).toBeVisible();

  await retype(page.getByRole("textbox", { name: "Program" }), "for (;;);");
  await field(page, "Timeout in ms").fill("100");
  await button(page, "Run").click();
  await expect(card(page, "Output").locator(".badge")).toHaveText("timed out");
});

test("the treemap leads to a line, its samples, and a target", async ({ page, campaign }) => {
  await campaign.open("/coverage");
  await expect(page.getByText("There is no coverage yet")).toBeVisible();
  const sample = await campaign.add(SHAPE);
  await campaign.api("start_campaign", {});
  await expect.poll(async () => (await campaign.api("get_campaign", {})).figures.edges).toBeGreaterThan(0);
  await campaign.api("pause_campaign", {});

  await page.reload();
  await page.getByRole("link", { name: /quickjs\.c: [\d.]+% of/ }).click();
  await expect(page.getByRole("link", { name: /^JS_CallInternal: / })).toBeVisible();
  await follow(page, "Unreached");
  await expect(row(page, /0 \/ \d/).first()).toBeVisible();

  await campaign.open("/coverage?within=function:js_op_define_class");
  const line = page.getByRole("link", { name: /^Line \d+: [1-9]/ }).first();
  const number = parseInt(await line.innerText());
  await expect(card(page, "Source")).toContainText("JS_");
  await line.click();
  await expect(row(card(page, "Samples that reach the line"), sample.slice(0, 8))).toBeVisible();
  await button(page, "Target this line").click();
  await expect(button(page, "Targeted")).toBeDisabled();

  await follow(page, "Targets");
  await expect(row(page, `quickjs.c:${number}`)).toBeVisible();
  await button(page, /^Remove file:/).click();
  await expect(page.getByText("It aims at the whole engine")).toBeVisible();
});
