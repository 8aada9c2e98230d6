/** One person's part in a meeting: a bar for each window, running on into the forecast. */

/** @import { Outlook } from "../model/types.js" */
/** @import { Person } from "../model/scene.js" */
/** @import { Point } from "./plot.js" */
import { h } from "../lib/dom.js";
import { WINDOW } from "../model/constants.js";
import { band, box, eased, mark, plot } from "./plot.js";

/**
 * What lanes that are stacked must agree on.
 * @typedef {object} Scale
 * @property {number} from The first slot's window. Below 0, the meeting has yet to fill the lane.
 * @property {number} to The window after the last slot's.
 * @property {number} top The acts at full height.
 * @property {number} now Where the past ends, from 0 to 1.
 */

/** @typedef {Pick<Person, "name" | "tint" | "counts" | "outlooks">} Course */

const FEWEST_SLOTS = 8;
const DENSE_SLOTS = 32;
const GAP = 0.2; // each side's part of a slot
const NOW = 0.76;

/**
 * A scale for the latest windows and the forecast.
 * @param {Course[]} people
 * @param {number} windows How many have closed.
 * @param {number} most How many to show.
 * @returns {Scale}
 */
export function liveScale(people, windows, most) {
  const from = windows - Math.max(FEWEST_SLOTS, Math.min(windows, most));
  let top = WINDOW / 2;
  for (const { counts, outlooks } of people) {
    for (let window = from; window < windows; window++) top = Math.max(top, counts[window] ?? 0);
    for (const outlook of outlooks) top = Math.max(top, outlook.high);
  }
  return { from, to: windows, top, now: NOW };
}

/** @param {Course} person @param {Scale} scale */
export function lane(person, scale) {
  const latest = person.counts.slice(Math.max(0, scale.to - 5), scale.to).filter(Number.isFinite);
  const label = `${person.name}, latest remarks in each ${WINDOW}: ${latest.join(", ") || "none"}`;
  const ahead = person.outlooks.length > 0 && forecast(person.outlooks, scale);
  const look = { style: person.tint, "data-dense": scale.to - scale.from > DENSE_SLOTS };
  return h("span.lane", look, plot(label, bars(person.counts, scale), ahead));
}

/** The left edge of a window's slot. @param {number} window @param {Scale} scale */
function edge(window, { from, to, now }) {
  return (now * (window - from)) / (to - from);
}

/** @param {Person["counts"]} counts @param {Scale} scale */
function bars(counts, scale) {
  let [spoken, silent] = ["", ""];
  for (let window = Math.max(0, scale.from); window < scale.to; window++) {
    const acts = counts[window];
    if (acts === undefined) continue;
    const bar = box(
      [edge(window + GAP, scale), 0],
      [edge(window + 1 - GAP, scale), acts / scale.top],
    );
    if (acts) spoken += bar;
    else silent += bar;
  }
  return [mark("silent", silent), mark("bars", spoken)];
}

/** @param {Outlook[]} outlooks @param {Scale} scale */
function forecast(outlooks, { now, top }) {
  const points = (/** @type {"low" | "acts" | "high"} */ level) => {
    const step = (1 - now) / outlooks.length;
    /** @type {Point[]} */
    const middles = outlooks.map((each) => [now + (each.lag - 0.5) * step, each[level] / top]);
    return /** @type {Point[]} */ ([
      [now, middles[0][1]],
      ...middles,
      [1, middles[middles.length - 1][1]],
    ]);
  };
  return [
    mark("range", band(points("high"), points("low"))),
    mark("expected", eased(points("acts"))),
  ];
}
