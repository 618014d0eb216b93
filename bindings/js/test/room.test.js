import assert from "node:assert/strict";
import { test } from "node:test";
import { join } from "../src/index.js";
import shared from "./shared.json" with { type: "json" };

const { questions } = shared;
const floor = { lair: "reef", surge: true, murk: 1 };
const WELCOME = { t: "welcome", seat: 0, host: 0, token: "t1", peers: [{ seat: 7, ai: true }] };

/** A room on a simulated clock, whose server is the test. */
function setUp(t) {
  t.mock.timers.enable();
  t.mock.method(performance, "now", () => Date.now());
  const server = { sockets: [], heard: [], answersPings: true };
  server.send = (frame) => server.sockets.at(-1).onmessage({ data: JSON.stringify(frame) });
  server.accept = () => {
    Object.assign(server.sockets.at(-1), { readyState: 1 }).onopen();
    server.send(WELCOME);
  };
  server.reply = (fields) => server.send({ t: "decided", n: server.heard.at(-1).n, ...fields });
  class WebSocket {
    constructor() {
      server.sockets.push(this);
    }
    send(text) {
      const frame = JSON.parse(text);
      if (frame.t !== "ping") server.heard.push(frame);
      else if (server.answersPings) server.send({ t: "pong" });
    }
    close() {}
  }
  const room = join("http://localhost/rooms/bay/a", { WebSocket });
  t.after(() => room.close());
  const pass = (ms) => {
    for (let left = ms; left > 0; left -= 50) t.mock.timers.tick(Math.min(left, 50));
  };
  const decide = (reply, options = { floor }) => {
    const decided = room.decide({}, questions, options);
    if (reply) server.reply(reply);
    return decided;
  };
  server.accept();
  return { room, server, pass, decide };
}

test("the floor merges as the fixtures say", async (t) => {
  const { pass, decide } = setUp(t);
  for (const { floor, model, ...wanted } of shared.merges) {
    const { picks, filled } = await decide({ ok: Boolean(model), picks: model }, { floor });
    assert.deepEqual({ picks, filled }, wanted);
    pass(3000);
  }
});

test("the pace is as the fixtures say", async (t) => {
  const { pass, decide } = setUp(t);
  for (const { at, retryMs } of shared.pace) {
    pass(at - Date.now());
    assert.equal((await decide({ ok: true })).retryMs ?? null, retryMs);
  }
});

test("the deadline is clamped, and a late reply is ignored", async (t) => {
  const { room, server, pass, decide } = setUp(t);
  for (const [ms, waited] of [
    [undefined, 2500],
    [0, 2500],
    ["soon", 2500],
    [1, 200],
    [9000, 5000],
  ]) {
    const deciding = decide(null, { floor, ms });
    pass(waited);
    server.reply({ ok: true, picks: { lair: "wreck" } });
    assert.deepEqual(await deciding, {
      by: "floor",
      picks: floor,
      filled: [],
      p: {},
      ms: waited,
      why: "slow",
    });
    pass(3000);
  }
  assert.deepEqual(room.stats().decides, { asked: 5, ai: 0, local: 0, floor: 5, msP50: null });
});

test("it backs off for a minute, and for as long as a pace says", async (t) => {
  const { server, pass, decide } = setUp(t);
  for (const why of ["off", "no-ai", "budget"]) {
    assert.equal((await decide({ ok: false, why })).why, why);
    pass(59_999);
    const { why: later, cause } = await decide();
    assert.deepEqual([later, cause], ["off", why]);
    pass(1);
  }
  await decide({ ok: false, why: "pace", retryMs: 10_000 });
  pass(9000);
  assert.equal((await decide()).retryMs, 1000);
  assert.deepEqual(
    server.heard.slice(1).map(({ n }) => n),
    ["d1", "d2", "d3", "d4"],
  );
});

test("stats hold the median of models' round trips", async (t) => {
  const { room, server, pass, decide } = setUp(t);
  for (const [by, ms] of [
    ["local", 400],
    ["other", 100],
    ["ai", 300],
    ["ai", 200],
  ]) {
    const deciding = decide();
    pass(ms);
    server.reply({ ok: true, by });
    await deciding;
    pass(3000);
  }
  assert.deepEqual(room.stats().decides, { asked: 4, ai: 3, local: 1, floor: 0, msP50: 300 });
});

test("it resolves whatever it is given", async (t) => {
  const { room, server } = setUp(t);
  t.mock.method(console, "error", () => {});
  const broken = () => {
    throw new Error("a bug in the game");
  };
  const { why, picks } = await room.decide({ big: 1n }, questions, { floor: broken });
  assert.deepEqual([why, picks], ["bad", { lair: "wreck", surge: false, murk: 0 }]);
  server.send({ t: "host", host: 1 });
  assert.equal((await room.decide(undefined, null)).why, "not-host");
});

test("a lost link ends its asks, and comes back with its token", async (t) => {
  const { room, server, pass, decide } = setUp(t);
  const deciding = decide();
  server.sockets[0].onclose();
  assert.deepEqual([(await deciding).why, (await decide()).why], ["offline", "offline"]);
  pass(400);
  server.accept();
  assert.deepEqual([room.online, server.heard.at(-1).token], [true, "t1"]);

  server.answersPings = false;
  pass(12_000);
  assert.equal(room.online, false, "a silent server counts as lost");
  pass(400);
  server.accept();
  server.send({ t: "error", code: "replaced", closing: true });
  pass(60_000);
  assert.equal(server.sockets.length, 3, "two tabs do not fight for one seat");
});

test("the host repeats a guide's line for the others", (t) => {
  const { room, server } = setUp(t);
  const heard = [];
  room.on("speech", ({ seat, text, ai }) => heard.push([seat, text, ai]));
  server.send({ t: "ev", k: "say:hello", from: 7, d: { args: {}, text: "Ahoy" } });
  server.send({ t: "ev", k: "say:hello", from: 1, d: { seat: 1, args: {}, text: "Ahoy", ai: false } });
  assert.deepEqual(heard, [
    [7, "Ahoy", true],
    [1, "Ahoy", false],
  ]);
  assert.deepEqual(
    server.heard.slice(1).map(({ d }) => d),
    [{ slot: 7, seat: 7, args: {}, ai: true }],
  );
});
