import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { compilers, output } from "./compilers.js";
import { ROOT, studio, TARGET } from "./support.js";

const PLAYCALL = join(TARGET, "debug/playcall");

async function practise(desk, episodes, game) {
  const flags = ["--out", "game.understudy", "--episodes", String(episodes), "--json"];
  const lines = await output(desk, [PLAYCALL, "practice", ...flags, "--", ...game]);
  return JSON.parse(lines.trim().split("\n").at(-1));
}

const games = {
  C: (desk) => compilers(desk.cwd).c("interop/practice/doors.c"),
  "C#": (desk) => compilers(desk.cwd).csharp("interop/practice/Doors.cs"),
};
for (const [language, build] of Object.entries(games)) {
  test(`a game in ${language} is practised`, async (t) => {
    const desk = await studio(t);
    const { verdict, difference, decisions } = await practise(desk, 600, await build(desk));
    assert.deepEqual([verdict, difference > 4, decisions], ["better", true, 2400]);
  });
}

test("the manual's game is practised, and the file then plays it", async (t) => {
  const desk = await studio(t);
  const [, game] = readFileSync(join(ROOT, "docs/practice.md"), "utf8").match(/```python\n(.*?)```/s);
  writeFileSync(join(desk.cwd, "duel.py"), game);
  assert.equal((await practise(desk, 600, ["python3", "duel.py"])).verdict, "better");
  const flags = ["--providers", "none,game.understudy", "--seeds", "150"];
  const printed = await output(desk, [PLAYCALL, "compare", ...flags, "--", "python3", "duel.py"]);
  assert.match(printed, /game.understudy wins/);
});

test("Ctrl-C keeps the best so far", async (t) => {
  const desk = await studio(t);
  const game = await games.C(desk);
  const practice = await desk.start("practice", "--json", "--out", "game.understudy", "--", ...game);
  assert.equal((await practice.next()).round, 2);
  practice.child.kill("SIGINT");
  const exited = once(practice.child, "exit");
  let last;
  do last = await practice.next();
  while (last.round);
  assert.deepEqual([last.verdict, (await exited)[0]], ["better", 0]);
});
