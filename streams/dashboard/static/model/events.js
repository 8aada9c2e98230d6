/** The parts of the public events that the pages use. See docs/protocol.md. */

/**
 * @typedef {object} UtteranceEvent
 * @property {"utterance"} type
 * @property {string | null} speaker
 * @property {string} text
 * @property {number | null} start
 * @property {number | null} end
 * @property {number} forward_flow
 * @property {number} acts
 * @property {number} words
 */

/** @typedef {{ words: string[], acts: number }} Topic */

/**
 * @typedef {object} WindowEvent
 * @property {"window"} type
 * @property {number} window
 * @property {number | null} start
 * @property {number | null} end
 * @property {number} group_size
 * @property {Record<string, number>} counts
 * @property {[string, string, number][]} turns
 * @property {Topic[]} topics
 */

/** @typedef {{ lag: number, acts: number, low: number, high: number, p_silent: number }} Outlook */

/**
 * @typedef {object} ForecastEvent
 * @property {"forecast"} type
 * @property {number} window
 * @property {Record<string, Outlook[]>} speakers
 * @property {Record<string, string[]>} reasons
 */

/**
 * @typedef {object} AlertEvent
 * @property {"alert"} type
 * @property {number} seq
 * @property {string} id
 * @property {number} window
 * @property {string} kind
 * @property {string | null} speaker
 * @property {"raised" | "cleared"} state
 * @property {string} message
 * @property {Record<string, unknown>} evidence
 */

/**
 * @typedef {{ seq: number } & (
 *   | UtteranceEvent
 *   | WindowEvent
 *   | ForecastEvent
 *   | AlertEvent
 *   | { type: "joined" | "left", speaker: string }
 *   | { type: "renamed", speaker: string, to: string }
 *   | { type: "ended" }
 * )} MeetingEvent
 */

/** The acts in a window. The pages call them remarks. */
export const WINDOW = 20;
