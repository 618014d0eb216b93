// Runs the scenario's wasm build, which is given nothing at all to import.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), {});
const line = instance.exports.main(0, 0);
assert.equal(line, 0, `on wasm32, the scenario differs from line ${line} of expected.txt`);
console.log("on wasm32, the scenario gives the same picks and records");
