// Builds the page from nodes, never from markup, so that players' text stays text.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @param {string} name A tag, with classes after dots: `div.bar.picked`.
 * @param {...Child} children
 */
export function tag(name, ...children) {
  const [kind = "div", ...classes] = name.split(".");
  const element = document.createElement(kind);
  element.className = classes.join(" ");
  element.append(...children.filter((child) => typeof child === "string" || child instanceof Node));
  return element;
}

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 */
export function find(selector, type) {
  const element = document.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`the page has no ${selector}`);
  return element;
}

/** @type {Map<string, string>} */
const drawnFrom = new Map();

/**
 * Redraws a part only when its data has changed, so that focus and selection survive.
 * @template T
 * @param {string} selector
 * @param {T} data
 * @param {(data: T) => Node[]} draw
 * @param {string} [whenEmpty]
 */
export function show(selector, data, draw, whenEmpty) {
  const text = JSON.stringify(data);
  if (drawnFrom.get(selector) === text) return;
  drawnFrom.set(selector, text);
  const nodes = draw(data);
  find(selector, Element).replaceChildren(
    ...(nodes.length || !whenEmpty ? nodes : [tag("p.hint", whenEmpty)]),
  );
}

/**
 * Runs `act` on an event of a form, and shows what it returns or throws.
 * @param {string} selector
 * @param {string} type
 * @param {(field: (name: string) => string, by: string) => Promise<(Node | string)[]>} act
 *   `by` is the name of the button that was pressed, or of the field that changed.
 */
export function onForm(selector, type, act) {
  const [form, output] = [find(selector, HTMLFormElement), find(`${selector} output`, HTMLOutputElement)];
  form.addEventListener(type, async (event) => {
    event.preventDefault();
    const data = new FormData(form);
    const by = event instanceof SubmitEvent ? event.submitter : event.target;
    const name = (by instanceof Element && by.getAttribute("name")) || "";
    output.replaceChildren("Working…");
    const failed = (/** @type {Error} */ error) => [tag("pre.alarm", error.message)];
    output.replaceChildren(...(await act((field) => String(data.get(field) ?? ""), name).catch(failed)));
  });
}

/** @param {string} name @param {string} text @returns {unknown} */
export function parse(name, text) {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`${name}: ${error}`);
  }
}

/** @param {string} selector @param {string[]} values @param {(value: string) => string} [label] */
export function offer(selector, values, label = (value) => value) {
  show(selector, values, () => values.map((value) => new Option(label(value), value)));
  return find(selector, HTMLSelectElement);
}

/** @param {number} share From 0 to 1. */
export function track(share) {
  const fill = tag("i");
  fill.style.width = percent(Math.min(share, 1));
  return tag("div.track", fill);
}

/** @param {string} label @param {number} share @param {boolean} picked */
export function bar(label, share, picked, figure = percent(share)) {
  return tag(picked ? "div.bar.picked" : "div.bar", tag("span", label), track(share), tag("span", figure));
}

/** @param {string[]} heads @param {Child[][]} rows */
export function table(heads, rows) {
  /** @param {string} kind @param {Child[]} cells */
  const row = (kind, cells) => tag("tr", ...cells.map((cell) => tag(kind, cell)));
  return rows.length ? [tag("table", row("th", heads), ...rows.map((cells) => row("td", cells)))] : [];
}

/** @param {string} text @param {() => void} act */
export function link(text, act) {
  const button = tag("button.link", text);
  button.setAttribute("type", "button");
  button.addEventListener("click", act);
  return button;
}

/** @param {number} share */
export const percent = (share) => `${Math.round(share * 100)}%`;
/** @param {number} amount */
export const number = (amount) => amount.toLocaleString("en", { maximumFractionDigits: 1 });
/** @param {number} amount */
export const dollars = (amount) =>
  `$${amount > 0 && amount < 0.01 ? amount.toLocaleString("en", { maximumSignificantDigits: 2 }) : amount.toFixed(2)}`;
/** @param {number} utcMs */
export const clock = (utcMs) => new Date(utcMs).toLocaleTimeString();
/** @param {(string | null | undefined)[]} names */
export const joined = (names) => names.filter(Boolean).join(" / ");
