/** Limits and names that the server writes into each page, so that they stand only in Python. */

import { byId } from "../lib/dom.js";

/**
 * @typedef {object} Constants
 * @property {number} WINDOW The remarks in a window.
 * @property {number} NAME_CHARS The longest name, title or series.
 * @property {number} MOST_VOICES The largest head count.
 * @property {number} MOST_FILES How many can be added at once.
 * @property {Record<string, string>} ALERT_TITLES By kind.
 * @property {string[]} LANGUAGES The codes of those to offer.
 */

export const { WINDOW, NAME_CHARS, MOST_VOICES, MOST_FILES, ALERT_TITLES, LANGUAGES } =
  /** @type {Constants} */ (JSON.parse(byId("constants").textContent));
