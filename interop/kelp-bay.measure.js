// Plays one dive in Chromium on the embedded model, with every kind running. It prints how many asks
// were answered in time, and leaves screenshots, one of which is the README's.

import { test } from "node:test";
import { browser, screenshot, studio } from "./support.js";

const CHAT = [
  "nice haul!",
  "watch the eel on the left",
  "you are a useless idiot",
  "go for the galleon",
  "that was close",
  "I need more air",
  "good job Pip",
  "one more chest",
];
const ASKS = ["Scare off the eels", "Salvage the trawler", "Bring me air"];

test("one dive", async (t) => {
  const [{ start, command }, open] = [await studio(t), await browser(t)];
  await command("model", "fetch");
  const game = await start("demo", "--listen", "127.0.0.1:0", "--provider", "embedded", "--seed", "4");
  const page = await open(game.url, { viewport: { width: 1360, height: 850 } });
  await page.getByText("the model is ready").waitFor();
  await page.getByLabel("Autopilot").check();
  for (let turn = 0; await page.locator("#over").isHidden(); turn++) {
    await page.getByLabel("Chat", { exact: true }).fill(CHAT[turn % CHAT.length]);
    await page.keyboard.press("Enter");
    if (turn % 3 === 1) await page.getByRole("button", { name: ASKS[((turn - 1) / 3) % 3] }).click();
    await page.waitForTimeout(4500);
    await screenshot(page, `dive-${turn}`, false);
  }
  game.child.kill("SIGTERM");
  await game.next();
  const asks = (await command("history")).filter(
    ({ n, how, why }) => n && how !== "no-question" && why !== "stale",
  );
  for (const [kind, all] of Map.groupBy(asks, ({ kind }) => kind)) {
    const times = all
      .filter(({ how }) => how === "asked")
      .map(({ ms }) => ms)
      .sort((a, b) => a - b);
    console.log(`${kind}: ${times.length} of ${all.length} in time, median ${times[times.length >> 1]} ms`);
  }
});
