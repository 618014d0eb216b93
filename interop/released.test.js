// Programs written against the release c0443a5 go on working.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { output } from "./compilers.js";
import { ROOT, run, studio, TARGET } from "./support.js";

const FOLDER = join(ROOT, "interop/released");
const lines = (...all) => `${all.join("\n")}\n`;

for (const [header, folder] of [
  ["the released header", FOLDER],
  ["today's header", join(ROOT, "bindings/c/include")],
]) {
  test(`a C program works with ${header}`, async (t) => {
    const desk = await studio(t);
    const [program, libraries] = [join(desk.cwd, "game"), join(TARGET, "debug")];
    const linking = [`-L${libraries}`, `-Wl,-rpath,${libraries}`, "-lplaycall_c"];
    await run("cc", ["-Wall", "-Werror", `-I${folder}`, join(FOLDER, "game.c"), ...linking, "-o", program]);
    assert.equal(await output(desk, [program]), lines('{"lair":"ridge"}', '"tin"', '"stale"', "2"));
  });
}

test("a Python program works", async (t) => {
  const desk = await studio(t, "asks.deadline_ms = 60000");
  const played = ["ai ridge 0.8 ['w']", "stale pass", "tin"];
  assert.equal(
    await output(desk, ["python", join(FOLDER, "game.py")]),
    lines("ready 3", ...played, "3", ...played, "finished", "refused"),
  );
});

test("a JavaScript program works", async (t) => {
  const desk = await studio(t);
  const { url } = await desk.serve();
  assert.equal(
    await output(desk, ["node", join(FOLDER, "game.js"), url.replace("http", "ws")]),
    lines("0 true true", "ai undefined ridge", "floor pace pass", "Zelda hello there 2"),
  );
});
