/** A participant's page: their own share, forecast, alerts and microphone. The server sends no more. */

/** @import { State } from "./model/types.js" */
import { Capture } from "./audio/capture.js";
import { keepPlan, planFor } from "./audio/plans.js";
import { go, linkToken, pageOf } from "./lib/addresses.js";
import { byId, h, morph, onAction, perFrame } from "./lib/dom.js";
import { Feed } from "./lib/feed.js";
import { Server } from "./lib/server.js";
import { mention } from "./lib/words.js";
import { admitLink, refuseLink } from "./panels/access.js";
import { outlook, ownAlerts, review, share } from "./panels/own-part.js";
import { meters, troubles } from "./panels/sound.js";
import {
  announce,
  newsOfAlerts,
  showContent,
  showDeleted,
  showListening,
  showNotice,
  showStatus,
  showTitle,
} from "./panels/status.js";

const LOCKED = "Open your private link";

const server = new Server(linkToken());
const { info, grant } = await admitLink(server, LOCKED);
const id = grant.meeting ?? "";
const redraw = perFrame(draw);
const feed = new Feed(server, id, receive);
const capture = new Capture(server, id, perFrame(drawMicrophone));
const news = newsOfAlerts();
// Beside a transcription service, a microphone would have everything counted twice.
let wantsMicrophone = new URLSearchParams(location.search).has("microphone");
let hasUnseenAlert = false;
let isLocked = false;

function receive() {
  for (const { message } of news(feed.state?.alerts ?? [])) {
    announce(message);
    hasUnseenAlert = true;
  }
  wantsMicrophone ||= feed.isListening;
  if (feed.status === "ended" || feed.status === "deleted") capture.abandon();
  redraw();
}

function draw() {
  const { status, state } = feed;
  if (isLocked) return;
  showStatus(status);
  showTitle(state?.title ?? id, "Your part");
  drawMicrophone();
  if (status === "deleted") {
    showDeleted();
  } else if (state) {
    showContent();
    drawCards(state);
  } else if (status === "waiting") {
    const text = `This is the link of ${mention(grant.speaker ?? "")}. Keep it open: it will follow the meeting from the first word.`;
    showNotice("The meeting has not begun", h("p", {}, text));
  }
  pointToAlert();
}

/** @param {State} state */
function drawCards(state) {
  const [me] = state.people;
  const name = h("b", {}, h("bdi", {}, me?.name ?? grant.speaker));
  const later = state.ended ? [review(state)] : [ownAlerts(state), me && outlook(state, me)];
  morph(byId("cards"), share(state, me), later);
  morph(
    byId("whose"),
    "Private view for ",
    name,
    ". Other participants cannot see it. The host can.",
  );
}

function drawMicrophone() {
  if (isLocked) return;
  const isOn = capture.state !== "off";
  const toggle = { role: "switch", "aria-checked": String(isOn), "data-action": "microphone" };
  showListening(feed.isListening);
  byId("microphone").hidden = !(info.audio && wantsMicrophone && !feed.state?.ended);
  morph(
    byId("switch"),
    h("button.switch", toggle, h("span", { "aria-hidden": "true" }), "Your microphone"),
    isOn ? meters(capture) : h("small", {}, "Off"),
  );
  const hint = feed.isListening
    ? "Keep this page open, with the device near you."
    : "The meeting is not listening just now.";
  morph(byId("notes"), troubles(capture), capture.state === "on" && h("p.caption", {}, hint));
}

/** An alert arrives at the top of the page, which may be out of sight. */
function pointToAlert() {
  const alerts = document.querySelector("#content:not([hidden]) .own-alerts[data-active]");
  const bar = document.querySelector(".bar")?.clientHeight ?? 0;
  if (!alerts || alerts.getBoundingClientRect().top >= bar - 8) hasUnseenAlert = false;
  byId("to-alert").hidden = !hasUnseenAlert;
}

onAction(document.body, {
  microphone() {
    const plan = capture.state === "off" ? { way: /** @type {const} */ ("own") } : null;
    keepPlan(id, plan);
    if (plan) capture.start(plan);
    else capture.stop();
  },
  top: () => scrollTo({ top: 0 }),
});
addEventListener("scroll", pointToAlert);

if (grant.role !== "participant") {
  go(pageOf(grant, server.token));
} else {
  const { ended } = await server.get(feed.path).catch(() => ({}));
  if (planFor(id)?.way === "own" && !ended) capture.start({ way: "own" });
  feed.run().catch((refusal) => {
    isLocked = true;
    capture.abandon();
    byId("to-alert").hidden = true;
    refuseLink(LOCKED, refusal);
  });
}
