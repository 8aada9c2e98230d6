/** The alerts that stand, those that have passed, and those that the host has muted. */

/** @import { Icon } from "../lib/icons.js" */
/** @import { Scene } from "../model/scene.js" */
/** @import { Alert, Episode, State } from "../model/types.js" */
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { clock, mention } from "../lib/words.js";
import { ALERT_TITLES } from "../model/constants.js";

const EARLIER_SHOWN = 20; // the report lists them all

/** @type {Record<string, Icon>} */
const ICONS = {
  dominating: "rising",
  long_turn: "clock",
  side_exchange: "exchange",
  unheard: "muted",
  going_quiet: "fading",
  circling: "loop",
};

/** @param {string} kind */
export function alertIcon(kind) {
  return icon(ICONS[kind] ?? "turn");
}

/** When an alert was raised, as the report has it. @param {Episode} episode */
export function raisedAt({ raised_time, raised_line }) {
  return raised_time === null ? `Line ${raised_line}` : clock(raised_time);
}

/** @param {Scene} scene @param {State} now The meeting as it stands, whatever moment is shown. */
export function alerts(scene, now) {
  const { state, history } = scene;
  const episodes = history.alerts.filter((one) => one.raised_line <= state.utterances).reverse();
  const moments = new Map(episodes.map((one) => [one.alert.id, raisedAt(one)]));
  const stands = (/** @type {Alert} */ { id }, /** @type {State} */ at) =>
    !at.ended && at.alerts.some((alert) => alert.id === id);
  const list = (/** @type {Alert[]} */ some) =>
    h(
      "ul.alerts",
      {},
      some.map((one) => item(one, moments.get(one.id), stands(one, state), stands(one, now))),
    );
  const past = episodes
    .filter(({ alert }) => !stands(alert, state))
    .map(({ alert, afterwards }) => ({ ...alert, message: afterwards }));
  const shown = state.ended ? past.splice(0, 3) : state.alerts.toReversed();
  const summary = h("summary", {}, `Earlier (${past.length})`);
  return [
    shown.length
      ? list(shown)
      : calm(state.ended ? "No alert was raised." : "Nothing needs your attention."),
    past.length > 0 &&
      h("details.earlier", { "data-key": "earlier" }, summary, list(past.slice(0, EARLIER_SHOWN))),
    !now.ended &&
      now.muted.length > 0 &&
      h("ul.muted", { "data-key": "muted" }, now.muted.map(muted)),
  ];
}

/** @param {string} text */
export function calm(text) {
  return h("p.calm", {}, icon("check"), text);
}

/**
 * @param {Alert} alert
 * @param {string | undefined} moment When it was raised.
 * @param {boolean} isActive At the moment shown.
 * @param {boolean} standsNow
 */
function item({ id, kind, message }, moment, isActive, standsNow) {
  const action = (/** @type {string} */ name) => ({ "data-action": name, "data-value": id });
  const where = { ...action("alert"), "aria-label": `Read what was said at ${moment}` };
  return h(
    "li.alert",
    { "data-key": id, "data-kind": kind, "data-active": isActive },
    alertIcon(kind),
    h("p.kind", {}, h("b", {}, ALERT_TITLES[kind]), moment && h("button.plain", where, moment)),
    h("p.message", {}, message),
    standsNow &&
      h(
        "div.actions",
        {},
        h("button.plain", action("dismiss"), "Dismiss"),
        h("button.plain", action("mute"), "Mute…"),
      ),
  );
}

/** @param {State["muted"][number]} mute @param {number} index */
function muted(mute, index) {
  const undo = h("button.plain", { "data-action": "unmute", "data-value": index }, "Unmute");
  return h("li", {}, h("span", {}, `Muted: ${sayMute(mute)}`), undo);
}

/** @param {State["muted"][number]} mute */
export function sayMute({ kind, speaker }) {
  const what = kind ? `“${ALERT_TITLES[kind]}”` : "all alerts";
  return speaker ? `${what} about ${mention(speaker)}` : what;
}
