// A client's view of one room. types.d.ts documents it.

import { Decider } from "./decider.js";
import { Link } from "./link.js";

/** @import { EventFrame, Frame } from "./frames.js" */
/** @import { Events, JoinOptions, Peer, Policy, Room } from "./types.js" */

/** @param {string | URL} url @param {JoinOptions} [options] @returns {Room} */
export function join(url, { name, canHost = true, owner, WebSocket = globalThis.WebSocket } = {}) {
  if (!WebSocket) throw new TypeError("this runtime has no WebSocket; pass one as the `WebSocket` option");
  const address = new URL(url, globalThis.location?.href).href.replace(/^http/, "ws");
  /** @type {{ online: boolean, seat: number | null, host: number | null, token?: string, peers: Peer[], policy: Policy | null }} */
  const now = { online: false, seat: null, host: null, peers: [], policy: null };
  const events = new EventTarget();
  let messages = 0;

  /** @template {keyof Events} Name @param {Name} name @param {Events[Name]} detail */
  const emit = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));
  /** @param {object} frame */
  const send = (frame) => now.online && link.send(frame);
  const isHost = () => now.seat !== null && now.seat === now.host;
  const decider = new Decider(send);

  /** @param {Peer[]} peers @param {number | null} host */
  function setPeers(peers, host) {
    now.host = host;
    now.peers = peers.map((peer) =>
      peer.ai ? peer : { ...peer, role: peer.seat === host ? "host" : "player" },
    );
    emit("peers", { peers: now.peers, host });
  }

  /** @param {EventFrame} frame */
  function hearEvent({ k, d, from }) {
    const [family, id = ""] = now.peers.some(({ ai }) => ai) && k.includes(":") ? k.split(":") : [];
    if (family === "agent" && id === "do") return emit("goal", { seat: from, goal: d.goal, args: d.args });
    if (family === "agent" && id === "buttons") return emit("buttons", { seat: from, buttons: d });
    if (family === "ask") return emit("ask", { from, seat: d.seat, ask: id, args: d.args });
    if (family !== "say") return emit("event", { k, d, from });
    // A guide's line comes to the host alone, who repeats it for the others.
    const isGuides = d.ai === undefined;
    if (isGuides) send({ t: "ev", k, d: { slot: from, seat: from, args: d.args, ai: true } });
    return emit("speech", {
      seat: isGuides ? from : d.seat,
      line: id,
      args: d.args,
      text: d.text,
      ai: d.ai ?? true,
    });
  }

  /** @param {Frame} frame */
  function hear(frame) {
    /** @param {number} seat */
    const without = (seat) => now.peers.filter((peer) => peer.seat !== seat);
    switch (frame.t) {
      case "welcome": {
        const { id, seat, name, role, token, policy } = frame;
        Object.assign(now, { online: true, seat, token, policy });
        setPeers([{ id, seat, name, role, ai: false }, ...frame.peers], frame.host);
        return emit("open", { seat });
      }
      case "join":
        return setPeers([...without(frame.peer.seat), frame.peer], now.host);
      case "leave":
        return setPeers(without(frame.seat), now.host);
      case "host":
        return setPeers(now.peers, frame.host);
      case "decided":
        return decider.hear(frame);
      case "ev":
        return hearEvent(frame);
      case "line":
        return emit("line", frame);
      case "held":
      case "slow":
        return emit("held", frame);
      case "error":
        return emit("error", frame);
    }
  }

  /** @param {string | undefined} code @param {boolean} retrying */
  function lost(code, retrying) {
    const wasOnline = now.online;
    now.online = false;
    decider.linkLost();
    const neverSeated = now.seat === null && retrying ? "unreachable" : undefined;
    if (wasOnline || code || neverSeated) emit("close", { code: code ?? neverSeated, retrying });
  }

  const hello = () => ({ t: "hello", v: 1, want: "play", canHost, name, owner, token: now.token });
  const link = new Link(() => new WebSocket(address), { hello, hear, lost });

  return {
    get online() {
      return now.online;
    },
    get isHost() {
      return isHost();
    },
    get seat() {
      return now.seat;
    },
    get peers() {
      return now.peers;
    },
    get policy() {
      return now.policy;
    },
    decide(state, questions, options) {
      // Until it has been seated, a client that can host may well be the host.
      const mayBeHost = now.seat === null ? canHost : isHost();
      return decider.decide(
        state,
        questions,
        options,
        !mayBeHost ? "not-host" : now.online ? undefined : "offline",
      );
    },
    stats: () => ({ decides: decider.stats() }),
    on(name, listener) {
      /** @param {Event} event */
      const relay = (event) => event instanceof CustomEvent && listener(event.detail);
      events.addEventListener(name, relay);
      return () => events.removeEventListener(name, relay);
    },
    say(message) {
      const n = `c${(++messages).toString(36)}`;
      if (
        !send({ t: "say", n, ...(typeof message === "string" ? { text: message } : { say: message.line }) })
      ) {
        queueMicrotask(() => emit("held", { why: "offline", message: "You are offline.", n }));
      }
      return n;
    },
    view: (guide, view) => send({ t: "ev", k: "agent:view", to: guide, d: view }),
    ask: (guide, ask, args = {}) => send({ t: "ev", k: `ask:${ask}`, d: { slot: guide, seat: guide, args } }),
    speak: (line, args = {}) => send({ t: "ev", k: `say:${line}`, d: { args } }),
    send: (k, d, to) => send({ t: "ev", k, d, to }),
    close() {
      link.close();
      lost(undefined, false);
    },
  };
}
