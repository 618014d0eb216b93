import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { TypeSafeClient } from "@typesafe-ai/sdk";
import { join } from "../bindings/js/src/index.js";
import { KEY, next, QUESTIONS, ROOT, run, studio } from "./support.js";

const REQUEST = { state: { log: "The party climbs on. ".repeat(100) }, questions: QUESTIONS };
const clientOf = (baseURL, more) => new TypeSafeClient({ baseURL, apiKey: KEY, ...more });

test("the JavaScript SDK works unchanged", async (t) => {
  const { url } = await (await studio(t, "guards.usd_per_hour = 0.0002")).serve();
  const encodings = new Set();
  const watched = (address, init) => {
    encodings.add(new Headers(init.headers).get("content-encoding"));
    return fetch(address, init);
  };
  const client = clientOf(url, { fetch: watched });
  const { answers } = await client.systemOne(REQUEST);
  assert.deepEqual([answers.lair.choice, answers.howl.noul, [...encodings]], ["ridge", 0.8, ["zstd"]]);
  await assert.rejects(clientOf(url, { apiKey: "wrong" }).systemOne(REQUEST), { status: 401 });
  const spend = async () => {
    for (let calls = 0; calls < 20; calls += 1) await client.systemOne(REQUEST);
  };
  await assert.rejects(spend, { status: 402, message: /usd_per_hour/ });
});

test("the embedded model answers through the gateway", async (t) => {
  const { url } = await (await studio(t)).serve("--provider", "embedded");
  const request = JSON.parse(readFileSync(`${ROOT}/examples/guard.json`));
  const { model, answers } = await clientOf(url, { timeout: 120_000 }).systemOne(request);
  assert.match(model, /deberta/);
  assert.deepEqual(Object.keys(answers), Object.keys(request.questions));
});

test("the Python SDK works unchanged", async (t) => {
  const { serve, env } = await studio(t);
  const settings = { ...env, TYPESAFE_BASE_URL: (await serve()).url, TYPESAFE_API_KEY: KEY };
  const { stdout } = await run("python", [`${ROOT}/interop/python_sdk.py`], { env: settings });
  assert.deepEqual(JSON.parse(stdout), ["ridge", 0.8, 0.2]);
});

test("jevcompat passes", async (t) => {
  const { url } = await (await studio(t, "guards.asks_per_minute = 1000")).serve();
  const { stdout } = await run("jevcompat", ["test", url, "--key", KEY]).catch((failed) =>
    assert.fail(failed.stdout),
  );
  t.diagnostic(stdout.trim().split("\n").at(-1));
});

test("SIGTERM says goodbye, lets a call finish, and writes out history and the ledger", async (t) => {
  const { serve, script, calls, command } = await studio(t);
  await script({ delay_ms: 500, input_tokens: 100 });
  const { url, child } = await serve();
  const room = join(`${url}/rooms/peak/a`);
  t.after(() => room.close());
  await next(room, "open");
  const [asking, closed] = [clientOf(url).systemOne(REQUEST), next(room, "close")];
  while (!(await calls()));

  child.kill("SIGTERM");
  assert.deepEqual(await once(child, "exit"), [0, null]);
  assert.deepEqual([(await asking).answers.lair.choice, (await closed).code], ["ridge", "shutdown"]);
  assert.deepEqual(
    (await command("history")).map(({ kind, nano_usd }) => [kind, nano_usd]),
    [["gateway", 4200]],
  );
  assert.equal((await command("spend")).find(({ guard }) => guard === "usd_per_hour").spent, 0.0000042);
});
