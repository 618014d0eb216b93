// The viewer: find a decision, see why it was made, try it again, correct it, or force another.

import { find } from "../common/dom.js";
import { call, showTrouble } from "../common/session.js";
import { showCorrecting, wireCorrecting } from "./correct.js";
import { followHistory, onChoice } from "./find.js";
import { showSeen } from "./see.js";
import { showTrying, wireTrying } from "./try.js";

/** @import { Chosen, Decision, Seen, Tools } from "./types.js" */

/** @type {Chosen | undefined} */
let chosen;
/** The one that was chosen last, which may still be on its way. @type {Decision | undefined} */
let wanted;

function current() {
  if (!chosen) throw new Error("Choose a decision first.");
  return chosen;
}

/** @returns {Promise<Tools>} */
const fetchTools = () => call("POST", "/api/viewer/tools", {});

/** @param {Tools} tools @param {boolean} isNew */
function showTools(tools, isNew) {
  showCorrecting(current(), tools, isNew);
  showTrying(current(), tools, isNew);
}

/** @param {Decision} made @param {boolean} isFinal */
async function open(made, isFinal) {
  wanted = made;
  /** @type {[Seen, Tools]} */
  const [seen, tools] = await Promise.all([
    call("POST", "/api/viewer/see", { line: made.line }),
    fetchTools(),
  ]);
  if (wanted !== made) return;
  chosen = { made, seen };
  showSeen(chosen);
  showTools(tools, true);
  find("#nothing-chosen", HTMLElement).hidden = true;
  find("#chosen", HTMLElement).hidden = false;
  // On a phone it is below the list, out of sight.
  const detail = find("#detail", HTMLElement);
  if (isFinal && detail.offsetTop > find("#found", HTMLElement).offsetTop) detail.focus();
}

onChoice((made, isFinal) => open(made, isFinal).catch(showTrouble));
wireCorrecting(current, async () => showTools(await fetchTools(), false));
wireTrying(current);

export const refreshViewer = followHistory;
