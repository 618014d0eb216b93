// The page is built from nodes, never from markup, so that players' text stays text.

/** @param {string} id */
export const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (part(id));

/** @param {string} name @param {string} className @param {...(Node | string)} children */
export function node(name, className, ...children) {
  const element = Object.assign(document.createElement(name), { className });
  element.append(...children);
  return element;
}

/** Leaves text alone if it is the same, so that a screen reader does not repeat it.
 * @param {string} id @param {string | number} text */
export function write(id, text) {
  if (part(id).textContent !== String(text)) part(id).textContent = String(text);
}

/** @param {string} text @param {() => void} press */
export function chip(text, press) {
  const button = node("button", "", text);
  button.addEventListener("click", ({ detail: clicks }) => {
    press();
    // Or Space, which dashes, would press it again.
    if (clicks) button.blur();
  });
  return button;
}
