/** One person's own cards, which speak to them. */

/** @import { Member, State } from "../model/types.js" */
import { lane, liveScale } from "../charts/lane.js";
import { h } from "../lib/dom.js";
import { about, capitalised, counted, percent, range } from "../lib/words.js";
import { WINDOW } from "../model/constants.js";
import { entry } from "../model/types.js";
import { alertIcon, calm } from "./alerts.js";
import { reasons } from "./reasons.js";

/** @type {Record<string, string>} */
const SECOND_PERSON = { Has: "have", Is: "are", Was: "were", Seems: "seem" };

/** @param {State} state @param {Member | undefined} me Not there until they join or speak. */
export function share({ acts, equal_share, ended }, me) {
  const part = me?.share ?? 0;
  const gauge = h(
    "div.gauge",
    { style: { "--part": part, "--even": equal_share ?? 0 }, "data-blank": !acts || !equal_share },
    h("b", {}, acts ? percent(part) : "–"),
    h("span", {}, acts ? `of ${counted(acts, "remark")}` : "of the remarks"),
  );
  const made = counted(me?.acts ?? 0, "remark");
  const [spoken, silent] = ended
    ? [`You made ${made}`, "You did not speak"]
    : [`You have made ${made}`, "You have not spoken yet"];
  return h(
    "section.card.mine",
    { "data-key": "mine" },
    h("h2", {}, me?.words ? spoken : silent),
    gauge,
    acts > 0 &&
      equal_share &&
      h("p.even", {}, `An equal share ${ended ? "was" : "is"} ${percent(equal_share)}`),
  );
}

/** @param {State} state */
export function ownAlerts({ alerts }) {
  const items = alerts
    .toReversed()
    .map(({ id, kind, message }) =>
      h("li.alert", { "data-key": id, "data-active": true }, alertIcon(kind), h("p", {}, message)),
    );
  return h(
    "section.card.own-alerts",
    {
      id: "own-alerts",
      "data-key": "own-alerts",
      "aria-label": "Alerts",
      "data-active": items.length > 0,
    },
    items.length ? h("ul.alerts", {}, items) : calm("No alerts for you just now."),
  );
}

/** @param {State} state @param {Member} me */
export function outlook({ forecast }, me) {
  const outlooks = entry(forecast?.speakers, me.name) ?? [];
  const [next] = outlooks;
  if (!next) return null;
  const course = { name: me.name, tint: {}, counts: me.lately, outlooks };
  const scale = liveScale([course], me.lately.length, Infinity);
  const why = entry(forecast?.reasons, me.name) ?? [];
  return h(
    "section.card.outlook",
    { "data-key": "outlook", style: { "--now": scale.now, "--indent": 0 } },
    h("h2.eyebrow", {}, "Your forecast"),
    h("p.headline", {}, `${capitalised(about(next))} of the next ${WINDOW} remarks`),
    h("p.caption", {}, `Most likely ${range(next)}. It is a forecast, not a target.`),
    lane(course, scale),
    h(
      "span.lane-axis",
      {},
      h("span.past", {}, `Your part of each ${WINDOW}`),
      h("span.future", {}, "Forecast"),
    ),
    why.length > 0 && h("h3.eyebrow", {}, "What the forecast goes by"),
    reasons(why.map(addressed)),
  );
}

/** A reason, which begins with its verb, as said to the person. @param {string} reason */
function addressed(reason) {
  const [verb, ...rest] = reason.split(" ");
  return ["You", SECOND_PERSON[verb] ?? verb.toLowerCase(), ...rest].join(" ");
}

/** @param {State} state */
export function review(state) {
  if (!state.review.length) return null;
  const items = state.review.map((sentence) => h("li", {}, sentence));
  return h(
    "section.card.review",
    { "data-key": "review" },
    h("h2.eyebrow", {}, "Your meeting"),
    h("ul", {}, items),
    h("p.caption", {}, "These figures say how much you spoke, not how well."),
  );
}
