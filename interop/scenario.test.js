import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { compilers, output } from "./compilers.js";
import { ROOT, studio, TARGET } from "./support.js";

const AGENTS = join(ROOT, "examples/mountain/agents.json");

test("a run recorded in any language replays to the same picks in every other", async (t) => {
  const desk = await studio(t, "seed = 5\nguards.asks_per_minute = 1000");
  const { c, csharp } = compilers(desk.cwd);
  const programs = {
    rust: [join(TARGET, "debug/examples/scenario")],
    c: await c("interop/scenario/scenario.c"),
    python: ["python", "-X", "utf8", join(ROOT, "interop/scenario/scenario.py")],
    csharp: await csharp("interop/scenario/Scenario.cs"),
  };
  // No option is a favourite, so that the picks are draws.
  const answers = { lair: { probabilities: { ridge: 0.4, pass: 0.3, café: 0.3 } }, howl: { noul: 0.5 } };
  const jitter = [5, 60, 20, 400, 0, 90].map((delay_ms) => ({ delay_ms, answers }));

  for (const [recorder, program] of Object.entries(programs)) {
    await desk.script([...jitter, { status: 400 }, { answers }]);
    const recorded = await output(desk, [...program, "record", "run.playcall", AGENTS]);
    assert.equal(recorded.trim().split("\n").length, 14, recorded);
    for (const wanted of [/ ai /, /^20 floor pass/m, / (tin|gold)\n/, /Rope up, we're taking the ice cave/])
      assert.match(recorded, wanted);

    const calls = await desk.calls();
    for (const [replayer, other] of Object.entries(programs)) {
      const replayed = await output(desk, [...other, "replay", "run.playcall", AGENTS]);
      assert.equal(replayed, recorded, `recorded in ${recorder}, replayed in ${replayer}`);
    }
    assert.equal(await desk.calls(), calls);
  }
});
