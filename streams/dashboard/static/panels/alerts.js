/** Alerts, each with the evidence that raised it. */

/** @import { Icon } from "../lib/icons.js" */
/** @import { Alert, Meeting } from "../model/meeting.js" */
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { capitalised, percent } from "../lib/words.js";

const EARLIER_SHOWN = 20;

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
  const active = newest.filter((alert) => alert.active);
  const earlier = newest.filter((alert) => !alert.active);
  const past = alertList(earlier.slice(0, EARLIER_SHOWN));
  if (meeting.ended) return earlier.length ? past : calm("No alert was raised.");
  return [
    active.length ? alertList(active) : calm("Nothing needs your attention."),
    earlier.length > 0 &&
      h("details.earlier", {}, h("summary", {}, `Earlier (${earlier.length})`), past),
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
      h("dl.evidence", {}, Object.entries(evidence).map(fact)),
    );
  });
  return h("ul.alerts", {}, items);
}

/** @param {[string, unknown]} entry */
function fact([name, value]) {
  return h("div", {}, h("dt", {}, spelled(name)), h("dd", {}, said(name, value)));
}

/** @param {string} name @param {unknown} value @returns {string} */
function said(name, value) {
  if (Array.isArray(value)) return value.map((item) => said(name, item)).join(", ");
  if (typeof value !== "number") return String(value);
  if (/share|^p_|chance/.test(name)) return percent(value);
  return value.toLocaleString("en", { maximumFractionDigits: 2 });
}

/** @param {string} name */
function spelled(name) {
  return capitalised(name.replaceAll("_", " "));
}
