// Marking the right answer, retraining with it, and forcing one.

import { find, offer, onForm, show, table, tag } from "../common/dom.js";
import { call } from "../common/session.js";
import { named, outcome, own, said, words } from "./picks.js";

/** @import { Chosen, Corrected, Tools } from "./types.js" */

const LONGEST_LABEL = 90;
const MOST_PATHS = 200;
const [SCRIPT, MODELS] = ['"script"', '"models"'];

/** @param {string} name */
const startingFrom = (name) => JSON.stringify({ understudy: name });

/** The path of each value in an object, such as `guard.weapon`. @param {unknown} value @returns {string[]} */
function paths(value) {
  if (!value || typeof value !== "object" || Array.isArray(value)) return [];
  return Object.entries(value).flatMap(([key, inner]) => {
    const below = paths(inner);
    return below.length ? below.map((path) => `${key}.${path}`) : [key];
  });
}

/** @param {Chosen} chosen */
function showAnswers({ made, seen }) {
  const id = find("#answer [name=question]", HTMLSelectElement).value;
  const answers = seen.questions.find((question) => question.id === id)?.answers ?? [];
  const options = answers.map(({ pick, about }) => {
    const label = [said(pick), words(about)].filter(Boolean).join(": ").slice(0, LONGEST_LABEL);
    return new Option(
      label,
      JSON.stringify(pick),
      false,
      outcome(pick) === outcome(own(made.picks, id) ?? ""),
    );
  });
  find("#answer [name=pick]", HTMLSelectElement).replaceChildren(...options);
}

/** @param {Chosen} chosen @param {Tools} tools @param {boolean} isNew Whether it has just been chosen. */
export function showCorrecting(chosen, { cases, providers, canForce }, isNew) {
  const { made, seen } = chosen;
  show("#cases", cases, () => [
    cases.problem ? tag("span.alarm", cases.problem) : tag("span", `${cases.count} in ${cases.file}`),
  ]);
  const files = new Set(
    [seen.understudy ?? [], providers.filter((each) => each.isUnderstudy).map(({ name }) => name)].flat(),
  );
  const labels = { [SCRIPT]: "the script", [MODELS]: "a new understudy of the models' answers in history" };
  const from = offer(
    "#retrain [name=from]",
    [...[...files].map(startingFrom), SCRIPT, MODELS],
    (value) => labels[value] ?? JSON.parse(value).understudy,
  );
  const usual = made.by === "ai" || made.by === "local" ? MODELS : SCRIPT;
  if (!isNew) return;
  from.value = seen.understudy ? startingFrom(seen.understudy) : usual;
  offer(
    "#answer [name=question]",
    seen.questions.map(({ id }) => id),
  );
  showAnswers(chosen);
  const known = [seen.state, seen.facts].flatMap((json) => paths(JSON.parse(json ?? "null")));
  find("#paths", HTMLElement).replaceChildren(...known.slice(0, MOST_PATHS).map((path) => new Option(path)));
  find("#answer [name=because]", HTMLInputElement).value = "";
  find("#answer [name=mark]", HTMLButtonElement).disabled = seen.state === null;
  find("#answer [name=force]", HTMLElement).hidden = !canForce || made.kind === "chat";
  find("#answer output", HTMLElement).replaceChildren();
}

/** @param {Corrected} corrected */
function report({ file, cases, picks, changed, changes }) {
  const corrections = cases.map((each) =>
    tag(
      each.is_right ? "p" : "p.alarm",
      tag("b", each.case),
      ` ${each.question} was ${said(each.was)}, and is now ${said(each.now)}`,
      each.is_right ? "" : ", which is still wrong: a later case wants that",
      tag(
        "small.block",
        each.when.length ? `It applies when ${each.when.join(", and ")}.` : "It always applies.",
      ),
    ),
  );
  const rows = changes
    .toReversed()
    .map(({ agent, frame, question, was, now, state }) => [
      agent ?? "",
      String(frame ?? ""),
      `${question}: ${said(was)} → ${said(now)}`,
      tag("code", JSON.stringify(state)),
    ]);
  return [
    tag("p", "Wrote ", tag("code", file), ". Name it as the game's provider, or try it below."),
    ...corrections,
    tag("p", tag("b", `Of ${picks} other picks in history, ${changed} have changed.`)),
    tag("div.scroll", ...table(["Who", "Frame", "Change", "State"], rows)),
  ];
}

/** @param {() => Chosen} chosen @param {() => Promise<void>} refreshTools */
export function wireCorrecting(chosen, refreshTools) {
  find("#answer [name=question]", HTMLElement).addEventListener("change", () => showAnswers(chosen()));
  onForm("#answer", "submit", async (field, pressed) => {
    const [{ line }, question, pick] = [chosen().made, field("question"), JSON.parse(field("pick"))];
    if (pressed === "force") {
      await call("POST", "/api/viewer/force", { line, question, pick });
      const { made } = chosen();
      return [`${made.agent ?? "Whoever asks next"} is to get ${question}: ${named(made, question, pick)}.`];
    }
    const because = field("because")
      .split(",")
      .map((path) => path.trim())
      .filter(Boolean);
    /** @type {{ id: string }} */
    const { id } = await call("POST", "/api/viewer/mark", {
      line,
      expect: { [question]: pick },
      because: because.length ? because : null,
    });
    await refreshTools();
    return [`Saved this ask, as it was recorded, as the case “${id}”.`];
  });
  onForm("#retrain", "submit", async (field) => {
    /** @type {Corrected} */
    const corrected = await call("POST", "/api/viewer/retrain", {
      line: chosen().made.line,
      from: JSON.parse(field("from")),
    });
    await refreshTools();
    find("#retrain [name=from]", HTMLSelectElement).value = field("from");
    return report(corrected);
  });
}
