import { test as base, expect, type Locator, type Page } from "@playwright/test";
import type { Request } from "../src/api/types";
import { connect, startServer, type Client } from "./server";

export { expect };

export const CRASH = "fuzzilli('FUZZILLI_CRASH', 0);";
export const SHAPE = `class Shape extends Object {
  area(side) {
    return side * side;
  }
}
const sizes = [1, 2, 3].map((side) => new Shape().area(side));
`;

interface Campaign {
  name: string;
  api: Client;
  /** Signs in by a link to one of the campaign's screens, with the admin's key unless another is given. */
  open: (screen: string, key?: string) => Promise<void>;
  /** Returns the sample's id. */
  add: (text: string, name?: string) => Promise<string>;
  issue: (grant: Request<"create_key">) => Promise<{ key: string; api: Client }>;
}

let campaigns = 0;

export const test = base.extend<{ campaign: Campaign }, { server: Awaited<ReturnType<typeof startServer>> }>({
  server: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const server = await startServer();
      await use(server);
      await server.stop();
    },
    { scope: "worker" },
  ],

  // Every test also holds the page to its Content-Security-Policy, its own origin, and no uncaught error.
  page: async ({ page, server }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      if (message.type() === "error" && !message.text().startsWith("Failed to load resource"))
        faults.push(message.text());
    });
    page.on("request", (request) => new URL(request.url()).origin === server.url || faults.push(request.url()));
    page.on("dialog", (dialog) => {
      if (dialog.type() !== "confirm") faults.push(`a script opened ${dialog.type()}`);
      void dialog.accept();
    });
    await use(page);
    expect(faults).toEqual([]);
  },

  campaign: async ({ page, server }, use) => {
    const name = `campaign-${++campaigns}`;
    const api = await connect(server.url, server.key, name);
    await api("create_campaign", { name });
    await use({
      name,
      api,
      async open(screen, key = server.key) {
        await page.goto(`${server.url}/c/${name}${screen}#key=${key}`);
      },
      async add(text, name = "sample.js") {
        await api("upload_samples", { files: [{ name, text }] });
        const { items } = await api("list_samples", { origin: "imported", order: "newest" });
        return items[0]?.id ?? "";
      },
      async issue(grant) {
        const { key } = await api("create_key", grant);
        return { key, api: await connect(server.url, key, name) };
      },
    });
    const running = (await api("list_campaigns", {})).items.filter(({ state }) =>
      ["running", "starting"].includes(state),
    );
    for (const { name } of running) await api("pause_campaign", { campaign: name });
  },
});

type Scope = Page | Locator;

export const card = (scope: Scope, name: string | RegExp) => scope.getByRole("region", { name, exact: true });
export const button = (scope: Scope, name: string | RegExp) => scope.getByRole("button", { name, exact: true });
export const field = (scope: Scope, name: string) => scope.getByLabel(name, { exact: true });
export const row = (scope: Scope, hasText: string | RegExp) =>
  scope.locator(":is(.table, .listing) tbody tr").filter({ hasText });
export const follow = (scope: Scope, name: string) => scope.getByRole("link", { name, exact: true }).click();
export const file = (name: string, text: string | Buffer) => ({
  name,
  mimeType: "text/plain",
  buffer: Buffer.from(text),
});

/** Chromium's own replacing of coloured text tries an inline style, which the policy reports. So the editor deletes it. */
export async function retype(editor: Locator, text: string) {
  await editor.press("Control+a");
  await editor.press("Backspace");
  await editor.page().keyboard.insertText(text);
}

/** Opens a button's form, fills in some fields by the start of their labels, and sends it. */
export async function submit(page: Page, title: string, fields: Record<string, string | ReturnType<typeof file>[]>) {
  await button(page, title).click();
  const dialog = page.getByRole("dialog");
  for (const [label, value] of Object.entries(fields)) {
    const input = dialog.getByLabel(new RegExp(`^${label}`));
    await (typeof value === "string" ? input.fill(value) : input.setInputFiles(value));
  }
  await dialog.locator("footer .primary").click();
  await expect(dialog).toBeHidden();
}
