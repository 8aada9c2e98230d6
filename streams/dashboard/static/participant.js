/** A participant's page: their own share, outlook, nudges and microphone. The server sends no more. */

/** @import { State } from "./model/types.js" */
import { Capture } from "./audio/capture.js";
import { keepPlan, planFor } from "./audio/plans.js";
import { go, linkToken, pageOf } from "./lib/addresses.js";
import { byId, h, morph, onAction, perFrame } from "./lib/dom.js";
import { Feed } from "./lib/feed.js";
import { Server } from "./lib/server.js";
import { mention } from "./lib/words.js";
import { admitLink, refuseLink } from "./panels/access.js";
import { nudges, outlook, review, share } from "./panels/mine.js";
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
let hasUnseenNudge = false;
let isLocked = false;

function receive() {
  for (const { message } of news(feed.state?.alerts ?? [])) {
    announce(message);
    hasUnseenNudge = true;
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
  drawCue();
}

/** @param {State} state */
function drawCards(state) {
  const [me] = state.people;
  const name = h("b", {}, h("bdi", {}, me?.name ?? grant.speaker));
  const later = state.ended ? [review(state)] : [nudges(state), me && outlook(state, me)];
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

/** A nudge arrives at the top of the page, which may be out of sight. */
function drawCue() {
  const nudge = document.querySelector("#content:not([hidden]) .nudges[data-active]");
  const bar = document.querySelector(".bar")?.clientHeight ?? 0;
  if (!nudge || nudge.getBoundingClientRect().top >= bar - 8) hasUnseenNudge = false;
  byId("cue").hidden = !hasUnseenNudge;
}

onAction(document.body, {
  microphone() {
    const plan = capture.state === "off" ? { way: /** @type {const} */ ("own") } : null;
    keepPlan(id, plan);
    if (plan) capture.start(plan);
    else capture.stop();
  },
  nudges: () => scrollTo({ top: 0 }),
});
addEventListener("scroll", drawCue);

if (grant.role !== "participant") {
  go(pageOf(grant, server.token));
} else {
  const { ended } = await server.get(feed.path).catch(() => ({}));
  if (planFor(id)?.way === "own" && !ended) capture.start({ way: "own" });
  feed.run().catch((refusal) => {
    isLocked = true;
    capture.abandon();
    byId("cue").hidden = true;
    refuseLink(LOCKED, refusal);
  });
}
