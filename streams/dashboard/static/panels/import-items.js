/** How each added file is doing: on its way, being read, added, or in need of a choice. */

/** @import { Child } from "../lib/dom.js" */
/** @import { NamedFile } from "../lib/files.js" */
/** @import { Job } from "../model/types.js" */
import { h, input, select } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { counted, listed, sentence } from "../lib/words.js";

/**
 * @typedef {object} Upload
 * @property {string} key
 * @property {NamedFile[]} files One call's: its transcript or recordings, and its chat.
 * @property {Record<string, string>} options How to read it.
 * @property {number} among How many calls were added with it, itself included.
 * @property {number} sent From 0 to 1.
 * @property {AbortController} stop
 * @property {string} [problem]
 */

const FEW = 5; // more than these of one kind share an item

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

/** @param {string} notice */
export function noticeItem(notice) {
  const close = h("button.plain", { "data-action": "noted", "aria-label": "Close" }, icon("close"));
  return h("li", { "data-key": "notice" }, h("header", {}, h("small", {}, notice), close));
}

/** @param {Upload[]} uploads */
export function uploadItems(uploads) {
  const waiting = uploads.filter((upload) => !upload.problem);
  if (waiting.length <= FEW) return uploads.map(uploadItem);
  const keys = waiting.map(({ key }) => key);
  const name = `${counted(waiting.length, "call")} to send`;
  return [
    ...uploads.filter((upload) => upload.problem).map(uploadItem),
    group("sending", keys, name, "Cancel", h("progress", { "aria-label": "Sending" }), stay()),
  ];
}

/**
 * What needs the user comes first.
 * @param {Job[]} jobs
 * @param {Map<string, Upload>} sources By job, of those that this page began.
 * @param {boolean} isSending Leaving this page would lose other files.
 */
export function jobItems(jobs, sources, isSending) {
  const one = (/** @type {Job} */ job) => jobItem(job, sources.has(job.id), isSending);
  const [failed, running, done] = ["failed", "running", "done"].map((state) =>
    jobs.filter((job) => job.state === state && job.error?.code !== "cancelled"),
  );
  const items = [...failed, ...running.slice(0, running.length > FEW ? 1 : FEW)].map(one);
  if (running.length > FEW) {
    const rest = running.slice(1);
    items.push(
      group("waiting", ids(rest), `${counted(rest.length, "more call")} waiting`, "Cancel"),
    );
  }
  const isApart = (/** @type {Job} */ { id }) => (sources.get(id)?.among ?? Infinity) <= FEW;
  const others = done.filter((job) => !isApart(job));
  return [
    ...items,
    ...done.filter(isApart).map(one),
    ...(others.length > FEW ? [addedItem(others)] : others.map(one)),
  ];
}

/** @param {Job[]} done */
function addedItem(done) {
  const meetings = done.flatMap((job) => (job.duplicate ? [] : job.meetings)).length;
  const known = done.filter((job) => job.duplicate).length;
  const notes = done.flatMap(({ name, notes }) =>
    notes.map((note) => h("p.caption", {}, h("b", {}, name), ` ${sentence(note)}`)),
  );
  const summary = h("summary", {}, counted(notes.length, "note"));
  return group(
    "added",
    ids(done),
    `Added ${counted(meetings, "meeting")}.`,
    "Clear",
    known > 0 && h("small", {}, `${counted(known, "file")} had been added before.`),
    notes.length > 0 && h("details.earlier", { "data-key": "notes" }, summary, notes),
  );
}

/** @param {Job[]} jobs */
function ids(jobs) {
  return jobs.map(({ id }) => id);
}

function stay() {
  return h("small", {}, "Sending. Keep this page open.");
}

/** @param {Upload} upload */
function uploadItem({ key, files, sent, problem }) {
  const name = listed(files.map((file) => file.name));
  if (problem) return item(key, name, "Clear", h("p.problem", {}, `Not added. ${problem}`));
  const bar = h("progress", { value: sent, "aria-label": "Sending" });
  return item(key, name, "Cancel", bar, stay());
}

/**
 * @param {Job} job
 * @param {boolean} hasFile This page still has the file.
 * @param {boolean} isSending
 */
function jobItem(job, hasFile, isSending) {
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
      h("small", {}, sentence(step), !isSending && " You can leave this page."),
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
  return group(key, [key], name, clear, ...parts);
}

/**
 * @param {string} key
 * @param {string[]} members The uploads or jobs that its button clears.
 * @param {string} name
 * @param {string} clear
 * @param {...Child} parts
 */
function group(key, members, name, clear, ...parts) {
  const label = `${clear} ${name}`;
  const button = { "data-action": "clear", "data-value": members.join(" "), "aria-label": label };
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
