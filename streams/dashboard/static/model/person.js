/** One participant, through every change of name. */

/** @import { Outlook } from "./events.js" */

const COLOURS = 10;

export class Person {
  present = true;
  acts = 0;
  /** Acts by window, with holes where they were not in the meeting. @type {number[]} */
  counts = [];
  /** What was forecast for each window, one window before. @type {Outlook[]} */
  predicted = [];
  /** The latest forecast, nearest window first. @type {Outlook[]} */
  outlooks = [];
  /** @type {string[]} */
  reasons = [];
  /** How many acts the meeting had when they last spoke. */
  heardAt = 0;
  /** When they last spoke, if the meeting has times. @type {number | null} */
  heardTime = null;

  /** @param {string} name @param {number} number Their place in order of arrival. */
  constructor(name, number) {
    this.name = name;
    this.number = number;
  }

  /** A style that gives an element this person's colour. */
  get tint() {
    return { "--tint": `var(--person-${this.number % COLOURS})` };
  }

  /** Take over the past of someone who turned out to be the same person. @param {Person} other */
  absorb(other) {
    this.present ||= other.present;
    this.acts += other.acts;
    other.counts.forEach((acts, window) => {
      this.counts[window] = (this.counts[window] ?? 0) + acts;
    });
    if (other.heardAt > this.heardAt) {
      this.heardAt = other.heardAt;
      this.heardTime = other.heardTime;
    }
    // Forecasts for two people do not add up to one for both. The next window brings a new one.
    this.outlooks = [];
    this.reasons = [];
    this.predicted.length = Math.min(this.predicted.length, this.counts.length);
  }
}
