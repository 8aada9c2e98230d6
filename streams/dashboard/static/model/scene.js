/** One moment of a meeting, arranged for drawing. Every figure in it is the server's. */

/** @import { History } from "./history.js" */
/** @import { Member, Outlook, State } from "./types.js" */
import { clock } from "../lib/words.js";
import { WINDOW } from "./constants.js";
import { entry } from "./types.js";

/**
 * @typedef {object} Drawing
 * @property {Record<string, string>} tint A style that gives an element this person's colour.
 * @property {(number | undefined)[]} counts Acts by window, with none before they came.
 * @property {Outlook[]} outlooks The latest forecast, nearest window first. None after the end.
 * @property {string[]} reasons
 */
/** @typedef {Member & Drawing} Person */

const COLOURS = 10;

export class Scene {
  /**
   * @param {State} state
   * @param {History} history It may go on beyond the state.
   * @param {Scene} [latest] Where the state is of an earlier moment.
   */
  constructor(state, history, latest) {
    this.state = state;
    this.history = history;
    this.windows = history.windows.slice(0, state.windows);
    /** In order of arrival. @type {Person[]} */
    this.people = state.people.map((member) => ({
      ...member,
      tint: { "--tint": `var(--person-${(Number(member.id.slice(1)) - 1) % COLOURS})` },
      counts: this.windows.map((window) => entry(window.counts, member.name)),
      outlooks: state.ended ? [] : (entry(state.forecast?.speakers, member.name) ?? []),
      reasons: entry(state.forecast?.reasons, member.name) ?? [],
    }));
    this.named = new Map(this.people.map((person) => [person.name, person]));
    /** Everyone in the history, with those who have yet to come. @type {Map<string, Person>} */
    this.cast = (latest ?? this).named;
  }

  /** @param {string} id */
  person(id) {
    return this.people.find((person) => person.id === id);
  }

  /** When a window began: a time, or a remark's number if there are none. @param {number} index */
  startOf(index) {
    const time = this.windows[index]?.start ?? null;
    return time === null ? `Remark ${index * WINDOW + 1}` : clock(time);
  }

  /** @param {number} index */
  endOf(index) {
    const time = this.windows[index]?.end ?? null;
    return time === null ? `Remark ${(index + 1) * WINDOW}` : clock(time);
  }

  /** When a line was said: a time, or its number. @param {number} index */
  momentOf(index) {
    const line = this.history.lines[index];
    const time = line?.start ?? line?.end ?? null;
    return time === null ? `Line ${index + 1}` : clock(time);
  }
}
