/** The host's controls for listening: levels, pause, how recognition is doing, and who speaks. */

/** @import { Capture, Plan } from "../audio/capture.js" */
/** @import { Person, Scene } from "../model/scene.js" */
/** @import { AudioStatus } from "../model/types.js" */
import { avatar, nameOf } from "../charts/people.js";
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { duration, mention, percent, sentence, shortened } from "../lib/words.js";
import { meters, troubles } from "./sound.js";

const UNNAMED = /^Voice \d+$/;
const NOTABLE_LAG = 3;

/** @param {Capture} capture @param {AudioStatus | null} audio */
export function isPaused(capture, audio) {
  return capture.state === "paused" || audio?.state === "paused";
}

/**
 * The card's first line. It is drawn ten times a second, for the levels.
 * @param {Capture} capture
 * @param {Plan | null} plan
 * @param {AudioStatus | null} audio
 */
export function controls(capture, plan, audio) {
  const paused = isPaused(capture, audio);
  const isOn = capture.channels.length > 0 || Boolean(audio?.streams.length);
  const canStart = plan && plan.way !== "phones" && capture.state === "off";
  const start = plan?.way === "tab" ? "Choose the call’s tab" : "Switch the microphone on";
  return [
    h("h2", {}, heading(capture, audio, paused)),
    ...(paused ? [] : meters(capture)),
    h(
      "div.actions",
      { "data-key": "actions" },
      canStart &&
        h("button.primary", { "data-action": "capture" }, capture.problem ? "Try again" : start),
      isOn &&
        h(
          paused ? "button.primary" : "button",
          { "data-action": "pause" },
          icon(paused ? "microphone" : "pause"),
          paused ? "Resume listening" : "Pause listening",
        ),
      // Without a plan the sound comes from elsewhere, which this page cannot switch off.
      h("button", { "data-action": "listen" }, plan ? "Change" : "Add a microphone"),
    ),
  ];
}

/** @param {Capture} capture @param {AudioStatus | null} audio @param {boolean} paused */
function heading(capture, audio, paused) {
  if (capture.state === "asking") return "Waiting for the browser’s permission";
  if (paused) return "Paused: nothing is heard";
  if (audio?.state === "finishing") return "Finishing what was heard";
  return capture.state === "on" || audio?.listening ? "Listening" : "Not listening yet";
}

/** @param {Capture} capture @param {AudioStatus | null} audio */
export function notes(capture, audio) {
  const { loading, lag = 0, notice } = audio ?? {};
  const bar = loading?.total ? { value: loading.done, max: loading.total } : {};
  const part = loading?.total ? `: ${percent(loading.done, loading.total)}` : "";
  return [
    ...troubles(capture),
    loading &&
      h(
        "p.loading",
        { "aria-live": "off" },
        h("progress", { ...bar, "aria-label": loading.what }),
        `${loading.what}${part}. Carry on: what is said meanwhile is kept.`,
      ),
    !loading &&
      lag >= NOTABLE_LAG &&
      h(
        "p.lag",
        { "aria-live": "off" },
        `The transcript is ${duration(lag)} behind. Nothing is lost.`,
      ),
    notice && h("p.caption", {}, sentence(notice)),
  ];
}

/** The latest words, since the transcript is far down the page. @param {Scene} scene */
export function lastHeard({ state, history }) {
  const line = history.lines[state.utterances - 1];
  const who = line && h("b", {}, mention(line.speaker ?? "Unknown"), ": ");
  return line && h("p.heard.name", { "data-key": "heard" }, who, line.text);
}

/** Tapping who speaks, where people share a microphone. @param {Scene} scene @param {AudioStatus | null} audio */
export function tapping({ people }, audio) {
  if (!audio?.streams.some((stream) => stream.speaker === null)) return null;
  const own = new Set(audio.streams.map((stream) => stream.speaker));
  const sharing = people.filter((person) => person.present && !own.has(person.name));
  const chips = sharing.map((person) =>
    chip(person, { "data-action": "tap", "aria-pressed": String(audio.tapped === person.name) }),
  );
  return h(
    "div.chips",
    { role: "group", "aria-label": "Who is speaking", "data-key": "tap" },
    chips.length > 0 &&
      h("small", {}, audio.voices ? "Wrong name? Tap who is speaking" : "Tap who is speaking"),
    chips,
    h("button.plain", { "data-action": "add" }, "Add someone"),
    audio.voices &&
      h(
        "button.plain",
        { "data-action": "count" },
        audio.people ? `Head count: ${audio.people}` : "Give a head count",
      ),
  );
}

/** Voices that have no name yet, with their latest words and the names to give. @param {Scene} scene */
export function naming({ people, history }) {
  const named = people.filter((person) => !UNNAMED.test(person.name));
  const free = named.filter((person) => !person.words);
  const rows = people
    .filter((person) => UNNAMED.test(person.name) && person.words)
    .map((voice) => {
      const said = history.lines.findLast((line) => line.speaker === voice.name)?.text ?? "";
      const names = (free.length ? free : named).map((person) =>
        chip(person, { "data-action": "name", "data-value": `${voice.id} ${person.id}` }),
      );
      return h(
        "li",
        { "data-key": voice.id },
        avatar(voice),
        h(
          "span.lines",
          {},
          h("b", {}, `Who is ${voice.name}?`),
          h("q.name", {}, shortened(said, 120)),
        ),
        h(
          "div.chips",
          { role: "group", "aria-label": `Name ${voice.name}` },
          names,
          h(
            "button",
            { "data-action": "rename", "data-value": voice.id },
            names.length ? "Other…" : "Name…",
          ),
        ),
      );
    });
  return rows.length > 0 && h("ul.voices", { "data-key": "voices" }, rows);
}

/** @param {Person} person @param {Record<string, string>} attributes */
function chip(person, attributes) {
  const look = { style: person.tint, "data-key": person.id, "data-value": person.id };
  return h("button.chip", { ...look, ...attributes }, nameOf(person));
}
