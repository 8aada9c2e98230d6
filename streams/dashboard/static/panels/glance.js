/** The point of the meeting in two seconds: who has the floor, and who is missing from it. */

/** @import { Meeting } from "../model/meeting.js" */
/** @import { Person } from "../model/person.js" */
import { shareBar } from "../charts/people.js";
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { counted, listed, mention, percent } from "../lib/words.js";
import { WINDOW } from "../model/events.js";

/** @param {Meeting} meeting */
export function glance(meeting) {
  const { people, windows, acts, ended } = meeting;
  const latest = (/** @type {Person} */ person) => person.counts[windows.length - 1] ?? 0;
  const next = (/** @type {Person} */ person) => person.outlooks[0]?.acts ?? 0;
  const row = (/** @type {string} */ label, /** @type {HTMLElement} */ bar) =>
    h("div.share-row", { "data-key": label }, h("span", {}, label), bar);
  const soFar = shareBar(people, total, (amount) => percent(amount, acts));
  const isRunning = !ended && windows.length > 0;
  return [
    h(
      "p.eyebrow",
      {},
      h("span", {}, ended ? "The whole meeting" : "Right now"),
      !ended && acts > 0 && progress(meeting),
    ),
    h("h2.headline", {}, headline(meeting)),
    h("p.absences", {}, absences(meeting)),
    acts > 0 &&
      h(
        "div.share-rows",
        {},
        row(ended ? "Remarks" : "So far", soFar),
        isRunning && row(`Last ${WINDOW} remarks`, shareBar(people, latest, String)),
        isRunning && row(`Next ${WINDOW}, forecast`, shareBar(people, next, roughly)),
      ),
  ];
}

/** @param {number} acts */
function roughly(acts) {
  return acts < 0.5 ? "<1" : `~${Math.round(acts)}`;
}

/** @param {Person} person */
function total(person) {
  return person.acts;
}

/** One sentence, which changes only when a window closes. @param {Meeting} meeting */
export function headline({ people, windows, acts, lines, ended }) {
  if (!lines.length) return ended ? "Nothing was said" : "Waiting for the first words";
  if (!acts) return "Speakers are not named";
  if (ended) return verdict(people, total, ["had", "was"]);
  if (!windows.length) return "Listening";
  const last = windows.length - 1;
  const group = people.filter((person) => person.counts[last] !== undefined);
  return verdict(group, (person) => person.counts[last], ["has", "is"]);
}

/**
 * @param {Person[]} group
 * @param {(person: Person) => number} acts
 * @param {[string, string]} verbs
 */
function verdict(group, acts, [has, is]) {
  const heard = group.filter(acts).sort((a, b) => acts(b) - acts(a));
  const all = heard.reduce((sum, person) => sum + acts(person), 0);
  const [first, second] = heard.map((person) => acts(person) / all);
  const [one, other] = heard.map((person) => mention(person.name));
  if (heard.length === 1) return `${one} ${has} the floor alone`;
  if (second >= 0.25 && first + second >= 0.52 + 1.2 / group.length) {
    return `The floor ${is} mostly with ${one} and ${other}`;
  }
  if (first >= Math.max(0.55, 1.4 / group.length)) return `${one} ${has} most of the floor`;
  if (first >= Math.max(0.3, 1.75 / group.length) && first >= 1.5 * second) {
    return `${one} ${has} the largest share of the floor`;
  }
  if (heard.length < group.length) {
    return `The floor ${is} shared among ${heard.length} of ${group.length} people`;
  }
  return `The floor ${is} shared ${group.length === 2 ? "by both" : `among all ${group.length}`} people`;
}

/** @param {Meeting} meeting */
function progress({ acts, windows }) {
  const done = acts % WINDOW;
  const what = windows.length ? "Next update" : "First forecast";
  return h(
    "span.progress",
    {},
    `${what} in ${counted(WINDOW - done, "remark")}`,
    h("span.ring", { style: { "--part": done / WINDOW } }),
  );
}

/** Whether someone has been silent for long, given the size of the group.
 * @param {Person} person
 * @param {Meeting} meeting
 */
export function isQuiet(person, { acts, people, ended }) {
  const long = Math.max(1.5 * WINDOW, 6 * people.length);
  return !ended && person.present && person.heardAt > 0 && acts - person.heardAt >= long;
}

/** @param {Meeting} meeting */
function absences(meeting) {
  const { people, acts, lines, ended } = meeting;
  if (!people.length && lines.length) {
    return "Forward flow is measured, but shares and forecasts need to know who is speaking.";
  }
  const unheard = people.filter((person) => (ended || person.present) && !person.heardAt);
  const quiet = people.filter((person) => isQuiet(person, meeting));
  const note = (/** @type {string} */ label, /** @type {Person[]} */ whom) => {
    const names = whom.map((person) => mention(person.name));
    const words = h("span", {}, `${label}: `, h("b", {}, listed(names, 4)));
    return whom.length > 0 && h("span.absence", {}, icon("muted"), words);
  };
  if (unheard.length || quiet.length) {
    return [note(ended ? "Did not speak" : "Not heard yet", unheard), note("Quiet lately", quiet)];
  }
  const everyone = ended ? "Everyone spoke" : "Everyone has been heard lately";
  return acts > 0 && h("span.absence", { "data-well": true }, icon("check"), everyone);
}
