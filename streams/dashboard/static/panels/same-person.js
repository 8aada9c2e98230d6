/** In a series, labels that may be one person's, for the host to confirm once. */

import { h } from "../lib/dom.js";
import { listed } from "../lib/words.js";

/** @typedef {{ name: string, labels: string[] }} Labels */

/** @param {Labels[]} suggestions @param {Labels[]} confirmed */
export function labels(suggestions, confirmed) {
  const summary = h("summary", {}, `Counted as one person (${confirmed.length})`);
  return [
    suggestions.length > 0 && h("h2", {}, "Is this one person?"),
    suggestions.length > 0 && list(suggestions, { same: "Yes, one person", different: "No" }),
    confirmed.length > 0 &&
      h("details.earlier", { "data-key": "done" }, summary, list(confirmed, { part: "Undo" })),
  ];
}

/** @param {Labels[]} people @param {Record<string, string>} answers By action. */
function list(people, answers) {
  const items = people.map(({ name, labels }, index) => {
    const quoted = [...new Set([name, ...labels])].map((label) => `“\u2068${label}\u2069”`);
    const buttons = Object.entries(answers).map(([action, answer]) =>
      h("button", { "data-action": action, "data-value": index }, answer),
    );
    return h(
      "li",
      { "data-key": name },
      h("span", {}, listed(quoted, 8)),
      h("div.actions", {}, buttons),
    );
  });
  return h("ul", {}, items);
}
