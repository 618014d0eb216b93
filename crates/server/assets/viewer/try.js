// Asking again, with an edited state or wording, and running a wording over the saved cases.

import { dollars, find, onForm, parse, table, tag } from "../common/dom.js";
import { call } from "../common/session.js";
import { badge, bars, costs, outcome, own, reasons, said, sanitized } from "./picks.js";

/** @import { Chosen, Result, RewordedCase, Tools } from "./types.js" */

const form = find("#ask-again", HTMLFormElement);
/** Counts choices of a decision, so that a run over the cases stops when its own is left. */
let choices = 0;

const ticked = () => new FormData(form).getAll("provider").map(String);
/** @param {string} request @param {string} provider @returns {Promise<Result>} */
const ask = (request, provider) => call("POST", "/api/viewer/ask", { request, provider });

/** @param {Chosen} chosen @param {Tools} tools @param {boolean} isNew Whether it has just been chosen. */
export function showTrying({ made, seen }, { providers }, isNew) {
  const usual = seen.understudy ?? made.provider;
  const extra = seen.understudy && providers.every(({ name }) => name !== seen.understudy);
  const all = [...(extra ? [{ name: usual ?? "", isPaid: false }] : []), ...providers];
  const before = ticked();
  const boxes = all.map(({ name, isPaid }) => {
    const box = Object.assign(document.createElement("input"), {
      type: "checkbox",
      name: "provider",
      value: name,
    });
    // Money is spent only on a provider that has been ticked by hand.
    box.checked = before.includes(name) || (isNew && !before.length && name === usual && !isPaid);
    return tag("label.check", box, " ", name, " ", isPaid && tag("span.badge.paid", "paid"));
  });
  find("#providers", HTMLElement).replaceChildren(...boxes);
  if (!isNew) return;
  choices += 1;
  form.hidden = seen.state === null;
  find("#facts-field", HTMLElement).hidden = seen.facts === null;
  for (const name of /** @type {const} */ (["state", "wording", "facts"])) {
    find(`#ask-again [name=${name}]`, HTMLTextAreaElement).value = seen[name] ?? "null";
  }
  find("#ask-again output", HTMLElement).replaceChildren();
}

/** @param {string} title @param {Result} result */
function column(title, result) {
  const picks = Object.entries(result.picks).map(([id, pick]) =>
    tag(
      "div",
      `${id}: `,
      tag("b", said(pick)),
      ...bars(own(result.p, id) ?? {}, pick),
      reasons(result.explanation, id),
    ),
  );
  return tag(
    "div.result",
    tag("div.facts", tag("b", title), badge(result), tag("small", costs(result))),
    result.message && tag("p.note", result.message),
    ...picks,
    ...sanitized(result),
  );
}

/** @param {Chosen} chosen @param {(name: string) => string} field */
async function sideBySide({ made }, field) {
  const { floor, game, agent } = made;
  // Put together as text, so that large numbers reach the server as they were typed.
  const edited = `"state":${field("state")},"questions":${field("wording")},"facts":${field("facts")}`;
  const request = `{${edited},${JSON.stringify({ floor: floor ?? {}, game, agent }).slice(1)}`;
  const results = ticked().map(async (provider) => column(provider, await ask(request, provider)));
  return [tag("div.columns", column("As it was", made), ...(await Promise.all(results)))];
}

/** @param {Result} result @param {RewordedCase["expect"]} expect */
function mark({ by, picks, filled, message }, expect) {
  const ids = Object.keys(expect);
  if (by === "floor" || ids.some((id) => filled?.includes(id)))
    return { isRight: false, text: `no answer (${message})` };
  const isRight = (/** @type {string} */ id) =>
    [own(expect, id) ?? []].flat().some((right) => outcome(right) === outcome(own(picks, id) ?? ""));
  return { isRight: ids.every(isRight), text: ids.map((id) => said(own(picks, id) ?? "")).join(", ") };
}

/** @param {Chosen} chosen @param {string} wording */
async function overTheCases({ made }, wording) {
  /** @type {{ cases: RewordedCase[] }} */
  const { cases } = await call("POST", "/api/viewer/reword", { line: made.line, wording });
  if (!cases.length)
    throw new Error("This wording changes no saved case. Mark some answers, then edit the wording.");
  const mine = choices;
  const reports = [];
  for (const provider of ticked()) {
    const counts = { fixed: 0, broken: 0, "still right": 0, "still wrong": 0 };
    const rows = [];
    let nanoUsd = 0;
    for (const { name, expect, before, after } of cases) {
      if (mine !== choices) return [];
      find("#ask-again output", HTMLElement).textContent =
        `Asking ${provider}: case ${rows.length + 1} of ${cases.length}…`;
      const [old, now] = [await ask(before, provider), await ask(after, provider)];
      const [was, is] = [mark(old, expect), mark(now, expect)];
      const change = is.isRight
        ? was.isRight
          ? "still right"
          : "fixed"
        : was.isRight
          ? "broken"
          : "still wrong";
      counts[change] += 1;
      nanoUsd += (old.nano_usd ?? 0) + (now.nano_usd ?? 0);
      const right = Object.values(expect).flat().map(said).join(", ");
      rows.push([
        name,
        right,
        was.text,
        is.text,
        tag(change === "broken" ? "b.alarm" : change === "fixed" ? "b" : "span", change),
      ]);
    }
    const totals = Object.entries(counts).map(([change, count]) => `${count} ${change}`);
    reports.push(
      tag("p", tag("b", `${provider}: ${totals.join(", ")}`), nanoUsd > 0 && ` · ${dollars(nanoUsd / 1e9)}`),
      tag("div.scroll", ...table(["Case", "Right", "Before", "After", ""], rows)),
    );
  }
  return reports;
}

/** @param {() => Chosen} chosen */
export function wireTrying(chosen) {
  onForm("#ask-again", "submit", async (field, pressed) => {
    for (const name of ["state", "wording", "facts"]) parse(`The ${name}`, field(name));
    if (!ticked().length) throw new Error("Tick at least one provider to ask.");
    return pressed === "cases" ? overTheCases(chosen(), field("wording")) : sideBySide(chosen(), field);
  });
}
