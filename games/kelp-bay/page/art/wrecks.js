// The boat, the wrecks and their chests.

import { at, label, line, oval, ring, shape } from "./brush.js";

/** @import { Bay, Pen, WreckName } from "../types.js" */

const HULL = "M-52 -17 Q10 -28 60 0 Q10 28 -52 17 Q-58 0 -52 -17";

/** @type {Record<WreckName, { angle: number, outline: string, colour: string, detail: (pen: Pen) => void }>} */
const WRECKS = {
  trawler: {
    angle: -0.4,
    outline: HULL,
    colour: "#a4523f",
    detail(pen) {
      shape(pen, "M-47 -12 Q8 -21 48 0 Q8 21 -47 12 Z", "#5d5a55");
      shape(pen, "M-2 -11 h22 v22 h-22 z", "#c9d6cf");
      shape(pen, "M14 -8 h4 v16 h-4 z M-30 -13 l9 8 l-5 6 l8 9 l-14 -3 z", "#13303f");
      line(
        pen,
        "M-10 0 L-58 -30 M-58 -30 l-12 22 M-50 -25 l-14 24 M-66 -16 l14 6 M-62 -24 l16 8",
        "#d8c9a3aa",
        1.6,
      );
    },
  },
  plane: {
    angle: 2.5,
    outline:
      "M46 0 Q44 -9 20 -9 L12 -52 L-4 -52 L-8 -8 L-38 -4 L-44 -20 L-53 -20 L-51 0 L-53 20 L-44 20 L-38 4 L-8 8 L-5 34 L4 28 L14 36 L20 9 Q44 9 46 0",
    colour: "#9fb7b8",
    detail(pen) {
      oval(pen, 18, 0, 12, 5, "#1c4a60");
      oval(pen, 5, -36, 6, 6, "#d9604c");
      oval(pen, 5, -36, 2.5, 2.5, "#f4ead0");
      line(pen, "M47 -15 L49 0 L43 13 M-34 0 H0", "#52686e", 2.6);
    },
  },
  submarine: {
    angle: 0.3,
    outline: "M-50 -5 Q-30 -18 0 -18 H36 Q60 -16 60 0 Q60 16 36 18 H0 Q-30 18 -50 5 L-62 16 V-16 Z",
    colour: "#b99a3e",
    detail(pen) {
      line(pen, "M-24 -14 V14 M-8 -17 V17 M38 -16 V16", "#7a6428", 1.6);
      oval(pen, 14, 0, 16, 9, "#8b732e");
      oval(pen, 17, 0, 5, 5, "#13303f");
      shape(pen, "M-40 -4 l12 -6 l3 9 l-7 8 z", "#13303f");
    },
  },
  galleon: {
    angle: -2.8,
    outline: "M-58 -20 Q10 -36 64 0 Q10 36 -58 20 Z",
    colour: "#5c3c28",
    detail(pen) {
      shape(pen, "M-52 -15 Q8 -28 52 0 Q8 28 -52 15 Z", "#93693f");
      line(pen, "M-50 -8 H34 M-50 0 H82 M-50 8 H34 M-34 -18 V18", "#5c3c28", 1.6);
      shape(pen, "M-16 -9 l14 -4 l6 12 l-9 11 l-12 -5 z", "#10202b");
      shape(pen, "M18 -36 Q40 -18 30 -4 L24 -10 L27 6 L20 2 Z", "#e4dcc0cc");
      line(pen, "M17 -38 L21 30 M-26 4 L-44 42", "#3d281b", 3.4);
    },
  },
};

/** @param {Pen} pen @param {Bay["wrecks"][number]} wreck */
export function paintWreck(pen, { name, at: [x, y], worth }) {
  const { angle, outline, colour, detail } = WRECKS[name];
  oval(pen, x, y, 70, 56, "#f4eab014");
  at(pen, x + 5, y + 7, angle, () => shape(pen, outline, "#02172666"));
  at(pen, x, y, angle, () => {
    shape(pen, outline, colour);
    detail(pen);
    for (const [dx = 0, dy = 0] of [
      [-40, 11],
      [-34, 15],
      [28, -10],
      [6, 15],
    ])
      oval(pen, dx, dy, 5, 3.5, "#4f9b62aa");
  });
  label(pen, `${name} · ${worth}`, x, y + 68, "#d6f1f0cc", 12);
}

/** @param {Pen} pen @param {number} x @param {number} y */
export function drawChest(pen, x, y) {
  at(pen, x, y, 0, () => {
    shape(pen, "M-7 -5 h14 v10 h-14 z", "#8a4b1f");
    line(pen, "M-7 -5 h14 v10 h-14 z M-7 -1 h14 M0 -1 v2", "#ffd766", 1.6);
  });
}

/** @param {Pen} pen @param {Bay["wrecks"][number]} wreck @param {number} time */
export function drawHold(pen, { at: [x, y], chests }, time) {
  if (chests) ring(pen, x, y, 52, `rgb(255 215 102 / ${0.3 + Math.sin(time * 3) * 0.12})`, 2);
  for (let n = 0; n < chests; n++) drawChest(pen, x + (n - (chests - 1) / 2) * 19, y + 50);
}

/** @param {Pen} pen @param {number} time */
export function drawBoat(pen, time) {
  pen.setLineDash([3, 9]);
  ring(pen, 450, 84, 70, "#ffffffaa", 2.5);
  pen.setLineDash([]);
  const ripple = (time * 0.4) % 1;
  ring(pen, 450, 84, 40 + ripple * 30, `rgb(255 255 255 / ${0.3 * (1 - ripple)})`, 2);
  at(pen, 458, 80, -0.1, () => shape(pen, HULL, "#02172633"));
  at(pen, 450, 66, Math.sin(time * 0.9) * 0.04 - 0.1, () => {
    shape(pen, HULL, "#fbf7ec");
    shape(pen, "M-47 -12 Q8 -21 48 0 Q8 21 -47 12 Z", "#dba667");
    line(pen, "M-45 -5 H32 M-45 5 H32", "#b9834a", 1);
    shape(pen, "M-2 -12 h24 q6 12 0 24 h-24 z", "#e4553f");
    line(pen, "M1 -9 L20 9", "#fff", 4);
    ring(pen, -32, 0, 6, "#ff8a3c", 4);
    line(pen, "M-16 -7 v5 M-16 4 v5", "#ffe066", 5);
  });
}
