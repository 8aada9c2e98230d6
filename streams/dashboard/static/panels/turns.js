/** Who follows whom, lately or over the whole meeting. */

/** @import { Meeting } from "../model/meeting.js" */
/** @import { Person } from "../model/person.js" */
import { MOST_SEATS, sayTurn, tally, turnGraph } from "../charts/turns.js";
import { h } from "../lib/dom.js";

const RECENT_WINDOWS = 3;

/** @param {Meeting} meeting @param {boolean} whole */
export function turns(meeting, whole) {
  const from = whole ? 0 : Math.max(0, meeting.windows.length - RECENT_WINDOWS);
  const counted = tally(meeting.windows.slice(from));
  if (!meeting.windows.length) return h("p.empty", {}, "Turns appear with the first forecast.");
  const totals = new Map(
    meeting.people.map((person) => [person, person.counts.slice(from).reduce((a, b) => a + b, 0)]),
  );
  const acts = (/** @type {Person} */ person) => totals.get(person) ?? 0;
  const people = meeting.people.filter((person) => person.present || acts(person));
  const since = from ? ` since ${meeting.startOf(from).toLowerCase()}` : "";
  const notes = [
    counted.length > 0 && `${sayTurn(counted[0])}${since}.`,
    people.length > MOST_SEATS && ` The ${MOST_SEATS} most active of ${people.length} are shown.`,
  ];
  return [turnGraph(people, acts, counted), h("p.caption", {}, notes)];
}
