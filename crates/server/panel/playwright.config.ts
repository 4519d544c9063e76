import { defineConfig } from "@playwright/test";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const candidates = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
const executablePath = candidates.find((path) => existsSync(path));
if (!executablePath) throw new Error("These tests need `chromium` on PATH.");

export default defineConfig({
  testDir: "tests",
  projects: [
    { name: "tests", testMatch: "*.spec.ts" },
    { name: "readiness", testMatch: "readiness.ts" },
  ],
  workers: 1,
  forbidOnly: true,
  timeout: 240_000,
  expect: { timeout: 60_000 },
  reporter: "list",
  use: {
    actionTimeout: 60_000,
    viewport: { width: 1440, height: 860 },
    launchOptions: { executablePath },
    screenshot: "only-on-failure",
  },
});
