// Bar charts of the last hour, a bar a minute.

import { dollars, number, show, tag } from "../common/dom.js";

/** @import { Minute, Overview } from "./types.js" */
/** @typedef {{ name: string, tone: string, of: (minute: Minute) => number }} Series */

const [WIDTH, HEIGHT, TOP, BASE] = [360, 130, 16, 112];

/** @param {string} name @param {Record<string, string | number>} attributes */
function shape(name, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  element.textContent = text;
  return element;
}

/**
 * @param {Minute[]} minutes
 * @param {Series[]} series Each is drawn over those before it, so the tallest comes first.
 * @param {(amount: number) => string} format
 * @param {number} [limit]
 */
function chart(minutes, series, format, limit) {
  const most = Math.max(limit ?? 0, ...minutes.flatMap((minute) => series.map(({ of }) => of(minute))));
  const span = minutes.some(({ ago }) => ago >= 15) ? 60 : 15;
  const step = WIDTH / span;
  /** @param {number} amount */
  const y = (amount) => BASE - (amount ? Math.max((amount / most) * (BASE - TOP), 1) : 0);
  const svg = shape("svg", {
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    role: "img",
    "aria-label": `The last ${span} minutes`,
  });
  svg.append(
    shape("line", { x2: WIDTH, y1: BASE, y2: BASE }),
    shape("line", { x2: WIDTH, y1: TOP, y2: TOP }),
    shape("text", { y: TOP - 4 }, most ? format(most) : "Nothing yet"),
    shape("text", { y: HEIGHT - 4 }, `${span} min ago`),
    shape("text", { x: WIDTH, y: HEIGHT - 4, "text-anchor": "end" }, "now"),
  );
  for (const minute of minutes) {
    for (const { tone, of } of series) {
      const [x, top] = [WIDTH - step * (minute.ago + 1), y(of(minute))];
      const column = shape("rect", {
        x,
        y: top,
        width: step * 0.8,
        height: BASE - top,
        class: `tone-${tone}`,
      });
      column.append(shape("title", {}, format(of(minute))));
      svg.append(column);
    }
  }
  const legend = series.map(({ name, tone }) => tag(`span.tone-${tone}`, name)).reverse();
  if (limit) {
    svg.append(shape("line", { x2: WIDTH, y1: y(limit), y2: y(limit), class: "limit" }));
    legend.push(tag("span.tone-limit", "the hour's limit, spread evenly"));
  }
  return [svg, tag("div.legend", ...legend)];
}

/** @param {Overview} overview */
export function showCharts({ minutes, spend }) {
  const hourly = spend.guards?.find(({ guard }) => guard === "usd_per_hour")?.limit ?? 0;
  /** @type {Series[][]} */
  const [who = [], time = [], cost = []] = [
    [
      { name: "the floor", tone: "floor", of: (m) => m.floor + m.model },
      { name: "a model", tone: "model", of: (m) => m.model },
    ],
    [
      { name: "90th percentile", tone: "slow", of: (m) => m.msP90 ?? 0 },
      { name: "median", tone: "model", of: (m) => m.msP50 ?? 0 },
    ],
    [{ name: "spent", tone: "model", of: (m) => m.usd }],
  ];
  show("#who-chart", minutes, () => chart(minutes, who, number));
  show("#time-chart", minutes, () => chart(minutes, time, number));
  show("#spend-chart", [minutes, hourly], () => chart(minutes, cost, dollars, hourly / 60));
}
