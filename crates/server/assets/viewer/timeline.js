// A lane for each character. Each pick is a band that lasts until that character's next.

import { clock, joined, link, show, tag } from "../common/dom.js";
import { goalId, named, outcome, scriptsOther } from "./picks.js";

/** @import { Decision } from "./types.js" */

const MOST_LANES = 10;
const TONES = 8;

/** What its first question got. @param {Decision} made */
function doing(made) {
  const [id, pick] = Object.entries(made.picks)[0] ?? ["", ""];
  if (made.kind !== "goals") return outcome(pick);
  return goalId(made, pick) || named(made, id, pick).split(" ").slice(0, 3).join(" ");
}

/**
 * @param {Decision[]} newestFirst
 * @param {Decision | undefined} chosen
 * @param {(made: Decision, isFinal: boolean) => void} choose
 * @param {(filter: string, value: string) => void} narrow
 */
export function showTimeline(newestFirst, chosen, choose, narrow) {
  const all = newestFirst.toReversed();
  const hasScopes = new Set(all.map(({ scope }) => scope)).size > 1;
  /** @type {Map<string, number[]>} */
  const lanes = new Map();
  all.forEach((made, place) => {
    const name = joined([hasScopes ? made.scope : "", made.agent ?? made.kind]);
    lanes.set(name, [...(lanes.get(name) ?? []), place]);
  });

  /** @param {[string, number[]]} lane */
  const draw = ([name, places]) => {
    const own = places.flatMap((place) => all[place] ?? []);
    const kinds = [...new Set(own.map(doing))].sort();
    const tone = (/** @type {string} */ what) => `tone-${kinds.indexOf(what) % TONES}`;
    const bands = own.map((made, nth) => {
      const [start, end] = [places[nth] ?? 0, places[nth + 1] ?? all.length];
      const band = tag(`i.${tone(doing(made))}`);
      band.classList.toggle(
        "differs",
        Object.keys(made.picks).some((id) => scriptsOther(made, id) !== undefined),
      );
      band.classList.toggle("chosen", made.line === chosen?.line);
      band.style.left = `${(100 * start) / all.length}%`;
      band.style.width = `${(100 * (end - start)) / all.length}%`;
      band.title = `${doing(made)}, at frame ${made.frame}, ${clock(made.at_ms)}`;
      band.addEventListener("click", () => choose(made, true));
      return band;
    });
    const { agent, kind = "" } = own[0] ?? {};
    const legend = kinds.slice(0, TONES).map((what) => tag(`span.${tone(what)}`, what));
    return tag(
      "div.lane",
      link(name, () => (agent ? narrow("agent", agent) : narrow("kind", kind))),
      tag("div", tag("div.bands", ...bands), tag("div.legend", ...legend)),
    );
  };
  const identity = (/** @type {Decision | undefined} */ made) =>
    made && [made.run, made.scope, made.n, made.at_ms];
  show("#timeline", [all.map(identity), identity(chosen)], () => {
    const sorted = [...lanes].sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
    const more =
      sorted.length > MOST_LANES ? ` ${sorted.length - MOST_LANES} more characters are left out.` : "";
    const hint = tag(
      "p.hint",
      `Oldest on the left. A line on top marks a pick that is not the script's.${more}`,
    );
    return all.length ? [...sorted.slice(0, MOST_LANES).map(draw), hint] : [];
  });
}
