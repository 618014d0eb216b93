// The office: keeps its panels up to date, around the viewer.

import { find, link, show, tag } from "../common/dom.js";
import { call, keepFresh, showTrouble } from "../common/session.js";
import { refreshViewer } from "../viewer/viewer.js";
import { showCharts } from "./charts.js";
import { showForms, wireForms } from "./forms.js";
import { roomName, showGuides, showPanels, showRooms } from "./panels.js";

/** @import { GuideEntry, Overview, Room } from "./types.js" */

const [status, notice] = [find("#status", HTMLElement), find("#notice", HTMLElement)];
const stop = find("#stop", HTMLButtonElement);
/** @type {number | undefined} */
let chosenRoom;
let isStopped = false;

/**
 * @template T
 * @param {string} method @param {string} path @param {object} [body]
 * @returns {Promise<T>}
 */
async function api(method, path, body) {
  /** @type {T} */
  const reply = await call(method, path, body);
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
  isStopped = spend.stopped === true;
  stop.textContent = isStopped ? "Resume spending" : "Stop all spending";
  notice.textContent =
    spend.message ?? (isStopped ? "All spending is stopped. Free models and floors still answer." : "");
  notice.hidden = !notice.textContent;
  status.textContent = `Rooms: ${overview.roomCount} · Sockets: ${overview.sockets}`;

  const room = rooms.find(({ id }) => id === chosenRoom) ?? rooms[0];
  showPanels(overview);
  showCharts(overview);
  showForms(overview, api);
  showRooms(rooms, room, ({ id }) => {
    chosenRoom = id;
    refresh().catch(showTrouble);
  });
  await Promise.all([showRoom(room), refreshViewer()]);
}

stop.addEventListener("click", () =>
  api("POST", "/api/settings", { stopped: !isStopped }).catch((error) => alert(error.message)),
);
wireForms(api);
keepFresh(refresh);
