/** A copy of the meeting's corrected lines, windows and alerts, kept in step with its state. */

/** @import { Server } from "../lib/server.js" */
/** @import { Episode, Line, PastWindow, State } from "./types.js" */
import { query } from "../lib/server.js";

// Forward flow rises with length up to about here, so a run of "Yeah." must count for little.
const FULL_WEIGHT_WORDS = 8;

export class History {
  revision = -1;
  /** @type {Line[]} */
  lines = [];
  /** @type {PastWindow[]} */
  windows = [];
  /** @type {Episode[]} */
  alerts = [];
  #flowSums = [0];
  #weightSums = [0];

  /**
   * The history that goes with a newer state: this one made longer, or after a correction a new
   * one. It may run ahead of the state, or belong to a later revision.
   * @param {Server} server
   * @param {State} state
   * @returns {Promise<History>}
   */
  async caughtUp(server, state) {
    const history = state.revision === this.revision ? this : new History();
    const from = { lines_from: history.lines.length, windows_from: history.windows.length };
    const tail = await server.get(`/v1/meetings/${state.meeting}/history${query(from)}`);
    if (history === this && tail.revision !== this.revision) {
      return new History().caughtUp(server, state);
    }
    history.revision = tail.revision;
    history.alerts = tail.alerts;
    history.windows.push(...tail.windows);
    for (const line of tail.lines) history.#add(line);
    return history;
  }

  /** The weighted mean forward flow of some lines, for the chart. @param {number} from @param {number} to */
  flow(from, to) {
    const weight = this.#weightSums[to] - this.#weightSums[from];
    return weight ? (this.#flowSums[to] - this.#flowSums[from]) / weight : 0;
  }

  /** @param {Line} line */
  #add(line) {
    const before = this.lines.length;
    const words = line.speaker === null ? FULL_WEIGHT_WORDS : line.words; // theirs are not counted
    const weight = before ? Math.max(1, Math.min(words, FULL_WEIGHT_WORDS)) : 0;
    this.#flowSums.push(this.#flowSums[before] + weight * line.forward_flow);
    this.#weightSums.push(this.#weightSums[before] + weight);
    this.lines.push(line);
  }
}
