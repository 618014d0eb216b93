// Merges a model's picks with the game's own, as the engine does.

/** @import { Question, Questions } from "./types.js" */

/** @param {Question & { type: "choice" }} question @returns {readonly unknown[]} */
const options = ({ criteria }) => (Array.isArray(criteria) ? criteria : Object.keys(criteria ?? {}));

/** @param {Question} question @param {unknown} pick */
function isLegal(question, pick) {
  if (question?.type === "choice") return options(question).includes(pick);
  if (question?.type === "score")
    return typeof pick === "number" && pick >= 0 && pick <= question.criteria?.length - 1;
  return typeof pick === "boolean";
}

/** @param {Question} question */
function lastResort(question) {
  if (question?.type === "choice") return options(question)[0];
  return question?.type === "score" ? 0 : false;
}

/**
 * @param {Questions} questions
 * @param {Record<string, unknown>} floor
 * @param {Record<string, unknown>} [model] Left out if no model answered.
 */
export function merge(questions, floor, model) {
  const asked = Object.entries(questions ?? {});
  const picks = asked.map(([id, question]) => [
    id,
    [model?.[id], floor[id]].find((pick) => isLegal(question, pick)) ?? lastResort(question),
  ]);
  const filled = asked.filter(([id, question]) => !isLegal(question, (model ?? floor)[id])).map(([id]) => id);
  return { picks: Object.fromEntries(picks), filled };
}
