import { button, expect, field, follow, row, SHAPE, submit, test } from "./fixtures";

test("a key is issued, shown once, signs in, and is revoked", async ({ page, campaign, server }) => {
  await campaign.open("");
  await follow(page, "Keys");
  expect(page.url()).not.toContain(server.key);
  await submit(page, "New key", { "What it is for": "a laptop" });
  const key = await page.getByRole("status").locator("code").innerText();
  await follow(page, "Activity");
  await expect(row(page, "create key").first()).toContainText("a laptop");
  await follow(page, "Keys");
  await expect(row(page, "a laptop")).toBeVisible();
  await expect(page.getByText(key)).toBeHidden();

  const signIn = async (key: string) => {
    await field(page, "Key").fill(key);
    await button(page, "Sign in").click();
  };
  await button(page, /^Sign out/).click();
  await signIn("nonsense");
  await expect(page.getByRole("alert")).toContainText("not known");
  await signIn(key);
  await expect(page.getByText("Your key does not open this screen")).toBeVisible();
  await follow(page, "Campaigns");
  const { items } = await campaign.api("list_keys", {});
  await campaign.api("revoke_key", { id: items.find(({ name }) => name === "a laptop")?.id ?? 0 });
  await expect(page.getByRole("alert")).toContainText("revoked");

  await signIn(server.key);
  await follow(page, "Keys");
  await expect(row(page, "a laptop")).toContainText("revoked");
});

test("a viewer sees no control that would be refused", async ({ page, campaign }) => {
  const id = await campaign.add(SHAPE);
  const { key } = await campaign.issue({ role: "viewer", campaigns: [campaign.name] });
  const refused: string[] = [];
  page.on("response", (response) => response.status() === 403 && refused.push(response.url()));
  await campaign.open("", key);
  const screens = page.getByRole("navigation", { name: "Screens" });
  await expect(screens.getByRole("option")).toHaveText([campaign.name]);
  await expect(screens.getByRole("link", { name: /Findings|Playground/ })).toHaveCount(0);

  const changing = button(page.getByRole("main"), /^(Start|Archive|Add|Apply|Propose|Upload|Save|Tag|New|Fit)/);
  for (const screen of ["", "/configuration", "/corpus", `/corpus/${id}?tab=plan`, "/research", "/experiments"]) {
    await campaign.open(screen, key);
    await expect(page.getByRole("heading", { level: 1 })).toBeVisible();
    await expect(page.locator(".loading")).toHaveCount(0);
    await expect(changing).toHaveCount(0);
    await expect(page.getByRole("alert")).toHaveCount(0);
  }
  expect(refused).toEqual([]);
});

test("the keyboard leads everywhere, and the theme is remembered", async ({ page, campaign }) => {
  await campaign.open("");
  await expect(page.getByRole("link", { name: "Corpus" })).toBeVisible();
  await page.keyboard.type("gs");
  await expect(page).toHaveTitle("Corpus · Espalier");
  for (const command of ["playg", "dark"]) {
    await page.keyboard.press("Control+k");
    await field(page, "Command").fill(command);
    await page.keyboard.press("Enter");
  }
  await page.reload();
  await expect(page).toHaveTitle("Playground · Espalier");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await campaign.open("/nowhere");
  await expect(page.getByText("There is no such page")).toBeVisible();
});
