// A WebSocket that keeps itself alive, and comes back when it is lost.

/** @import { Frame } from "./frames.js" */
/** @typedef {{ hello: () => object, hear: (frame: Frame) => void, lost: (code: string | undefined, retrying: boolean) => void }} Owner */

const PING_EVERY_MS = 2000;
/** Counted in pings and not in time, since a browser slows a hidden page's timers. */
const MOST_PINGS_UNANSWERED = 5;
const [FIRST_RETRY_MS, LONGEST_RETRY_MS] = [250, 8000];
/** Coming back from these would only repeat them. */
const FINAL = ["replaced", "version", "forbidden"];

export class Link {
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #retryMs = FIRST_RETRY_MS;
  #open;
  #owner;

  /** @param {() => WebSocket} open @param {Owner} owner */
  constructor(open, owner) {
    this.#open = open;
    this.#owner = owner;
    this.#connect();
  }

  #connect() {
    const socket = this.#open();
    let unanswered = 0;
    this.#socket = socket;
    socket.onopen = () => this.send(this.#owner.hello());
    socket.onclose = socket.onerror = () => this.#drop();
    socket.onmessage = ({ data }) => {
      const frame = parse(data);
      unanswered = 0;
      if (frame?.t === "welcome") this.#retryMs = FIRST_RETRY_MS;
      if (frame) this.#owner.hear(frame);
      if (frame?.t === "error" && frame.closing) this.#drop(frame.code);
    };
    this.#timer = setInterval(
      () => (++unanswered > MOST_PINGS_UNANSWERED ? this.#drop() : this.send({ t: "ping", c: Date.now() })),
      PING_EVERY_MS,
    );
  }

  /** @param {object} frame */
  send(frame) {
    if (this.#socket?.readyState !== 1) return false;
    this.#socket.send(JSON.stringify(frame));
    return true;
  }

  /** @param {string} [code] */
  #drop(code) {
    if (!this.#socket) return;
    this.close();
    const retrying = !FINAL.includes(code ?? "");
    // The jitter keeps a restarted server from getting every client back at once.
    if (retrying) this.#timer = setTimeout(() => this.#connect(), this.#retryMs * (0.5 + Math.random()));
    this.#retryMs = Math.min(this.#retryMs * 2, LONGEST_RETRY_MS);
    this.#owner.lost(code, retrying);
  }

  close() {
    const socket = this.#socket;
    this.#socket = undefined;
    clearTimeout(this.#timer);
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    // The `ws` package throws if an error has no listener.
    socket.onerror = () => {};
    socket.close();
  }
}

/** @param {string} text @returns {Frame | undefined} */
function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
