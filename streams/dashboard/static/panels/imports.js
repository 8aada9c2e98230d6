/** How each added file is doing: on its way, being read, added, or in need of a choice. */

/** @import { Child } from "../lib/dom.js" */
/** @import { Job } from "../model/types.js" */
import { h, input, select } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { counted, listed, sentence } from "../lib/words.js";

/**
 * @typedef {object} Upload
 * @property {string} key
 * @property {File[]} files One, or the recordings of a call's participants.
 * @property {Record<string, string>} options How to read it.
 * @property {number} sent From 0 to 1.
 * @property {AbortController} stop
 * @property {string} [problem]
 */

/** @type {Record<string, string>} */
const QUESTIONS = {
  text_column: "Which column holds what was said?",
  speaker_column: "Which column holds the speaker?",
  conversation_column: "Which column tells the meetings apart?",
  conversation: "Which conversation?",
  speaker_pattern: "Which pattern finds a speaker’s name?",
  encoding: "Which encoding does the file have?",
  date_order: "In which order are its dates written?",
  sheet: "Which sheet?",
  input_format: "Which kind of file is it?",
};

/** @param {Upload} upload */
export function uploadItem({ key, files, sent, problem }) {
  const name = listed(files.map((file) => file.name));
  if (problem) return item(key, name, "Clear", h("p.problem", {}, `Not added. ${problem}`));
  const bar = h("progress", { value: sent, "aria-label": "Sending" });
  return item(key, name, "Cancel", bar, h("small", {}, "Sending. Keep this page open."));
}

/**
 * @param {Job} job
 * @param {boolean} hasFile This page still has the file.
 * @param {boolean} isSending Leaving this page would lose other files.
 */
export function jobItem(job, hasFile, isSending) {
  const { id, name, state, step, done, total, error } = job;
  if (state === "running") {
    const bar = h("progress", {
      ...(total && { value: done, max: total }),
      "aria-label": "Reading",
    });
    return item(
      id,
      name,
      "Cancel",
      bar,
      h("small", {}, `${sentence(step || "reading")} You can leave this page.`),
    );
  }
  if (!error) return item(id, name, "Clear", ...outcome(job, isSending));
  const { message, option, choices = [] } = error;
  const cause = sentence(message.replace(`${name}: `, ""));
  const again = hasFile
    ? option && question(option, choices)
    : option && h("small", {}, "Add it again to choose how it is read.");
  return item(id, name, "Clear", h("p.problem", {}, `Not added. ${cause}`), again);
}

/** @param {string} key @param {string} name @param {string} clear @param {...Child} parts */
function item(key, name, clear, ...parts) {
  const button = { "data-action": "clear", "data-value": key, "aria-label": `${clear} ${name}` };
  const head = h(
    "header",
    {},
    h("b", {}, name),
    h("button.plain", { ...button, title: clear }, icon("close")),
  );
  return h("li", { "data-key": key }, head, parts);
}

/** @param {string} option @param {string[]} choices */
function question(option, choices) {
  const control = choices.length
    ? select(
        choices.map((choice) => [choice, choice]),
        choices[0],
        { name: option },
      )
    : input({ name: option, required: true });
  const label = h("label", {}, QUESTIONS[option] ?? "How should it be read?", control);
  return h("form.field", {}, label, h("button.primary", {}, "Try again"));
}

/** @param {Job} job @param {boolean} isSending */
function outcome({ meetings, duplicate, notes }, isSending) {
  const link = (
    /** @type {string} */ kind,
    /** @type {string} */ path,
    /** @type {string} */ label,
  ) =>
    h(
      kind,
      {
        href: `/meetings/${meetings[0]}${path}`,
        ...(isSending && { target: "_blank", rel: "opener" }),
      },
      label,
    );
  const added = meetings.length === 1 ? "Added." : `Added ${counted(meetings.length, "meeting")}.`;
  return [
    h("p.calm", {}, icon("check"), duplicate ? "This file was added before." : added),
    meetings.length === 1 &&
      h(
        "div.actions",
        {},
        link("a.button.primary", "/report", "Report"),
        link("a.button", "", "Open"),
        link("a.button", "?replay", "Replay"),
      ),
    ...notes.map((note) => h("p.caption", {}, sentence(note))),
  ];
}
