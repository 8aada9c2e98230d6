/** The point of the meeting in two seconds: who has the floor, and who is missing from it. */

/** @import { Person, Scene } from "../model/scene.js" */
/** @import { State } from "../model/types.js" */
import { shareBar } from "../charts/people.js";
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { counted, listed, mention, percent } from "../lib/words.js";
import { WINDOW } from "../model/constants.js";

/** @param {Scene} scene */
export function rightNow(scene) {
  const { people, state } = scene;
  const { acts, ended } = state;
  const bar = (
    /** @type {string} */ label,
    /** @type {(person: Person) => number} */ amount,
    /** @type {(amount: number) => string} */ say,
  ) =>
    h("div.share-row", { "data-key": label }, h("span", {}, label), shareBar(people, amount, say));
  const isRunning = !ended && state.windows > 0;
  return [
    h(
      "p.eyebrow",
      {},
      h("span", {}, ended ? "The whole meeting" : "Right now"),
      !ended && acts > 0 && progress(state),
    ),
    h("h2.headline", { dir: "auto" }, state.headline),
    h("p.absences", {}, absences(scene)),
    acts > 0 &&
      h(
        "div.share-rows",
        {},
        bar(ended ? "Remarks" : "So far", (person) => person.share, percent),
        ended && bar("Words", (person) => person.word_share, percent),
        isRunning && bar(`Last ${WINDOW} remarks`, (person) => person.recent_acts, String),
        isRunning && bar(`Next ${WINDOW}, forecast`, (one) => one.outlooks[0]?.acts ?? 0, roughly),
      ),
  ];
}

/** @param {number} acts */
function roughly(acts) {
  return acts < 0.5 ? "<1" : `~${Math.round(acts)}`;
}

/** @param {State} state */
function progress({ acts, windows }) {
  const done = acts % WINDOW;
  return h(
    "span.progress",
    {},
    `${windows ? "Next" : "First"} forecast in ${counted(WINDOW - done, "remark")}`,
    h("span.ring", { style: { "--part": done / WINDOW } }),
  );
}

/** @param {Person} person */
export function isInChatOnly({ words, chats }) {
  return !words && chats > 0;
}

/** @param {Scene} scene */
function absences({ people, state: { acts, utterances, ended } }) {
  if (!acts && utterances) {
    return "Forward flow is measured, but shares and forecasts need to know who is speaking.";
  }
  const group = people.filter((person) => person.in_group && (ended || person.present));
  const unheard = group.filter((person) => !person.words && !person.chats);
  const inChat = people.filter(isInChatOnly);
  const quiet = group.filter((person) => !ended && person.words && person.quiet);
  const note = (/** @type {string} */ label, /** @type {Person[]} */ whom) => {
    const names = whom.map((person) => mention(person.name));
    const words = h("span", {}, `${label}: `, h("b", {}, listed(names, 4)));
    return whom.length > 0 && h("span.absence", {}, icon("muted"), words);
  };
  if (unheard.length || quiet.length || inChat.length) {
    return [
      note(ended ? "Did not speak" : "Not heard yet", unheard),
      note("Quiet lately", quiet),
      note("In the chat only", inChat),
    ];
  }
  const isEveryone = people.every((person) => person.words || !person.present);
  const everyone = ended ? "Everyone spoke" : "Everyone has been heard lately";
  return (
    acts > 0 && isEveryone && h("span.absence", { "data-well": true }, icon("check"), everyone)
  );
}
