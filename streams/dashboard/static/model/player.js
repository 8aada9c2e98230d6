/** The meeting as it stood at a chosen point: its newest event, or any utterance before. */

/** @import { MeetingEvent, UtteranceEvent } from "./events.js" */
import { Meeting } from "./meeting.js";

const SECONDS_A_WORD = 0.4; // the pace of a meeting without times
const LONGEST_SILENCE = 5;

export class Player {
  meeting = new Meeting();
  /** @type {"following" | "playing" | "paused"} */
  mode = "following";
  speed = 8;
  /** @type {MeetingEvent[]} */
  #events = [];
  /** Each utterance, and its place among the events. @type {[UtteranceEvent, number][]} */
  #utterances = [];
  #applied = 0;
  #timer = 0;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
  }

  /** The number of utterances shown. */
  get position() {
    return this.meeting.lines.length;
  }

  /** The number of utterances received. */
  get length() {
    return this.#utterances.length;
  }

  /** @param {MeetingEvent} event */
  receive(event) {
    if (event.type === "utterance") this.#utterances.push([event, this.#events.length]);
    this.#events.push(event);
    if (this.mode === "following") this.#show(this.length);
    else this.onChange();
  }

  /** Play on from here, or from the start once the meeting is over. */
  play() {
    if (this.meeting.ended) this.#show(0);
    this.mode = "playing";
    this.#schedule();
  }

  pause() {
    clearTimeout(this.#timer);
    this.mode = "paused";
    this.onChange();
  }

  /** @param {number} position */
  seek(position) {
    if (this.mode === "following") this.mode = "paused";
    this.#show(position);
    this.#schedule();
  }

  /** @param {number} speed */
  setSpeed(speed) {
    this.speed = speed;
    if (this.mode === "playing") this.#schedule();
  }

  #schedule() {
    clearTimeout(this.#timer);
    if (this.position === this.length && this.mode !== "following") {
      this.mode = "following";
      this.#show(this.length);
    } else if (this.mode === "playing") {
      const wait = (1000 * this.#secondsToNext()) / this.speed;
      this.#timer = setTimeout(() => this.seek(this.position + 1), wait);
    }
    this.onChange();
  }

  #secondsToNext() {
    if (!this.position) return 0;
    const [[last], [next]] = this.#utterances.slice(this.position - 1, this.position + 1);
    const speech = SECONDS_A_WORD * Math.max(2, last.words, last.text.length / 6);
    if (last.start === null || next.start === null) return speech;
    const longest = (last.end === null ? speech : last.end - last.start) + LONGEST_SILENCE;
    return Math.max(0, Math.min(next.start - last.start, longest));
  }

  /** Apply every event before the utterance at `position`. @param {number} position */
  #show(position) {
    const until = this.#utterances[position]?.[1] ?? this.#events.length;
    if (until < this.#applied) {
      this.meeting = new Meeting();
      this.#applied = 0;
    }
    while (this.#applied < until) this.meeting.update(this.#events[this.#applied++]);
    this.onChange();
  }
}
