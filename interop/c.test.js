import assert from "node:assert/strict";
import { test } from "node:test";
import { compilers, output } from "./compilers.js";
import { studio } from "./support.js";

const VALGRIND = [
  "valgrind",
  "-q",
  "--error-exitcode=9",
  "--leak-check=full",
  "--errors-for-leak-kinds=definite,indirect",
];
const EXAMPLE = "bindings/c/examples/guard.c";

test("the example is clean under valgrind", async (t) => {
  const desk = await studio(t, "asks.deadline_ms = 120000");
  const program = await compilers(desk.cwd).c(EXAMPLE);
  assert.equal(await output(desk, [...VALGRIND, ...program]), "fight, by ai\n");
});

test("the example is C++ too, and asks the embedded model through the static library", async (t) => {
  const desk = await studio(t, "asks.deadline_ms = 120000");
  const program = await compilers(desk.cwd).cpp(EXAMPLE, { isStatic: true });
  assert.equal(await output(desk, ["env", "PLAYCALL_PROVIDER=embedded", ...program]), "flee, by local\n");
});

test("misuse gives error codes, and is clean under valgrind", async (t) => {
  const desk = await studio(t);
  await desk.script({ fault: "hang" });
  const program = await compilers(desk.cwd).c("bindings/c/tests/misuse.c");
  assert.equal(await output(desk, [...VALGRIND, ...program]), "");
});
