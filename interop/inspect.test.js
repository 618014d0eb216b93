import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { browser, ROOT, screenshot, studio } from "./support.js";

const MARKUP = "<img src=x onerror=x>";
const WIDE = { viewport: { width: 1360, height: 900 } };
const TACTIC = {
  type: "choice",
  instructions: "What does the guard do?",
  criteria: { fight: "Attack", flee: "Run" },
};

const button = (page, name) => page.getByRole("button", { name, exact: true });
const rowsOf = (page) => page.locator("#decisions button");

async function chooseAnswer(page, text) {
  const value = await page.locator("#answer [name=pick] option", { hasText: text }).getAttribute("value");
  await page.locator("#answer [name=pick]").selectOption(value);
}

async function filterTo(page, count, act) {
  await act(page.locator("#filters"));
  await page.getByText(count ? `Showing ${count}` : "No decision matches.", { exact: true }).waitFor();
}

/** A game that keeps running, and has a guard decide for each health that it is sent. */
function guards(t, { cwd, env }, provider) {
  const source = `
import sys, playcall
engine = playcall.Engine(provider="${provider}", game="keep")
for line in sys.stdin:
    name, health = line.split()
    state = {"health": int(health), "sign": "${MARKUP}", "email": "kim@example.org"}
    floor = {"tactic": "flee" if int(health) < 40 else "fight"}
    result = engine.decide(state, {"tactic": ${JSON.stringify(TACTIC)}}, floor, agent=name)
    print(result.by, result.picks["tactic"], flush=True)
`;
  const game = spawn("python", ["-c", source], { cwd, env, stdio: ["pipe", "pipe", "inherit"] });
  t.after(() => game.kill());
  const lines = createInterface(game.stdout)[Symbol.asyncIterator]();
  return async (name, health) => {
    game.stdin.write(`${name} ${health}\n`);
    return (await lines.next()).value;
  };
}

/** Trains `guards.understudy` to flee below 60, which the script does below 40. */
async function withAnUnderstudy(desk) {
  const taught = Array.from({ length: 300 }, (_, n) => {
    const health = (n * 37) % 100;
    const expect = { tactic: health < 60 ? "flee" : "fight" };
    return JSON.stringify({ state: { health }, questions: { tactic: TACTIC }, expect });
  });
  writeFileSync(join(desk.cwd, "taught.jsonl"), taught.join("\n"));
  await desk.command("train", "taught.jsonl", "--out", "guards.understudy");
}

test("the manual's steps go from a silly decision in the demo to a file that no longer makes it", async (t) => {
  const [desk, open] = [await studio(t), await browser(t)];
  desk.env.PLAYCALL_OWNER_TOKEN = "";
  const manual = readFileSync(join(ROOT, "docs/inspect.md"), "utf8");
  const [play, playAgain] = [...manual.matchAll(/```sh\n(.*?)\n```/gs)].map(([, block]) =>
    block.split("\n").map((line) => line.split(" ").slice(1)),
  );
  const named = (lead) => manual.match(new RegExp(`${lead}\\s+\`(.*?)\``))[1];
  const inspect = play.pop();
  for (const command of play) await desk.command(...command);
  const page = await open((await desk.start(...inspect)).url, WIDE);
  await rowsOf(page).first().waitFor();

  await page.getByLabel("Text").fill(named("type"));
  await page.getByLabel("Kind").fill(named("Kind to"));
  await rowsOf(page).filter({ hasText: "tactic" }).first().waitFor({ state: "detached" });
  await rowsOf(page)
    .filter({ hasText: named("that says") })
    .first()
    .click();
  await page.locator("#seen").getByText("a poor haul").waitFor();
  await chooseAnswer(page, named("Answer to"));
  await screenshot(page, "inspect", false);
  await button(page, named("and press")).click();
  await page.getByText("1 in cases.jsonl").waitFor();
  await button(page, named("Then press")).click();
  await page.getByText(`Wrote ${named("and writes")}`).waitFor();
  await screenshot(page, "inspect-corrected");

  const printed = [];
  for (const command of playAgain) printed.push(await desk.command(...command));
  const [, differing, [explained]] = printed;
  const silly = JSON.parse(readFileSync(join(desk.cwd, "cases.jsonl"), "utf8"));
  const again = differing.find(({ facts }) => JSON.stringify(facts) === JSON.stringify(silly.facts));
  assert.match(again.request.questions.next.criteria[again.picks.next], /^Go back to the boat/);
  assert.match(explained.because.next[0].feature, /^the correction/);
});

test("it follows a running game: find, see, force and correct, by keyboard and on a phone", async (t) => {
  const [desk, open] = [await studio(t), await browser(t)];
  desk.env.PLAYCALL_OWNER_TOKEN = "";
  await withAnUnderstudy(desk);
  const { url } = await desk.start("inspect");
  assert.equal((await fetch(new URL("/api/viewer/find", url), { method: "POST" })).status, 401);
  const page = await open(url, WIDE);
  await page.getByText("Decisions appear here as games ask.").waitFor();

  const decide = guards(t, desk, "guards.understudy");
  for (let n = 0; n < 100; n++) await decide(["ada", "bo", "constructor"][n % 3], (n * 37) % 100);
  await page.getByText("Showing 100", { exact: true }).waitFor();
  assert.deepEqual(await page.locator(".lane > button").allInnerTexts(), ["ada", "bo", "constructor"]);
  await filterTo(page, 20, (filters) => filters.getByLabel("Differs").check());
  await filterTo(page, 0, (filters) => filters.getByLabel("Pick").fill("tactic=fight"));
  await filterTo(page, 20, (filters) => filters.getByLabel("Pick").fill(""));
  await filterTo(page, 100, (filters) => filters.getByLabel("Differs").uncheck());

  await rowsOf(page).first().focus();
  await page.keyboard.press("End");
  await page.keyboard.press("ArrowUp");
  await page.locator("#seen").getByText("health is 37").waitFor();
  const seen = await page.locator("#seen").innerText();
  for (const wanted of ["Why flee leads fight", "What does the guard do?", "dropped email", MARKUP])
    assert.ok(seen.includes(wanted), wanted);
  assert.equal(await page.locator("img").count(), 0);

  await chooseAnswer(page, "fight");
  await button(page, "Force it next time").press("Enter");
  await page.getByText("Waiting for bo to ask").waitFor();
  assert.equal(await decide("ada", 5), "understudy flee");
  // The game looks for forces ten times a second.
  while ((await decide("bo", 5)) !== "forced fight");
  assert.equal(await decide("bo", 5), "understudy flee");
  await page.getByText("Waiting for bo to ask").waitFor({ state: "detached" });
  await rowsOf(page).getByText("forced").waitFor();

  await button(page, "Mark as right").press("Enter");
  await page.getByText("1 in cases.jsonl").waitFor();
  await button(page, "Retrain with the cases").press("Enter");
  await page.getByText("tactic was flee, and is now fight").waitFor();
  await page.getByLabel("guards-corrected.understudy", { exact: true }).check();
  await button(page, "Ask again").click();
  await page.locator(".result", { hasText: "guards-corrected" }).getByText("tactic: fight").waitFor();
  await screenshot(page, "inspect-understudy");
  assert.equal(await guards(t, desk, "guards-corrected.understudy")("bo", 37), "understudy fight");

  await page.setViewportSize({ width: 375, height: 740 });
  await page.emulateMedia({ colorScheme: "dark" });
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 375);
  await screenshot(page, "inspect-phone");
});

test("a new wording is tried on a paid provider and over the cases, and a torn case loses no other", async (t) => {
  const [desk, open] = [await studio(t), await browser(t)];
  desk.env.PLAYCALL_OWNER_TOKEN = "";
  const decide = guards(t, desk, "typesafe");
  for (const health of [10, 90]) await decide("ada", health);
  const page = await open((await desk.start("inspect")).url, WIDE);
  for (const [row, answer] of [
    [0, "fight"],
    [1, "flee"],
  ]) {
    await rowsOf(page).nth(row).click();
    await page
      .locator("#seen")
      .getByText(`"health": ${row ? 10 : 90}`)
      .waitFor();
    await chooseAnswer(page, answer);
    await button(page, "Mark as right").click();
    await page.getByText(`${row + 1} in cases.jsonl`).waitFor();
  }
  const paid = page.getByRole("checkbox", { name: "typesafe paid" });
  assert.equal(await paid.isChecked(), false);
  await paid.check();

  const [fight, flee] = ["fight", "flee"].map((choice) => ({ answers: { tactic: { choice } } }));
  await desk.script([fight, flee, fight, flee]);
  await page
    .getByLabel("Wording")
    .fill(JSON.stringify({ tactic: { ...TACTIC, instructions: "Fight or flee?" } }));
  await button(page, "Run this wording over the cases").click();
  await page.getByText("typesafe: 1 fixed, 1 broken, 0 still right, 0 still wrong").waitFor();
  await screenshot(page, "inspect-wording");

  await desk.command("spend", "--stop");
  const calls = await desk.calls();
  await button(page, "Ask again").click();
  await page.locator(".result").getByText("floor: budget").waitFor();
  assert.equal(await desk.calls(), calls);
  assert.equal((await desk.command("history")).length, 2);

  const cases = join(desk.cwd, "cases.jsonl");
  appendFileSync(cases, '{"state": {"hea');
  await button(page, "Mark as right").click();
  await page.locator("#cases").getByText("cases.jsonl: line 3").waitFor();
  await button(page, "Retrain with the cases").click();
  await page.locator("#retrain").getByText("cases.jsonl: line 3").waitFor();
  assert.equal(readFileSync(cases, "utf8").match(/"expect"/g).length, 3);
});
