import { button, CRASH, expect, test } from "./fixtures";

const MARKUP = "<img src=x onerror=alert(1)>";
const HOSTILE = `${MARKUP}\x1b[31m\u202e`;
const SPELLED_OUT = `${MARKUP}\\u{1b}[31m\\u{202e}`;

test("markup and terminal escapes in samples, names and output stay text", async ({ page, campaign }) => {
  const printing = `console.log(\`${HOSTILE}\`);`;
  await campaign.add(`${printing}\n${CRASH}`, "crash.js");
  const id = await campaign.add(printing, `${HOSTILE}.js`);
  const [finding] = (await campaign.api("list_findings", {})).items;
  await campaign.api("set_goal", { text: HOSTILE, version: 0 });
  await campaign.api("add_note", { text: HOSTILE });
  await campaign.api("propose", { change: { config: { edit: { preset: "jit" } } }, reason: HOSTILE });
  await campaign.api("log_tool_call", { tool: "get_sample", arguments: HOSTILE, result: HOSTILE, failed: false });

  const main = page.getByRole("main");
  const check = async (text: string) => {
    await expect(main).toContainText(text);
    await expect(main.locator("img[src]")).toHaveCount(0);
    for (const character of "\x1b\u202e") expect(await main.innerText()).not.toContain(character);
  };
  const screens = [
    "",
    `/corpus/${id}`,
    `/corpus/${id}?tab=lineage`,
    `/findings/${finding?.id}`,
    "/research",
    "/proposals",
    "/../../activity?tab=tool_calls",
  ];
  for (const screen of screens) {
    await campaign.open(screen);
    await check(SPELLED_OUT);
  }
  await campaign.open("/corpus");
  await check(MARKUP);
  await campaign.open(`/playground?sample=${id}`);
  await button(page, "Run").click();
  await check(SPELLED_OUT);
});

test("the page has a strict Content-Security-Policy", async ({ request, server }) => {
  const policy = (await request.get(`${server.url}/keys`)).headers()["content-security-policy"];
  expect(policy).toContain("default-src 'none'; script-src 'self'; style-src 'self';");
  expect((await request.get(`${server.url}/assets/missing.js`)).status()).toBe(404);
});
