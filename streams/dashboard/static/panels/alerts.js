/** Alerts, each with the evidence that raised it. */

/** @import { Icon } from "../lib/icons.js" */
/** @import { Alert, Meeting } from "../model/meeting.js" */
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { capitalised, counted, percent } from "../lib/words.js";

const EARLIER_SHOWN = 20; // the report lists them all

/** @type {Record<string, [string, Icon]>} */
const KINDS = {
  going_quiet: ["Going quiet", "fading"],
  unheard: ["Not heard", "muted"],
  dominating: ["Holding the floor", "rising"],
  side_exchange: ["Side exchange", "exchange"],
  topic_shift: ["New topic", "turn"],
  circling: ["Going in circles", "loop"],
};

/** @param {Meeting} meeting */
export function alerts(meeting) {
  const newest = meeting.alerts.toReversed();
  const shown = meeting.ended ? newest.slice(0, 3) : newest.filter((alert) => alert.active);
  const earlier = newest.filter((alert) => !shown.includes(alert));
  const summary = h("summary", {}, `Earlier (${earlier.length})`);
  const allIsWell = meeting.ended ? "No alert was raised." : "Nothing needs your attention.";
  return [
    shown.length ? alertList(shown) : calm(allIsWell),
    earlier.length > 0 &&
      h(
        "details.earlier",
        { "data-key": "earlier" },
        summary,
        alertList(earlier.slice(0, EARLIER_SHOWN)),
      ),
  ];
}

/** @param {string} text */
export function calm(text) {
  return h("p.calm", {}, icon("check"), text);
}

/** @param {Alert[]} list @param {(alert: Alert) => string} [say] */
export function alertList(list, say = (alert) => alert.event.message) {
  const items = list.map((alert) => {
    const { kind, id, evidence } = alert.event;
    const [title, symbol] = KINDS[kind] ?? [spelled(kind), "turn"];
    return h(
      "li.alert",
      { "data-key": id, "data-kind": kind, "data-active": alert.active },
      icon(symbol),
      h("p.kind", {}, h("b", {}, title), h("span", {}, alert.moment)),
      h("p.message", {}, say(alert)),
      h("dl.evidence", {}, facts(evidence)),
    );
  });
  return h("ul.alerts", {}, items);
}

/** Amounts that differ only in their unit share a label. @param {Record<string, unknown>} evidence */
function facts(evidence) {
  /** @type {Map<string, string[]>} */
  const labelled = new Map();
  for (const [name, value] of Object.entries(evidence)) {
    if (value === null || value === "") continue;
    labelled.set(spelled(name), [...(labelled.get(spelled(name)) ?? []), said(name, value)]);
  }
  return [...labelled].map(([label, values]) =>
    h("div", {}, h("dt", {}, label), h("dd", {}, values.join(", "))),
  );
}

/** @param {string} name @param {unknown} value */
function said(name, value) {
  if (typeof value !== "number") return String(value);
  if (/share|chance|novelty/.test(name)) {
    // Evidence is already rounded, so a half could have gone either way in the alert's message.
    return Math.round(1000 * value) % 10 === 5 ? `${(100 * value).toFixed(1)}%` : percent(value);
  }
  if (name.endsWith("_seconds"))
    return value < 90 ? `${Math.round(value)} s` : `${Math.round(value / 60)} min`;
  if (name.endsWith("_acts")) return counted(value, "remark");
  return value.toLocaleString("en", { maximumFractionDigits: 2 });
}

/** A name from the protocol in everyday words. A unit is left for the value to say.
 * @param {string} name
 */
function spelled(name) {
  const words = name
    .replace("of_acts", "of_remarks")
    .replace("in_last_window", "just_now")
    .replace(/_(acts|seconds)$/, "");
  return capitalised(words.replaceAll("_", " "));
}
