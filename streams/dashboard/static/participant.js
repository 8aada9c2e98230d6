/** A participant's page: their own share, outlook and nudges. The server sends it no more. */

/** @import { Alert } from "./model/meeting.js" */
/** @import { Person } from "./model/person.js" */
import { lane, liveScale } from "./charts/lane.js";
import { byId, h, morph, perFrame } from "./lib/dom.js";
import { meetingOfPage, roleOf, Server, tokenIn } from "./lib/server.js";
import { Subscription } from "./lib/subscription.js";
import { about, capitalised, counted, percent, range } from "./lib/words.js";
import { WINDOW } from "./model/events.js";
import { Meeting } from "./model/meeting.js";
import { alertList, calm } from "./panels/alerts.js";
import { laneAxis, reasons } from "./panels/floor.js";
import {
  announce,
  askForToken,
  showContent,
  showDeleted,
  showNotice,
  showStatus,
} from "./panels/status.js";

const RECENT_WINDOWS = 16;

/** An alert's message speaks to the host, about a person. These speak to that person.
 * @type {Record<string, string>}
 */
const NUDGES = {
  going_quiet: "It may get harder to find a way in. Is there something you would like to add?",
  unheard: "The group has not heard from you for a while. Is there something on your mind?",
  dominating: "You have been carrying much of the conversation. Who else might have a view?",
};

const id = meetingOfPage();
// The link is all that a participant has, so the token stays in it and is stored nowhere.
const server = new Server(tokenIn(location.hash));
const meeting = new Meeting();
const redraw = perFrame(draw);
const subscription = new Subscription(server, id, receive, redraw);
subscription.slack = 3 * WINDOW; // others' utterances never come, but every window does
let isLocked = false;

/** @param {import("./model/events.js").MeetingEvent} event */
function receive(event) {
  meeting.update(event);
  if (event.seq > subscription.backlog && event.type === "alert" && event.state === "raised") {
    announce(nudge(meeting.alerts[meeting.alerts.length - 1]));
  }
  redraw();
}

/** @param {Alert} alert */
function nudge({ event }) {
  return (event.speaker !== null && NUDGES[event.kind]) || event.message;
}

function draw() {
  if (isLocked) return;
  const { state } = subscription;
  const [me] = meeting.people;
  showStatus(state);
  if (state === "deleted") {
    showDeleted();
  } else if (me) {
    showContent();
    morph(byId("content"), share(me), nudges(), outlook(me));
  } else if (state === "ended") {
    showNotice("This meeting has ended", h("p", {}, "It has no record of you."));
  } else if (state !== "connecting") {
    showNotice("Nothing yet", h("p", {}, "Your share will appear here once you have joined."));
  }
}

/** @param {Person} me */
function share(me) {
  // Others' utterances never arrive, so only the closed windows give a whole to take a share of.
  const attended = meeting.windows.filter((_, index) => me.counts[index] !== undefined);
  const mine = me.counts.reduce((sum, acts) => sum + acts, 0);
  const all = attended.length * WINDOW;
  const even = attended.reduce((sum, window) => sum + WINDOW / window.groupSize, 0);
  const gauge = h(
    "div.gauge",
    { style: { "--part": mine / (all || 1), "--even": even / (all || 1) }, "data-blank": !all },
    h("b", {}, all ? percent(mine, all) : "–"),
    h("span", {}, all ? `of ${counted(all, "remark")}` : "of the remarks"),
  );
  return h(
    "section.card.mine",
    {},
    h("h2", {}, h("bdi", {}, me.name), meeting.ended ? ", your share" : ", your share so far"),
    gauge,
    all
      ? h("p.even", {}, `An equal share ${meeting.ended ? "was" : "is"} ${percent(even, all)}`)
      : h("p.caption", {}, `It appears after the group’s next ${WINDOW} remarks.`),
  );
}

function nudges() {
  const active = meeting.alerts.filter((alert) => alert.active).reverse();
  if (meeting.ended) return null;
  return h(
    "section.card.nudges",
    { "data-key": "nudges", "aria-label": "Nudges", "data-active": active.length > 0 },
    active.length ? alertList(active, nudge) : calm("No nudges for you just now."),
  );
}

/** @param {Person} me */
function outlook(me) {
  if (!meeting.windows.length) return null;
  const scale = liveScale([me], meeting.windows.length, meeting.ended ? Infinity : RECENT_WINDOWS);
  const next = meeting.ended ? undefined : me.outlooks[0];
  return h(
    "section.card.outlook",
    { "data-key": "outlook", style: { "--now": scale.now } },
    h("h2.eyebrow", {}, next ? "Your outlook" : "Your part over time"),
    next && h("p.headline", {}, `${capitalised(about(next))} of the next ${WINDOW} remarks`),
    next && h("p.caption", {}, `Most likely ${range(next)}. It is a forecast, not a target.`),
    lane(me, scale),
    laneAxis(meeting, scale),
    next && me.reasons.length > 0 && h("h3.eyebrow", {}, "What the forecast goes by"),
    next && reasons(me),
  );
}

/** @param {string} why */
function lock(why) {
  isLocked = true;
  askForToken("Open your private link", `${capitalised(why)}. The host can make you a link.`);
}

document.title = `${id} · Your part`;
morph(byId("title"), id);
if (roleOf(server.token) !== "participant") lock("this address belongs to no participant");
else subscription.run().catch((refusal) => lock(refusal.message));
