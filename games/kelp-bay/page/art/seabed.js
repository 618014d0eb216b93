// Sand, rocks, coral, kelp and light.

import { at, HEIGHT, line, oval, scatter, shape, TAU, WIDTH } from "./brush.js";

/** @import { Bay, Pen, Point } from "../types.js" */

const CORALS = ["#ff8f7a", "#f7b267", "#d98bd6", "#7be0c3"];
const KELPS = ["#1c6b45dd", "#2b8a4fdd", "#49a85add", "#7cc061dd"];

/** @param {Pen} pen @param {Bay} bay */
export function paintSeabed(pen, bay) {
  const water = pen.createRadialGradient(450, 20, 30, 450, 20, 800);
  ["#63d3c8", "#27a0ad", "#126c8c", "#0b436b", "#082a4d"].forEach((colour, stop) => {
    water.addColorStop(stop / 4, colour);
  });
  pen.fillStyle = water;
  pen.fillRect(0, 0, WIDTH, HEIGHT);
  /** @param {number} count @param {(n: number) => void} draw */
  const strew = (count, draw) => {
    for (let n = count * 7; n < count * 8; n++)
      at(pen, scatter(n) * WIDTH, scatter(n + 0.5) * HEIGHT, 0, () => draw(n));
  };
  strew(40, (n) =>
    oval(
      pen,
      0,
      0,
      50 + scatter(n + 0.1) * 70,
      22 + scatter(n + 0.2) * 26,
      n % 2 ? "#f4eab008" : "#0217260b",
      -0.2,
    ),
  );
  strew(170, () => line(pen, "M-15 0 Q-7 -5 0 0 T15 0", "#e8fff812", 1.6));
  strew(240, (n) => oval(pen, 0, 0, 0.8 + scatter(n + 0.1) * 1.6, 1, n % 3 ? "#03233330" : "#fff7d938"));
  strew(24, (n) => paintRock(pen, 6 + scatter(n + 0.1) * 11, n));
  strew(31, (n) => paintCoral(pen, n));
  for (const [x = 0, y = 0] of [
    [-6, 560],
    [906, 600],
    [460, 650],
  ]) {
    for (let n = 0; n < 11; n++)
      at(pen, x + Math.cos(n * 0.57) * 44, y + Math.sin(n * 0.57) * 40, 0, () =>
        paintRock(pen, 15 + scatter(n + x) * 8, n),
      );
    oval(pen, x, y, 34, 30, "#020c18");
  }
  for (const [x, y] of bay.kelp) oval(pen, x, y, 48, 44, "#06382f55");
}

/** @param {Pen} pen @param {number} size @param {number} n */
function paintRock(pen, size, n) {
  oval(pen, 3, 4, size, size * 0.75, "#02172640", n);
  oval(pen, 0, 0, size, size * 0.75, "#2b5b72", n);
  oval(pen, -size * 0.2, -size * 0.2, size * 0.6, size * 0.42, "#41788c", n);
}

/** @param {Pen} pen @param {number} n */
function paintCoral(pen, n) {
  pen.globalAlpha = 0.55;
  for (let arm = 0; arm < 5; arm++) {
    const path = n % 3 ? "M0 0 L7 1 L12 -3 M7 1 L11 5" : "M0 0 L6 0";
    at(pen, 0, 0, n + (arm * TAU) / 5, () => line(pen, path, CORALS[n % CORALS.length] ?? "", 2.6));
  }
}

/** @param {Pen} pen @param {Point} place @param {number} time */
export function drawKelp(pen, [x, y], time) {
  for (let n = 0; n < 24; n++) {
    const [angle, reach] = [n * 2.4, 27 - n];
    const [bend, length] = [Math.sin(time * 1.3 + n + x) * 7, 24 + scatter(n + x) * 12];
    at(pen, x + Math.cos(angle) * reach, y + Math.sin(angle) * reach, angle + bend * 0.03, () => {
      shape(
        pen,
        `M0 0 Q${length / 2} -10 ${length} ${bend} Q${length / 2} 10 0 0`,
        KELPS[Math.floor(n / 6)] ?? "",
      );
    });
  }
}

/** Sunbeams, and a shoal that minds its own business. @param {Pen} pen @param {number} time */
export function drawLight(pen, time) {
  const beam = pen.createLinearGradient(0, 0, 0, 520);
  beam.addColorStop(0, "#ffffff18");
  beam.addColorStop(1, "#ffffff00");
  pen.fillStyle = beam;
  for (let n = 0; n < 5; n++) {
    const x = 90 + n * 190 + Math.sin(time * 0.3 + n * 2) * 30;
    pen.fill(new Path2D(`M${x} 0 h${30 + scatter(n) * 40} l-60 520 h-130 z`));
  }
  for (let n = 0; n < 14; n++) {
    const lap = time * 0.11 + (n % 2) * 2.6 + scatter(n) * 0.16;
    const [x, y] = [450 + Math.cos(lap) * 370, 300 + Math.sin(lap) * 150 + scatter(n + 0.3) * 44];
    at(pen, x, y, Math.atan2(Math.cos(lap) * 150, -Math.sin(lap) * 370), () =>
      shape(pen, "M6 0 Q0 -4 -5 0 L-8 -3 V3 L-5 0 Q0 4 6 0", "#ffe9a877"),
    );
  }
}
