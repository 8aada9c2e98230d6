/** Why a forecast is what it is. */

import { h } from "../lib/dom.js";
import { capitalised } from "../lib/words.js";

/** @param {string[]} phrases */
export function reasons(phrases) {
  const items = phrases.map((phrase) => h("li", {}, capitalised(phrase)));
  return items.length > 0 && h("ul.reasons", { "aria-label": "Why" }, items);
}
