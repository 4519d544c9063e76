import { button, card, expect, field, file, follow, retype, row, SHAPE, submit, test } from "./fixtures";

test("the forms edit flags, choices, lengths, rules and many nodes at once", async ({ page, campaign }) => {
  await campaign.open("/configuration?node=FunctionDeclaration");
  await field(page, "async").fill("0.75");
  await field(page, "params most count").fill("5");

  await row(page, "BinaryExpression").click();
  await field(page, "Choices for operator").click();
  await button(page, "Only **").click();
  await field(page, "A choice for operator").fill(">>>");
  await page.keyboard.press("Enter");
  await field(page, "operator **").fill("3");

  await field(page, "Find a node or field").fill("WhileStatement");
  await field(page, "Select all").check();
  await button(page, "Never").click();

  await field(page, "Where the settings hold").selectOption("Within a new selector…");
  await field(page, "Selector").fill("ClassProperty > .value");
  await field(page, "weight").fill("20");

  await follow(page, "Settings");
  await field(page, "size").fill("900");
  await page.keyboard.press("Control+s");
  await expect(page.getByText("Revision 1 is in force.")).toBeVisible();
  expect((await campaign.api("get_config", {})).config).toEqual({
    nodes: {
      FunctionDeclaration: { async: 0.75, params: { count: [0, 5] } },
      BinaryExpression: { operator: { "**": 3, ">>>": 1 } },
      WhileStatement: { weight: 0 },
      DoWhileStatement: { weight: 0 },
    },
    rule: [{ match: "ClassProperty > .value", nodes: { BinaryExpression: { weight: 20 } } }],
    program: { size: 900 },
  });
});

test("the text and the forms are one draft, which outlasts a reload", async ({ page, campaign }) => {
  await campaign.open("/configuration?tab=text");
  const editor = page.getByRole("textbox", { name: "Configuration" });
  await retype(editor, "[nodes.Loops]\nweight = 2");
  await expect(page.getByRole("alert")).toContainText("`Loop`");
  await retype(editor, "[nodes.Loop]\nweight = 2");
  await expect(card(page, "Not applied yet")).toContainText("nodes.Loop.weight = 2");
  await page.reload();
  await follow(page, "Nodes");
  await expect(row(page, /^Loop/)).toContainText("2");
});

test("two editors do not overwrite each other", async ({ page, campaign }) => {
  await campaign.open("/configuration?node=IfStatement");
  await field(page, "weight").fill("7");
  await campaign.api("change_config", { edit: { set: [["nodes.WithStatement.weight", "0"]] }, base_revision: 0 });
  await expect(page.getByRole("alert")).toContainText("+ nodes.WithStatement.weight = 0");
  await expect(button(page, "Apply")).toBeDisabled();
  await button(page, "Put my changes on top").click();
  await button(page, "Apply").click();
  await expect(page.getByText("Revision 2 is in force.")).toBeVisible();
  expect((await campaign.api("get_config", {})).config).toEqual({
    nodes: { IfStatement: { weight: 7 }, WithStatement: { weight: 0 } },
  });
});

test("a fitted preset is saved, reviewed, applied and undone", async ({ page, campaign }) => {
  await campaign.open("/configuration");
  await submit(page, "Fit to samples", { Samples: [file("shape.js", SHAPE)] });
  await submit(page, "Save as preset", { Name: "shapely", "What it aims at": "Small classes" });
  await button(page, "Discard").click();

  await follow(page, "Presets");
  await row(page, "shapely").click();
  await expect(card(page, "shapely")).toContainText("+ nodes.ClassDeclaration.superClass");
  await expect(card(page, "Preview")).toContainText("class ");
  await button(page, "Apply preset").click();
  await expect(card(page, "shapely")).toContainText("No difference.");

  await follow(page, "Revisions");
  await expect(card(page, "Revision 1")).toContainText("+ nodes.ClassDeclaration.superClass");
  await button(page, "Undo the latest change").click();
  await expect(card(page, "Revision 2")).toContainText("- nodes.ClassDeclaration.superClass");
});
