// Signs in, and keeps the page up to date.

import { showCharts } from "./charts.js";
import { find, link, show, tag } from "./dom.js";
import { onForm, showForms, wireForms } from "./forms.js";
import { roomName, showGuides, showPanels, showRooms } from "./panels.js";

/** @import { Api, GuideEntry, Overview, Room } from "./types.js" */

const REFRESH_MS = 1000;
const TOKEN = "playcall-owner-token";

const [status, notice] = [find("#status", HTMLElement), find("#notice", HTMLElement)];
const stop = find("#stop", HTMLButtonElement);
/** @type {number | undefined} */
let chosenRoom;
let isStopped = false;

/** @param {boolean} isIn */
function showSignedIn(isIn) {
  find("#sign-in", HTMLElement).hidden = isIn;
  find("main", HTMLElement).hidden = !isIn;
  stop.hidden = !isIn;
}

/** @type {Api} */
async function api(method, path, body) {
  const headers = { authorization: `Bearer ${sessionStorage.getItem(TOKEN)}` };
  const response = await fetch(path, { method, headers, body: body ? JSON.stringify(body) : null });
  const reply = await response.json();
  if (response.status === 401) {
    sessionStorage.removeItem(TOKEN);
    showSignedIn(false);
    throw new Error("That is not the owner's token.");
  }
  if (!response.ok) throw new Error(reply.message);
  if (method !== "GET") await refresh();
  return reply;
}

/** @param {Room | undefined} room */
async function showRoom(room) {
  find("#room-name", HTMLElement).textContent = room ? `the last 50 in ${roomName(room)}` : "";
  show("#people", [room?.id, room?.peers], () =>
    (room?.peers ?? []).map(({ seat, name, role, ai, muted }) => {
      const mute = () => api("POST", `/api/rooms/${room?.id}/mute`, { seat, muted: !muted });
      return tag(
        "span",
        tag("bdi", name),
        " ",
        tag("small", `${role}, seat ${seat} `),
        !ai && link(muted ? "Unmute" : "Mute", mute),
      );
    }),
  );
  /** @type {{ decisions: GuideEntry[] }} */
  const log = room?.guideDecisions ? await api("GET", `/api/rooms/${room.id}/guides`) : { decisions: [] };
  showGuides(log.decisions);
}

async function refresh() {
  /** @type {Overview} */
  const overview = await api("GET", "/api/office");
  const { rooms, spend } = overview;
  showSignedIn(true);
  isStopped = spend.stopped === true;
  stop.textContent = isStopped ? "Resume spending" : "Stop all spending";
  notice.textContent =
    spend.message ?? (isStopped ? "All spending is stopped. Free models and floors still answer." : "");
  notice.hidden = !notice.textContent;
  status.textContent = `Rooms: ${overview.roomCount} · Sockets: ${overview.sockets}`;

  const room = rooms.find(({ id }) => id === chosenRoom) ?? rooms[0];
  showPanels(overview, find("#pause", HTMLInputElement).checked);
  showCharts(overview);
  showForms(overview, api);
  showRooms(rooms, room, ({ id }) => {
    chosenRoom = id;
    refresh().catch(showTrouble);
  });
  await showRoom(room);
}

/** @param {Error} error */
function showTrouble(error) {
  status.replaceChildren(
    tag(
      "span.alarm",
      error instanceof TypeError ? "The server cannot be reached. Trying again…" : error.message,
    ),
  );
}

async function keepFresh() {
  if (!sessionStorage.getItem(TOKEN)) showSignedIn(false);
  else if (!document.hidden) await refresh().catch(showTrouble);
  setTimeout(keepFresh, REFRESH_MS);
}

const linked = new URLSearchParams(location.search).get("token");
if (linked) {
  sessionStorage.setItem(TOKEN, linked);
  history.replaceState(null, "", location.pathname);
}
onForm("#sign-in", "submit", async (field) => {
  sessionStorage.setItem(TOKEN, field("token").trim());
  await refresh();
  return [];
});
stop.addEventListener("click", () =>
  api("POST", "/api/settings", { stopped: !isStopped }).catch((error) => alert(error.message)),
);
wireForms(api);
keepFresh();
