// Joins the game's room as a player, and keeps the page in step with it.

import { join } from "playcall";
import { listenToPlayer } from "./controls.js";
import { chip, field, node, part, write } from "./dom.js";
import { showCard } from "./panel.js";
import { Scene } from "./scene.js";

/** @import { Room } from "playcall" */
/** @import { Card, Decider, Snapshot, Wish } from "./types.js" */

const TACTICS = {
  Chase: "give chase",
  Surround: "surround you",
  Ambush: "cut off your way home",
  Retreat: "back off",
};
const ERRANDS = {
  follow: "following you",
  guard: "scaring off eels",
  air: "fetching air",
  salvage: "salvaging the",
  rest: "napping",
};

/** @type {Decider[]} */
const DECIDERS = ["script", "model", "understudy"];

const scene = new Scene(/** @type {HTMLCanvasElement} */ (part("sea")));
/** @type {Room | undefined} */
let room;
/** @type {Record<string, boolean>} */
let switches = {};
/** The last message, to give back if it came too soon. */
let typed = "";

/** @param {Wish} wish */
const wish = (wish) => room?.send("wish", wish);

/** @param {Snapshot} snapshot */
function show({ phase, kids, autopilot, isTacticTheModels, decider, scores, model, world }) {
  const { diver, eels, seal } = world;
  scene.update(world);
  write(
    "status",
    ["ready", "replay"].includes(model.state)
      ? model.text
      : `${model.text}, so the game's own script decides`,
  );
  write("score", world.score);
  write("final", world.score);
  write("time", Math.ceil(world.framesLeft / 30));
  write("tactic", `The model has the eels ${TACTICS[eels.tactic]}${eels.waveFor ? ", in a wave" : ""}`);
  write(
    "errand",
    seal.isDone ? ERRANDS.follow : `${ERRANDS[seal.errand.goal]} ${seal.errand.args.wreck ?? ""}`,
  );
  part("air").style.width = `${Math.max(0, diver.air)}%`;
  part("air").className = diver.air < 30 ? "low" : "";
  part("tactic").hidden = !isTacticTheModels || phase !== "diving";
  part("ready").hidden = phase !== "ready";
  part("over").hidden = phase !== "over";
  part("again").hidden = model.state === "replay";
  field("deciders").disabled = model.state === "replay";
  for (const id of DECIDERS) write(`${id}-score`, id in scores ? `${scores[id]} points` : "");
  field("autopilot").disabled = field("kids").disabled = model.state === "replay";
  // Only a change is copied, or a frame that was on its way would undo a click.
  const now = { ...Object.fromEntries(DECIDERS.map((id) => [id, id === decider])), autopilot, kids };
  for (const [id, on] of Object.entries(now)) if (on !== switches[id]) field(id).checked = on;
  switches = now;
}

/** @param {HTMLElement} line */
function addLine(line) {
  const lines = part("lines");
  lines.append(line);
  if (lines.children.length > 50) lines.firstElementChild?.remove();
  lines.scrollTop = lines.scrollHeight;
}

/** Kids' mode is another room, so the host says which one it is in. */
async function enter() {
  room?.close();
  const joined = join(await (await fetch("/game/room")).text(), { name: "Diver", canHost: false });
  room = joined;
  /** @param {number} seat */
  const nameOf = (seat) => joined.peers.find((peer) => peer.seat === seat)?.name ?? "";
  joined.on("open", () => {
    const quick = Object.entries(joined.policy?.chat.lines ?? {});
    const mayType = joined.policy?.chat.mode === "text";
    part("chat").hidden = !mayType;
    part("quick").hidden = mayType;
    part("quick").replaceChildren(...quick.map(([line, text]) => chip(text, () => joined.say({ line }))));
    if (!joined.peers.some(({ role }) => role === "host")) setTimeout(enter, 500);
  });
  joined.on("close", () => write("status", "The link to the game is lost. Is it still running?"));
  joined.on("peers", ({ peers }) => write("guide", peers.find(({ ai }) => ai)?.name ?? ""));
  joined.on("buttons", ({ seat, buttons }) =>
    part("asks").replaceChildren(
      ...buttons.map(({ ask, args, text }) => chip(text, () => joined.ask(seat, ask, args))),
    ),
  );
  joined.on("speech", ({ seat, text }) => {
    scene.say(text);
    addLine(node("li", "", node("b", "", nameOf(seat)), " ", text));
  });
  joined.on("line", ({ name, text }) => addLine(node("li", "", node("b", "", name), " ", text)));
  joined.on("held", ({ message, until }) => {
    addLine(node("li", "held", message));
    if (until) field("text").value ||= typed;
  });
  joined.on("event", ({ k, d, from }) => {
    if (!joined.peers.some(({ seat, role }) => seat === from && role === "host")) return;
    if (k === "frame") show(/** @type {Snapshot} */ (d));
    if (k === "card") showCard(/** @type {Card} */ (d));
    if (k === "moved") enter();
  });
}

for (const decider of DECIDERS) {
  field(decider).addEventListener("click", ({ detail: clicks }) => {
    wish({ decider });
    if (clicks) field(decider).blur();
  });
}
for (const id of ["autopilot", "kids"]) {
  field(id).addEventListener("click", ({ detail: clicks }) => {
    wish({ [id]: field(id).checked });
    if (clicks) field(id).blur();
  });
}
part("again").addEventListener("click", () => wish("again"));
part("chat").addEventListener("submit", (event) => {
  event.preventDefault();
  typed = field("text").value;
  if (typed.trim()) room?.say(typed);
  field("text").value = "";
  field("text").blur();
});
listenToPlayer(part("sea"), wish);
await enter();
