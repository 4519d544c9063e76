import { button, card, expect, field, file, follow, row, SHAPE, submit, test } from "./fixtures";

test("samples are uploaded, paged, searched, and given priorities and tags", async ({ page, campaign }) => {
  await campaign.open("/corpus");
  await expect(page.getByText("The corpus is empty")).toBeVisible();
  const numbers = Array.from({ length: 60 }, (_, at) => file(`${at}.js`, `let number = ${at};`));
  await submit(page, "Upload", {
    "JavaScript files": [...numbers, file("shape.js", `\ufeff${SHAPE.replaceAll("\n", "\r\n")}`)],
  });
  await expect(page.getByText("1–50 of 61")).toBeVisible();
  await page.keyboard.press("]");
  await expect(page.getByText("51–61 of 61")).toBeVisible();

  await page.keyboard.press("/");
  await page.keyboard.type("ClassDeclaratoin");
  await expect(page.getByRole("alert")).toContainText("`ClassDeclaration`");
  await page.getByRole("searchbox").fill("VariableDeclaration[kind=let]");
  await expect(card(page, "60 samples")).toBeVisible();
  await field(page, "Select all").check();
  await field(page, "All 60 that match").check();
  await field(page, "Set priority").selectOption("low");
  await expect(page.getByText("Changed 60 samples.")).toBeVisible();

  await page.getByRole("searchbox").fill("");
  await field(page, "Priority").selectOption("normal");
  await expect(card(page, "1 sample")).toBeVisible();
  await row(page, "Shape").press("Enter");
  await submit(page, "Tag", { "Tags to add": "classes" });
  await follow(page, "classes");
  await expect(row(page, "Shape")).toContainText("classes");
});

test("a sample's code and tree are linked both ways", async ({ page, campaign }) => {
  const id = await campaign.add(`const 𝒳 = 1;\n${SHAPE}`);
  await campaign.open(`/corpus/${id}`);
  const [code, selected] = [card(page, "Code"), page.getByRole("treeitem", { selected: true })];
  await code.getByText("Object", { exact: true }).click();
  await expect(selected).toHaveText("superClassIdentifierObject");
  await code.getByText("*", { exact: true }).click();
  await expect(page).toHaveURL(/argument/);

  await page.getByRole("treeitem", { name: "ReturnStatement" }).click();
  await expect(code.locator(".selected")).toHaveText("return side * side;");
  await page.keyboard.press("ArrowDown");
  await page.reload();
  await expect(selected).toContainText("BinaryExpression");
  await expect(code.locator(".selected")).toHaveText("side * side");

  await follow(page, "Lineage");
  await expect(page.locator(".added").first()).toContainText("const 𝒳");
  await campaign.add(SHAPE);
  await follow(page, "Related");
  await expect(row(page, "Sample")).toHaveCount(1);
});

test("a node is configured while someone else changes the plan", async ({ page, campaign }) => {
  const id = await campaign.add(SHAPE);
  const path = "body[0].body.body[0].body.body[0].argument";
  await campaign.open(`/corpus/${id}?tab=plan&node=${path}`);
  await card(page, "BinaryExpression").getByLabel("weight", { exact: true }).first().fill("1000");
  await page.getByText("Settings for BinaryExpression here").click();
  await field(page, "Choices for operator").click();
  await button(page, "Only >>>").click();
  await expect(card(page, "Variants")).toContainText(">>>");

  const { version } = await campaign.api("get_plan", { id });
  await campaign.api("set_plan", { id, version, plan: "[[rule]]\nmatch = 'ArrayExpression'\nlock = 'subtree'" });
  await button(page, "Put my changes on top").click();
  await expect(card(page, "Code").locator(".locked")).toHaveText("[1, 2, 3]");
  await button(page, "Save plan").click();
  await expect(page.getByText("The plan is saved.")).toBeVisible();
  await button(page, "All rules").click();
  await expect(row(page, path)).toContainText("nodes, weight");
  expect((await campaign.api("get_plan", { id })).plan).toEqual({
    rule: [
      { match: "ArrayExpression", lock: "subtree" },
      { at: path, weight: 1000, nodes: { BinaryExpression: { operator: { ">>>": 1 } } } },
    ],
  });
});
