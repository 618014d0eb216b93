// The few shapes that all the art is made of.

/** @import { Pen } from "../types.js" */

export const [WIDTH, HEIGHT] = [900, 640];
export const TAU = Math.PI * 2;

/** Draws in a frame that is moved and turned.
 * @param {Pen} pen @param {number} x @param {number} y @param {number} angle @param {() => void} draw */
export function at(pen, x, y, angle, draw) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(angle);
  draw();
  pen.restore();
}

/** @param {Pen} pen @param {number} x @param {number} y @param {number} long @param {number} short @param {string} colour */
export function oval(pen, x, y, long, short, colour, angle = 0) {
  pen.beginPath();
  pen.ellipse(x, y, long, short, angle, 0, TAU);
  pen.fillStyle = colour;
  pen.fill();
}

/** @param {Pen} pen @param {number} x @param {number} y @param {number} radius @param {string} colour @param {number} width */
export function ring(pen, x, y, radius, colour, width, share = 1) {
  pen.beginPath();
  pen.arc(x, y, radius, -TAU / 4, TAU * (share - 0.25));
  Object.assign(pen, { strokeStyle: colour, lineWidth: width });
  pen.stroke();
}

/** @param {Pen} pen @param {string} path As SVG writes it. @param {string} colour */
export function shape(pen, path, colour) {
  pen.fillStyle = colour;
  pen.fill(new Path2D(path));
}

/** @param {Pen} pen @param {string} path As SVG writes it. @param {string} colour @param {number} width */
export function line(pen, path, colour, width) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width });
  pen.stroke(new Path2D(path));
}

/** @param {Pen} pen @param {string} text @param {number} x @param {number} y @param {string} colour @param {number} size */
export function label(pen, text, x, y, colour, size) {
  pen.font = `700 ${size}px system-ui, sans-serif`;
  Object.assign(pen, {
    textAlign: "center",
    textBaseline: "middle",
    strokeStyle: "#04161f99",
    lineWidth: 3,
    fillStyle: colour,
  });
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

/** A number from 0 to 1 that is always the same for `n`, so that scenery stays put. @param {number} n */
export const scatter = (n) => Math.abs(Math.sin(n * 127.1 + 311.7) * 43758.5453) % 1;
