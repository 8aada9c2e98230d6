/** Who has had the floor and who will: a lane for each person, which opens to explain itself. */

/** @import { Scale } from "../charts/lane.js" */
/** @import { Meeting } from "../model/meeting.js" */
/** @import { Person } from "../model/person.js" */
import { lane, liveScale } from "../charts/lane.js";
import { avatar, nameOf } from "../charts/people.js";
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { about, capitalised, counted, percent, range } from "../lib/words.js";
import { WINDOW } from "../model/events.js";
import { isQuiet } from "./glance.js";

const RECENT_WINDOWS = 20;
const ROOMY_GROUP = 8;

/**
 * @param {Meeting} meeting
 * @param {object} view
 * @param {boolean} view.whole Every window, not only the recent ones.
 * @param {number | null} view.open The number of the person whose details are shown.
 * @param {boolean} view.current Names are as the server has them now, so they can be acted on.
 */
export function floor(meeting, { whole, open, current }) {
  const { people } = meeting;
  if (!people.length) return h("p.empty", {}, "People appear here as they join or speak.");
  const scale = scaleOf(meeting, whole);
  const rows = people.map((person) => {
    const isOpen = person.number === open;
    return h(
      "li",
      { "data-key": person.number, "data-gone": !person.present },
      row(person, meeting, scale, isOpen),
      isOpen && details(person, meeting, current),
    );
  });
  return h(
    "div.floor",
    {
      style: { "--now": scale.now, "--people": people.length },
      "data-compact": people.length > ROOMY_GROUP,
    },
    h(
      "div.floor-head",
      { "aria-hidden": "true" },
      h("span.who", {}),
      h("span.so-far", {}, meeting.ended ? "Share" : "So far"),
      meeting.windows.length > 0 && laneAxis(meeting, scale),
      meeting.windows.length > 0 && h("span.next", {}, `Next ${WINDOW}`),
    ),
    h("ul", {}, rows),
  );
}

/** @param {Meeting} meeting @param {boolean} whole */
function scaleOf({ people, windows }, whole) {
  return liveScale(people, windows.length, whole ? Infinity : RECENT_WINDOWS);
}

/**
 * What a person's lane shows at one place.
 * @param {Meeting} meeting
 * @param {boolean} whole
 * @param {Person} person
 * @param {number} x From 0 to 1.
 */
export function readLane(meeting, whole, { counts, outlooks }, x) {
  const { from, to, now } = scaleOf(meeting, whole);
  if (x >= now) {
    const outlook = outlooks[Math.floor(((x - now) / (1 - now)) * outlooks.length)];
    if (!outlook) return "";
    const later = (outlook.lag - 1) * WINDOW;
    const when = later ? `${later} remarks from now` : "Next";
    return `${when}: ${about(outlook)} of ${WINDOW} (${range(outlook)})`;
  }
  const window = from + Math.floor((x / now) * (to - from));
  if (counts[window] === undefined) return "";
  return `From ${meeting.startOf(window).toLowerCase()}: ${counts[window]} of ${WINDOW} remarks`;
}

/** @param {Meeting} meeting @param {Scale} scale */
export function laneAxis(meeting, scale) {
  const first = Math.max(0, scale.from);
  const indent = (first - scale.from) / (scale.to - scale.from);
  return h(
    "span.lane-axis",
    {},
    h(
      "span.past",
      { style: { "--indent": indent } },
      h("span", {}, indent < 0.7 && meeting.startOf(first)),
      h("span", {}, meeting.endOf(scale.to - 1)),
    ),
    h("span.future", {}, meeting.ended ? "Last forecast" : "Forecast"),
  );
}

/** @param {Person} person @param {Meeting} meeting @param {Scale} scale @param {boolean} isOpen */
function row(person, meeting, scale, isOpen) {
  const [outlook] = person.outlooks;
  return h(
    "button.floor-row",
    { "data-action": "open", "data-value": person.number, "aria-expanded": String(isOpen) },
    h(
      "span.who",
      {},
      avatar(person),
      h("span.lines", {}, nameOf(person), h("small", {}, note(person, meeting))),
    ),
    h("span.so-far", {}, percent(person.acts, meeting.acts), unseen(" of all remarks.")),
    meeting.windows.length
      ? lane(person, scale)
      : h("span.tally", { style: { ...person.tint, "--part": person.acts / WINDOW } }),
    h(
      "span.next",
      {},
      outlook && h("b", {}, about(outlook), unseen(` of the next ${WINDOW} remarks, `)),
      outlook && h("small", {}, range(outlook)),
    ),
    icon("chevron"),
  );
}

/** @param {string} text */
function unseen(text) {
  return h("span.unseen", {}, text);
}

/** @param {Person} person @param {Meeting} meeting */
function note(person, meeting) {
  if (!person.present) return "Left";
  if (!person.heardAt) return meeting.ended ? "Did not speak" : "Not heard yet";
  if (!isQuiet(person, meeting)) return counted(person.acts, "remark");
  const minutes = Math.floor(((meeting.time ?? 0) - (person.heardTime ?? Infinity)) / 60);
  return `Quiet for ${minutes > 0 ? `${minutes} min` : `${meeting.acts - person.heardAt} remarks`}`;
}

/** @param {Person} person @param {Meeting} meeting @param {boolean} current */
function details(person, meeting, current) {
  const [outlook] = person.outlooks;
  const action = (/** @type {string} */ name) => ({
    "data-action": name,
    "data-value": person.number,
    disabled: !current,
  });
  const expectation = outlook
    ? [
        h("b", {}, `${capitalised(about(outlook))} of the next ${WINDOW} remarks`),
        `, most likely ${range(outlook)}. Chance of saying nothing: ${percent(outlook.p_silent)}.`,
      ]
    : "No forecast for them at the moment.";
  return h(
    "div.floor-details",
    {},
    h("div", {}, h("p", {}, expectation), reasons(person)),
    h(
      "div.actions",
      {},
      !meeting.ended && h("button", action("rename"), icon("pencil"), "Rename"),
      h("button", action("link"), icon("link"), "Private link"),
    ),
  );
}

/** Why the forecast is what it is. @param {Person} person */
export function reasons(person) {
  const items = person.reasons.map((reason) => h("li", {}, capitalised(reason)));
  return items.length > 0 && h("ul.reasons", { "aria-label": "Why" }, items);
}
