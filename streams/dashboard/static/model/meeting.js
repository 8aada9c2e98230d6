/** What a page knows of a meeting: its events, folded one at a time. */

/**
 * @import { AlertEvent, ForecastEvent, MeetingEvent, Topic, UtteranceEvent, WindowEvent }
 *   from "./events.js"
 */
import { clock } from "../lib/words.js";
import { WINDOW } from "./events.js";
import { Person } from "./person.js";

/** @typedef {{ person: Person | null, text: string, time: number | null, flow: number }} Line */
/** @typedef {{ from: Person, to: Person, times: number }} Turn */
/**
 * @typedef {object} Round A closed window.
 * @property {number | null} start
 * @property {number | null} end
 * @property {number} groupSize
 * @property {Turn[]} turns
 * @property {Topic[]} topics
 */
/** @typedef {{ event: AlertEvent, person: Person | null, moment: string, active: boolean }} Alert */

const DAY = 86_400;
// Forward flow rises with length up to about here, so a run of "Yeah." must count for little.
const FULL_WEIGHT_WORDS = 8;

export class Meeting {
  /** In order of arrival. @type {Person[]} */
  people = [];
  /** @type {Line[]} */
  lines = [];
  /** @type {Round[]} */
  windows = [];
  /** @type {Alert[]} */
  alerts = [];
  acts = 0;
  ended = false;
  renames = 0;
  /** Seconds into the meeting, where utterances say. @type {number | null} */
  time = null;
  /** @type {Map<string, Person>} */
  #named = new Map();
  #arrivals = 0;
  #origin = 0;
  #flowSums = [0];
  #weightSums = [0];

  /** @param {MeetingEvent} event */
  update(event) {
    switch (event.type) {
      case "utterance":
        return this.#hear(event);
      case "window":
        return this.#close(event);
      case "forecast":
        return this.#expect(event);
      case "alert":
        return this.#alert(event);
      case "renamed":
        return this.#rename(event.speaker, event.to);
      case "joined":
      case "left":
        this.#person(event.speaker).present = event.type === "joined";
        return;
      case "ended":
        this.ended = true;
        for (const alert of this.alerts) alert.active = false;
    }
  }

  /** The weighted mean forward flow of some lines. @param {number} from @param {number} to */
  flow(from, to) {
    const weight = this.#weightSums[to] - this.#weightSums[from];
    return weight ? (this.#flowSums[to] - this.#flowSums[from]) / weight : 0;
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

  /** @param {string} name */
  #person(name) {
    let person = this.#named.get(name);
    if (!person) {
      person = new Person(name, this.#arrivals++);
      this.#named.set(name, person);
      this.people.push(person);
    }
    return person;
  }

  /** @param {number | null} seconds */
  #sinceStart(seconds) {
    if (seconds === null) return null;
    if (this.time === null && seconds > DAY) this.#origin ||= seconds; // Unix time
    return Math.max(0, seconds - this.#origin);
  }

  /** @param {UtteranceEvent} said */
  #hear(said) {
    const time = this.#sinceStart(said.start ?? said.end);
    if (time !== null) this.time = Math.max(this.time ?? 0, this.#sinceStart(said.end) ?? time);
    this.acts += said.acts;
    const person = said.speaker === null ? null : this.#person(said.speaker);
    if (person) {
      person.present = true;
      person.acts += said.acts;
      if (said.words) Object.assign(person, { heardAt: this.acts, heardTime: this.time });
    }
    const before = this.lines.length;
    const words = person ? said.words : FULL_WEIGHT_WORDS; // unknown speakers' are not counted
    const weight = before ? Math.max(1, Math.min(words, FULL_WEIGHT_WORDS)) : 0;
    this.#flowSums.push(this.#flowSums[before] + weight * said.forward_flow);
    this.#weightSums.push(this.#weightSums[before] + weight);
    this.lines.push({ person, text: said.text, time, flow: said.forward_flow });
  }

  /** @param {WindowEvent} event */
  #close(event) {
    for (const [name, acts] of Object.entries(event.counts)) {
      this.#person(name).counts[event.window] = acts;
    }
    this.windows.push({
      start: this.#sinceStart(event.start),
      end: this.#sinceStart(event.end),
      groupSize: event.group_size,
      turns: event.turns.map(([from, to, times]) => {
        return { from: this.#person(from), to: this.#person(to), times };
      }),
      topics: event.topics,
    });
  }

  /** @param {ForecastEvent} event */
  #expect(event) {
    for (const person of this.people) Object.assign(person, { outlooks: [], reasons: [] });
    for (const [name, outlooks] of Object.entries(event.speakers)) {
      const person = this.#person(name);
      person.outlooks = outlooks;
      person.predicted[event.window + 1] = outlooks[0];
    }
    for (const [name, reasons] of Object.entries(event.reasons)) {
      this.#person(name).reasons = reasons;
    }
  }

  /** @param {AlertEvent} event */
  #alert(event) {
    if (event.state === "raised") {
      const person = this.#named.get(event.speaker ?? "") ?? null;
      this.alerts.push({ event, person, moment: this.endOf(event.window), active: true });
    } else {
      const raised = this.alerts.findLast((alert) => alert.event.id === event.id);
      if (raised) raised.active = false;
    }
  }

  /** @param {string} old @param {string} to */
  #rename(old, to) {
    const person = this.#person(old);
    const kept = this.#named.get(to) ?? person;
    this.#named.delete(old);
    this.#named.set(to, kept);
    kept.name = to;
    this.renames++;
    if (kept === person) return;

    kept.absorb(person);
    this.people = this.people.filter((each) => each !== person);
    for (const item of [...this.lines, ...this.alerts]) {
      if (item.person === person) item.person = kept;
    }
    for (const turn of this.windows.flatMap((window) => window.turns)) {
      if (turn.from === person) turn.from = kept;
      if (turn.to === person) turn.to = kept;
    }
  }
}
