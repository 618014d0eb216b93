// Times `ask` with a 2 KB state in each binding, beside plain Rust, on release builds.

import { copyFileSync, cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { compilers, output } from "./compilers.js";
import { ROOT, run, studio, TARGET } from "./support.js";

const unit = (id) => ({
  id,
  kind: "archer",
  health: (37 * id) / 100,
  position: [(137 * id) / 10, 91.25 - id],
  doing: "guarding",
});
const STATE = JSON.stringify({ turn: 0, units: Array.from({ length: 25 }, (_, id) => unit(id)) });

test("the time of an ask", async (t) => {
  await run("cargo", ["build", "--quiet", "--release", "--workspace", "--lib", "--examples"], { cwd: ROOT });
  const desk = await studio(t);
  desk.env = { ...desk.env, PLAYCALL_PROVIDER: "none", PYTHONPATH: desk.cwd };
  cpSync(join(ROOT, "bindings/python/python"), desk.cwd, { recursive: true });
  copyFileSync(join(TARGET, "release/libplaycall_python.so"), join(desk.cwd, "playcall/_native.abi3.so"));
  const { c, csharp } = compilers(desk.cwd, "release");
  const programs = {
    Rust: [join(TARGET, "release/examples/ask_time"), "engine"],
    Bevy: [join(TARGET, "release/examples/ask_time"), "bevy"],
    C: await c("interop/ask-time/ask_time.c"),
    "C#": await csharp("interop/ask-time/AskTime.cs"),
    Python: ["python3", join(ROOT, "interop/ask-time/ask_time.py")],
  };
  console.log(`a state of ${STATE.length} bytes`);
  let rust;
  for (const [name, program] of Object.entries(programs)) {
    const micros = Number(await output(desk, [...program, STATE]));
    rust ??= micros;
    console.log(`${name}: ${micros.toFixed(1)} µs, which adds ${(micros - rust).toFixed(1)}`);
  }
});
