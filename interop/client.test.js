import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { join } from "../bindings/js/src/index.js";
import { browser, KEY, next, QUESTIONS, studio, VIEW } from "./support.js";

async function enter(open, site, url, name) {
  const page = await open(site);
  await page.evaluate(
    async ({ url, name, questions }) => {
      const room = (await import("/index.js")).join(`${url}/rooms/peak/a`, { name });
      const heard = {};
      for (const name of ["line", "held", "goal", "speech", "buttons"])
        room.on(name, (event) => Object.assign(heard, { [name]: event }));
      const decide = () => room.decide({ party: "tired" }, questions, { floor: { lair: "pass" }, ms: 5000 });
      Object.assign(globalThis, { room, heard, decide });
    },
    { url, name, questions: QUESTIONS },
  );
  await page.waitForFunction("room.online");
  return page;
}

const value = async (page, expression) => (await page.waitForFunction(expression)).jsonValue();

test("play goes on when the server is killed, and the model returns with it", async (t) => {
  const [{ serve, script, calls, site }, open] = [await studio(t), await browser(t)];
  await script([{}, { fault: "hang" }, {}]);
  const { url, child } = await serve();
  const page = await enter(open, site, url);
  const first = await page.evaluate("decide()");
  assert.deepEqual([first.by, first.picks.lair, first.p.lair.ridge], ["ai", "ridge", 0.8]);

  await page.waitForTimeout(3000);
  const inFlight = page.evaluate("decide()");
  while ((await calls()) < 2) await page.waitForTimeout(20);
  child.kill("SIGKILL");
  await once(child, "exit");
  for (const { by, why, picks } of [await inFlight, await page.evaluate("decide()")]) {
    assert.deepEqual([by, why, picks], ["floor", "offline", { lair: "pass", howl: false, snow: 0 }]);
  }

  await serve("--listen", new URL(url).host);
  await page.waitForFunction("room.online");
  await page.waitForTimeout(3000);
  assert.equal((await page.evaluate("decide()")).by, "ai");
  const { asked, ai, floor } = await page.evaluate("room.stats().decides");
  assert.deepEqual([asked, ai, floor], [4, 2, 2]);
});

test("two players share a guide and a chat, and the second takes over", async (t) => {
  const [{ serve, site }, open] = [await studio(t), await browser(t)];
  const { url } = await serve();
  const [host, guest] = [await enter(open, site, url, "Ada"), await enter(open, site, url, "Bob")];
  assert.equal((await guest.evaluate("decide()")).why, "not-host");

  await guest.evaluate(`room.say("ready when you are")`);
  assert.equal(await value(host, "heard.line?.name"), "Bob");
  await host.evaluate(`room.say("see www.example.com")`);
  assert.equal(await value(host, "heard.held?.why"), "link");

  await host.evaluate(`room.view(7, ${JSON.stringify(VIEW)})`);
  const { ask, args } = await value(
    guest,
    "heard.buttons?.buttons.find(({ text }) => text.includes('cave'))",
  );
  await guest.evaluate(([ask, args]) => globalThis.room.ask(7, ask, args), [ask, args]);
  assert.deepEqual(await value(host, "heard.goal?.goal === 'climb' && heard.goal.args"), {
    route: "ice-cave",
  });
  assert.equal(
    await value(guest, "heard.speech?.line === 'rope_up' && heard.speech.text"),
    "Rope up, we're taking the ice cave.",
  );

  await host.close();
  await guest.waitForFunction("room.isHost");
  assert.equal((await guest.evaluate("decide()")).by, "ai");
});

test("another site's page cannot spend the owner's money", async (t) => {
  const [{ serve, site, calls, env }, open] = [await studio(t), await browser(t)];
  const body = JSON.stringify({ state: "calm", questions: QUESTIONS });
  env.PLAYCALL_CLIENT_KEYS = "";
  const { url } = await serve();
  const page = await open(site.replace("127.0.0.1", "localhost"));
  const wasSeated = await page.evaluate(
    async ({ url, body }) => {
      await fetch(`${url}/v1/systemone`, { method: "POST", mode: "no-cors", body });
      const socket = new WebSocket(`${url.replace("http", "ws")}/rooms/peak/a`);
      return new Promise((resolve) =>
        Object.assign(socket, { onopen: () => resolve(true), onerror: () => resolve(false) }),
      );
    },
    { url, body },
  );
  assert.deepEqual([wasSeated, await calls()], [false, 0]);
  await fetch(`${url}/v1/systemone`, { method: "POST", body, headers: { authorization: `Bearer ${KEY}` } });
  assert.equal(await calls(), 1, "the same request from a program passes");
});

test("a room that refuses the handshake is reported, and a plain GET says why", async (t) => {
  const { url } = await (await studio(t)).serve();
  const room = join(`${url}/rooms/paek/a`);
  t.after(() => room.close());
  assert.deepEqual(await next(room, "close"), { code: "unreachable", retrying: true });
  assert.match(await (await fetch(`${url}/rooms/paek/a`)).text(), /no such game/);
});
