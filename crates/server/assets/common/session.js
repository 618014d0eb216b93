// Signs in, calls the owner's API, and keeps a page up to date.

import { find, onForm, tag } from "./dom.js";

const REFRESH_MS = 1000;
const TOKEN = "playcall-owner-token";

/** @param {boolean} isIn */
function showSignedIn(isIn) {
  find("#sign-in", HTMLElement).hidden = isIn;
  for (const part of document.querySelectorAll("main, header button")) part.toggleAttribute("hidden", !isIn);
}

/**
 * Throws the server's message if it refuses.
 * @template T
 * @param {string} method @param {string} path @param {object} [body]
 * @returns {Promise<T>}
 */
export async function call(method, path, body) {
  const headers = { authorization: `Bearer ${sessionStorage.getItem(TOKEN)}` };
  const response = await fetch(path, { method, headers, body: body ? JSON.stringify(body) : null });
  const reply = await response.json();
  if (response.status === 401) {
    sessionStorage.removeItem(TOKEN);
    showSignedIn(false);
    throw new Error("That is not the owner's token.");
  }
  showSignedIn(true);
  if (!response.ok) throw new Error(reply.message);
  return reply;
}

/** @param {Error} error */
export function showTrouble(error) {
  const message = error instanceof TypeError ? "The server cannot be reached. Trying again…" : error.message;
  find("#status", HTMLElement).replaceChildren(tag("span.alarm", message));
}

/** @param {() => Promise<void>} refresh */
export function keepFresh(refresh) {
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
  const again = async () => {
    if (!sessionStorage.getItem(TOKEN)) showSignedIn(false);
    else if (!document.hidden) await refresh().catch(showTrouble);
    setTimeout(again, REFRESH_MS);
  };
  again();
}
