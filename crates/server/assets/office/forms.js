// The parts of the page that change something.

import { dollars, find, link, offer, onForm, parse, show, table, tag } from "../common/dom.js";
import { bars } from "../viewer/picks.js";
import { describe } from "./panels.js";

/** @import { Api, Overview, Trial } from "./types.js" */

/** @param {Trial} trial */
function report({
  decision,
  own,
  overruled,
  text,
  provider,
  why,
  message,
  ms,
  micros,
  answers,
  dropped,
  warnings,
}) {
  return [
    tag("b", decision ? describe(decision) : "No decision, so the game's own script runs"),
    tag("div", text && `“${text}”`),
    tag("div", own && overruled && tag("span.badge.floor", `overruled: ${describe(own)}`)),
    tag("small", [provider, why, message, `${ms} ms`, dollars(micros / 1e6)].filter(Boolean).join(" · ")),
    ...[...warnings, ...dropped.map((path) => `the sanitizer dropped ${path}`)].map((line) =>
      tag("div.alarm", line),
    ),
    ...Object.entries(answers ?? {}).map(([id, spread]) => tag("div", id, ...bars(spread))),
  ];
}

/** @param {Api} api */
export function wireForms(api) {
  onForm("#limit", "submit", async (field) => {
    await api("POST", "/api/settings", { limits: { [field("guard")]: Number(field("value")) } });
    return ["Set."];
  });
  onForm("#brains", "change", async (field, changed) => {
    const use = changed !== "silenced" && changed;
    await api(
      "POST",
      "/api/settings",
      use ? { brains: { [use]: field(use) } } : { silenced: field("silenced") !== "" },
    );
    return [];
  });
  onForm("#pass", "submit", async (field) => {
    /** @type {{ pass: string }} */
    const { pass } = await api("POST", "/api/passes", {
      game: field("game"),
      label: field("label"),
      hours: Number(field("hours")),
    });
    return ["Copy it now, since it is not shown again:", tag("pre", pass)];
  });
  onForm("#try", "submit", async (field) => {
    const asks = field("ask") ? [{ k: field("ask"), args: parse("The arguments", field("args")) }] : [];
    const moment = {
      game: field("game"),
      mode: field("mode") || null,
      view: parse("The view", field("view")),
      asks,
    };
    return report(await api("POST", "/_studio/api/agents/try", moment));
  });
}

/** @param {Overview} overview @param {Api} api */
export function showForms({ spend, brains, providers, silenced, games, passes }, api) {
  const limits = (spend.guards ?? []).filter(({ guard, limit }) => limit !== null && !guard.includes("("));
  offer(
    "#limit select",
    limits.map(({ guard }) => guard),
  );

  for (const { use, provider, status } of brains) {
    const select = offer(`#brains [name=${use}]`, providers, (name) =>
      name === "none" ? "none (the script)" : name,
    );
    if (document.activeElement !== select) select.value = provider;
    show(`#brains [name=${use}] + small`, status, () => [new Text(status)]);
  }
  find("#brains [name=silenced]", HTMLInputElement).checked = silenced;

  const names = games.filter(({ hasGuides }) => hasGuides).map(({ name }) => name);
  offer("#pass [name=game]", names);
  const tried = offer("#try [name=game]", names).value;
  const asks = games.find(({ name }) => name === tried)?.asks ?? {};
  offer("#try [name=ask]", ["", ...Object.keys(asks)], (id) => asks[id]?.text ?? "none");

  const rows = () =>
    passes.map(({ id, game, label, expiresAt }) => [
      label ?? id,
      game,
      new Date(expiresAt).toLocaleString(),
      link("Revoke", () => api("DELETE", `/api/passes/${id}`)),
    ]);
  show("#passes", passes, () => table(["Pass", "Game", "Until", ""], rows()));
}
