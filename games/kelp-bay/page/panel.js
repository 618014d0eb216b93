// The live panel: the latest decision of each kind.

import { node, part } from "./dom.js";

/** @import { Card } from "./types.js" */

/** @type {Record<string, string>} */
const PLACES = { director: "director", guide: "guide-card", goals: "goals", chat: "review" };
/** @type {Record<string, string>} */
const REASONS = {
  "no-ai": "there is no model",
  "no-question": "there was only one choice",
  slow: "the model was too slow",
  busy: "the model was busy",
  unsure: "the model was unsure",
  budget: "the budget is spent",
  pace: "asks came too fast",
  error: "the model failed",
  stale: "the game moved on",
};
const MOST_BARS = 5;

/** @param {Card["questions"][number]} question */
function question({ text, pick, bars }) {
  const least = bars.map(({ p }) => p).sort((a, b) => b - a)[MOST_BARS - 1] ?? 0;
  const rows = bars
    .filter(({ p, picked }) => picked || p >= least)
    .slice(0, MOST_BARS)
    .map(({ label, p, picked }) => {
      const fill = node("i", "");
      fill.style.width = `${p * 100}%`;
      return node(
        "div",
        picked ? "bar picked" : "bar",
        fill,
        node("span", "", label),
        `${Math.round(p * 100)}%`,
      );
    });
  return node("div", "", node("p", "", text), ...(rows.length ? rows : [node("div", "bar picked", pick)]));
}

/** @param {Card} card */
export function showCard({ kind, by, how, why, overruled, ms, usd, questions }) {
  const notes = [
    by === "floor" && (REASONS[why ?? how] ?? why),
    overruled && "overruled by the guide's rules",
    how === "replayed" && "replayed",
    `${ms} ms`,
    usd ? `$${usd.toPrecision(2)}` : "free",
  ];
  const who =
    by === "floor"
      ? node("span", "who floor", "script")
      : node("span", "who", by === "ai" ? "hosted model" : by === "local" ? "local model" : by);
  // With no model a guide's picks are blanks: its script is in agents.json.
  const shown = kind === "guide" && by === "floor" ? [] : questions;
  part(PLACES[kind] ?? "")?.lastElementChild?.replaceChildren(
    node("p", "ending", who, notes.filter(Boolean).join(" · ")),
    node("div", "questions", ...shown.map(question)),
  );
}
