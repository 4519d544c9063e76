// Times each screen of a running server, from an empty cache until nothing on it is loading.
import { test } from "@playwright/test";
import { connect } from "./server";

const {
  ESPALIER_URL: url = "http://127.0.0.1:7357",
  ESPALIER_KEY: key = "",
  ESPALIER_CAMPAIGN: campaign = "default",
} = process.env;
const RUNS = 5;

/** Runs in the page. Returns the milliseconds since it was asked for. */
async function whenReady(): Promise<number> {
  const isReady = () => document.querySelector("main h1") && !document.querySelector(".loading");
  while (!isReady() && !document.querySelector("[role=alert]")) await new Promise(requestAnimationFrame);
  const failure = document.querySelector("[role=alert]");
  if (failure) throw new Error(failure.textContent);
  return performance.now();
}

test("how long each screen takes", async ({ browser, page }) => {
  test.setTimeout(0);
  const api = await connect(url, key, campaign);
  await page.goto(`${url}/c/${campaign}#key=${key}`);
  await page.getByRole("link", { name: "Overview" }).waitFor();
  const paths = await page.locator(".sidebar a").evaluateAll((links) => links.map((it) => it.getAttribute("href")));
  await page.close();
  for (const { id } of (await api("list_samples", { limit: 1 })).items)
    paths.push(`/c/${campaign}/corpus/${id}`, `/c/${campaign}/corpus/${id}?tab=plan`);
  for (const { id } of (await api("list_findings", { limit: 1 })).items) paths.push(`/c/${campaign}/findings/${id}`);

  const rows = [];
  for (const path of paths) {
    const times = [];
    for (let run = 0; run < RUNS; run++) {
      const fresh = await browser.newPage();
      await fresh.goto(`${url}${path}#key=${key}`);
      times.push(Math.round(await fresh.evaluate(whenReady)));
      await fresh.close();
    }
    times.sort((a, b) => a - b);
    rows.push({ path, "median ms": times[RUNS >> 1], "slowest ms": times.at(-1) });
  }
  console.table(rows);
});
