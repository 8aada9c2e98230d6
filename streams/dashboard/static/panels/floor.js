/** Who has had the floor and who will: a lane for each person, which opens to explain itself. */

/** @import { Scale } from "../charts/lane.js" */
/** @import { Person, Scene } from "../model/scene.js" */
import { lane, liveScale } from "../charts/lane.js";
import { avatar, nameOf } from "../charts/people.js";
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { about, capitalised, counted, duration, percent, range } from "../lib/words.js";
import { WINDOW } from "../model/constants.js";
import { reasons } from "./reasons.js";
import { isInChatOnly } from "./right-now.js";

const RECENT_WINDOWS = 20;
const ROOMY_GROUP = 8;

/**
 * @param {Scene} scene
 * @param {object} view
 * @param {boolean} view.whole Every window, not only the recent ones.
 * @param {string | null} view.open The id of the person whose details are shown.
 */
export function floor(scene, { whole, open }) {
  const { people } = scene;
  if (!people.length) return h("p.empty", {}, "People appear here as they join or speak.");
  const scale = scaleOf(scene, whole);
  const item = (/** @type {Person} */ person) => {
    const isOpen = person.id === open;
    return h(
      "li",
      { "data-key": person.id, "data-gone": !person.present },
      row(person, scene, scale, isOpen),
      isOpen && details(person),
    );
  };
  const inChat = people.filter(isInChatOnly);
  const rows = people.filter((person) => !isInChatOnly(person)).map(item);
  const summary = h("summary", {}, `In the chat only (${inChat.length})`);
  return h(
    "div.floor",
    {
      style: { "--now": scale.now, "--people": rows.length || 1 },
      "data-compact": rows.length > ROOMY_GROUP,
    },
    h(
      "div.floor-head",
      { "aria-hidden": "true" },
      h("span.who", {}),
      h("span.so-far", {}, scene.state.ended ? "Share" : "So far"),
      scene.windows.length > 0 && laneAxis(scene, scale),
      scale.now < 1 && scene.windows.length > 0 && h("span.next", {}, `Next ${WINDOW}`),
    ),
    h("ul", {}, rows),
    inChat.length > 0 &&
      h("details.earlier", { "data-key": "chat" }, summary, h("ul", {}, inChat.map(item))),
  );
}

/** @param {Scene} scene @param {boolean} whole */
function scaleOf({ people, windows, state }, whole) {
  const scale = liveScale(people, windows.length, whole ? Infinity : RECENT_WINDOWS);
  return state.ended ? { ...scale, now: 1 } : scale;
}

/**
 * What a person's lane shows at one place.
 * @param {Scene} scene
 * @param {boolean} whole
 * @param {Person} person
 * @param {number} x From 0 to 1.
 */
export function readLane(scene, whole, { counts, outlooks }, x) {
  const { from, to, now } = scaleOf(scene, whole);
  if (x >= now) {
    const outlook = outlooks[Math.floor(((x - now) / (1 - now)) * outlooks.length)];
    if (!outlook) return "";
    const later = (outlook.lag - 1) * WINDOW;
    const when = later ? `${later} remarks from now` : "Next";
    return `${when}: ${about(outlook)} of ${WINDOW} (${range(outlook)})`;
  }
  const window = from + Math.floor((x / now) * (to - from));
  if (counts[window] === undefined) return "";
  return `From ${scene.startOf(window).toLowerCase()}: ${counts[window]} of ${WINDOW} remarks`;
}

/** @param {Scene} scene @param {Scale} scale */
function laneAxis(scene, scale) {
  const first = Math.max(0, scale.from);
  const indent = (first - scale.from) / (scale.to - scale.from);
  return h(
    "span.lane-axis",
    {},
    h(
      "span.past",
      { style: { "--indent": indent } },
      h("span", {}, indent < 0.7 && scene.startOf(first)),
      h("span", {}, scene.endOf(scale.to - 1)),
    ),
    scale.now < 1 && h("span.future", {}, "Forecast"),
  );
}

/** @param {Person} person @param {Scene} scene @param {Scale} scale @param {boolean} isOpen */
function row(person, scene, scale, isOpen) {
  const [outlook] = person.outlooks;
  const notes = [person.role && `${capitalised(person.role)} · `, note(person, scene)];
  return h(
    "button.floor-row",
    { "data-action": "open", "data-value": person.id, "aria-expanded": String(isOpen) },
    h(
      "span.who",
      {},
      avatar(person),
      h("span.lines", {}, nameOf(person), h("small.name", {}, ...notes)),
    ),
    h("span.so-far", {}, percent(person.share), unseen(" of all remarks.")),
    scene.windows.length
      ? lane(person, scale)
      : h("span.tally", { style: { ...person.tint, "--part": person.share } }),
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

/** @param {Person} person @param {Scene} scene */
function note(person, { state }) {
  if (!person.present && !state.ended) return "Left";
  if (isInChatOnly(person)) return counted(person.chats, "chat message");
  if (!person.words) return state.ended ? "Did not speak" : "Not heard yet";
  if (state.ended || !person.quiet) return counted(person.acts, "remark");
  if (person.silent_acts < WINDOW) return "Quiet lately"; // they have just said a little
  const seconds = person.silent_seconds ?? 0;
  return `Quiet for ${seconds >= 90 ? duration(seconds) : counted(person.silent_acts, "remark")}`;
}

/** @param {Person} person */
function details(person) {
  const [outlook] = person.outlooks;
  const action = (/** @type {string} */ name) => ({ "data-action": name, "data-value": person.id });
  const facts = [
    `${counted(person.words, "word")} (${percent(person.word_share)}) in ${counted(person.turns, "turn")}.`,
    person.chats > 0 && ` ${counted(person.chats, "chat message")}.`,
  ];
  const expectation = outlook && [
    h("b", {}, `${capitalised(about(outlook))} of the next ${WINDOW} remarks`),
    `, most likely ${range(outlook)}. Chance of saying nothing: ${percent(outlook.p_silent)}.`,
  ];
  return h(
    "div.floor-details",
    {},
    h(
      "div",
      {},
      h("p", {}, facts),
      expectation && [h("p", {}, expectation), reasons(person.reasons)],
    ),
    h(
      "div.actions",
      {},
      h("button", action("rename"), icon("pencil"), "Rename"),
      h("button", action("role"), "Role"),
      person.merged.length > 0 && h("button", action("unmerge"), "Undo merge"),
      h("button", action("link"), icon("link"), "Private link"),
    ),
  );
}
