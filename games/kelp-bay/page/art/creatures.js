// The diver, Pip and the eels. Each is drawn facing right, and then turned.

import { at, line, oval, ring, shape } from "./brush.js";
import { drawChest } from "./wrecks.js";

/** @import { Body, Diver, Pen, Seal } from "../types.js" */

/** Drags a chain of `links` behind a body. @param {Body} body @param {number} links @param {number} gap */
function tow(body, links, gap) {
  let [x, y] = [body.x, body.y];
  body.trail = Array.from({ length: links }, (_, n) => {
    const [fromX, fromY] = body.trail[n] ?? [x - Math.cos(body.angle), y - Math.sin(body.angle)];
    const pull = gap / (Math.hypot(fromX - x, fromY - y) || 1);
    [x, y] = [x + (fromX - x) * pull, y + (fromY - y) * pull];
    return [x, y];
  });
  return body.trail;
}

/** @param {Pen} pen @param {Body} body @param {Diver} diver @param {number} time */
export function drawDiver(pen, body, { cargo, unbittenFor, prising, outFor }, time) {
  const [rope, kick] = [
    tow(body, cargo.length + 1, 19),
    Math.sin(time * 11) * Math.min(1.5 + body.speed / 30, 5),
  ];
  if (cargo.length) line(pen, `M${body.x} ${body.y} L${rope.join(" L")}`, "#f4ead088", 1.2);
  for (const [x, y] of rope.slice(1)) drawChest(pen, x, y);
  oval(pen, body.x + 5, body.y + 9, 20, 8, "#02172633", body.angle);
  at(pen, body.x, body.y, body.angle, () => {
    if (outFor || (unbittenFor < 1.4 && Math.sin(time * 30) > 0)) pen.globalAlpha = 0.45;
    if (!outFor) shape(pen, "M18 0 L84 -24 Q96 0 84 24 Z", "#fff8c81c");
    for (const side of [-1, 1]) {
      const foot = side * 5 + kick * side * 0.8;
      line(
        pen,
        `M-6 ${side * 3.5} L-20 ${foot} M7 ${side * 7} L14 ${side * 11} L21 ${side * 7}`,
        "#17222e",
        4.6,
      );
      shape(pen, `M-19 ${foot} l-14 -5 l3 5 l-3 5 z`, "#ff7a3c");
    }
    oval(pen, 1, 0, 12, 8, "#ff7a3c");
    line(pen, "M-7 0 H5", "#ffe066", 7);
    oval(pen, 15, 0, 6, 6, "#17222e");
    oval(pen, 18, 0, 2.6, 4.6, "#b9f3ff");
  });
  if (prising) ring(pen, body.x, body.y, 28, "#ffd766", 4, prising);
}

/** @param {Pen} pen @param {Body} body @param {Seal} seal @param {number} time */
export function drawSeal(pen, body, { load }, time) {
  const sway = Math.sin(time * 7) * Math.min(1 + body.speed / 40, 4);
  oval(pen, body.x + 5, body.y + 9, 19, 8, "#02172633", body.angle);
  at(pen, body.x, body.y, body.angle, () => {
    shape(pen, `M-15 ${sway / 2} L-29 ${sway - 7} L-25 ${sway} L-29 ${sway + 7} Z`, "#9aa9b5");
    for (const side of [-1, 1]) oval(pen, 1, side * 11, 8, 3.2, "#9aa9b5", side * (-0.8 + sway * 0.07));
    shape(pen, `M14 0 C12 -14 -8 -11 -20 ${sway / 2} C-8 11 12 14 14 0`, "#d5dfe6");
    oval(pen, 14, 0, 8, 7, "#e8eff3");
    line(pen, "M7 -7 Q5 0 7 7", "#e4553f", 2.6);
    for (const [x = 0, y = 0] of [
      [-4, -3],
      [-9, 2],
      [0, 4],
    ])
      oval(pen, x, y, 1.6, 1.2, "#9aa9b5");
    for (const [x = 0, y = 0] of [
      [16, -3.4],
      [16, 3.4],
      [21, 0],
    ])
      oval(pen, x, y, 1.5, 1.5, "#17222e");
    if (load === "tank") line(pen, "M27 -7 V7", "#ffe066", 7);
    else if (load) drawChest(pen, 30, 0);
  });
}

/** @param {Pen} pen @param {Body} body @param {boolean} isScared @param {number} time */
export function drawEel(pen, body, isScared, time) {
  const [skin, spots] = isScared ? ["#7d8fa8", "#b8c6d8"] : ["#5b2a86", "#d77bff"];
  const spine = tow(body, 17, 4.2).map(([x, y], n) => {
    const wriggle = Math.sin(time * 9 - n * 0.6) * Math.min(n * 0.7, 5);
    return {
      x: x - Math.sin(body.angle) * wriggle,
      y: y + Math.cos(body.angle) * wriggle,
      size: 7.5 - n * 0.33,
    };
  });
  for (const { x, y, size } of spine) oval(pen, x, y, size + 1.2, size + 1.2, "#1a0b2b");
  for (const { x, y, size } of spine) oval(pen, x, y, size, size, skin);
  for (const { x, y, size } of spine.filter((_, n) => n % 2)) oval(pen, x, y, size * 0.3, size * 0.3, spots);
  at(pen, body.x, body.y, body.angle, () => {
    const gape = isScared ? 0 : 2 + Math.sin(time * 6) * 2;
    shape(pen, `M-5 -8 Q8 -10 16 ${-gape - 1} L7 0 L16 ${gape + 1} Q8 10 -5 8 Z`, skin);
    line(pen, `M14 ${-gape - 1} l-1 2 M14 ${gape + 1} l-1 -2`, "#fff", 1.3);
    for (const side of [-1, 1])
      oval(pen, 4, side * 4.6, 2.6, 1.8, isScared ? "#fff" : "#ffec5c", side * -0.5);
  });
}
