// How soon the inspector shows a history of a million records, and in how much memory.
// Build in release first: `cargo build --release`.

import { spawn } from "node:child_process";
import { appendFileSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { browser, run, studio, TARGET } from "./support.js";

const RECORDS = 1_000_000;
const PLAYCALL = join(TARGET, "release/playcall");

async function timed(work) {
  const started = performance.now();
  await work();
  return `${((performance.now() - started) / 1000).toFixed(2)} s`;
}

test("a million records", async (t) => {
  const [{ cwd, env }, open] = [await studio(t), await browser(t)];
  env.PLAYCALL_OWNER_TOKEN = "";
  await run(PLAYCALL, ["demo", "--headless", "--provider", "none", "--seconds", "1800"], { cwd, env });
  const [dive, file] = [readFileSync(join(cwd, "history.jsonl"), "utf8"), join(cwd, "million.jsonl")];
  const lines = dive.split("\n");
  appendFileSync(file, `${JSON.stringify({ ...JSON.parse(lines[0]), agent: "needle" })}\n`);
  for (let count = 0; count < RECORDS; count += lines.length - 1) appendFileSync(file, dive);

  let inspector;
  let page;
  const firstScreen = await timed(async () => {
    inspector = spawn(PLAYCALL, ["inspect", file, "--json"], { cwd, env });
    const { value } = await createInterface(inspector.stdout)[Symbol.asyncIterator]().next();
    page = await open(JSON.parse(value).url);
    await page.getByText("Showing 200").waitFor();
  });
  t.after(() => inspector.kill());
  page.setDefaultTimeout(300_000);
  const search = (label, text, shown) =>
    timed(async () => {
      await page.getByLabel(label, { exact: true }).fill(text);
      await page.getByText(shown, { exact: true }).waitFor();
    });
  const oldest = await search("Character", "needle", "Showing 1");
  const grep = await timed(() => run("grep", ["-c", '"needle"', file]));
  await page.getByLabel("Character", { exact: true }).fill("");
  const nowhere = await search("Text", "no such text", "No decision matches.");
  const [, peak] = readFileSync(`/proc/${inspector.pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/);
  console.log({
    megabytes: Math.round(statSync(file).size / 1e6),
    firstScreen,
    oldest,
    grep,
    nowhere,
    peakMegabytes: Math.round(peak / 1024),
  });
});
