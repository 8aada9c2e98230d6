/** The host's page: everything about one meeting, live or replayed. */

import { byId, h, morph, onAction, perFrame } from "./lib/dom.js";
import { hostToken, meetingOfPage, roleOf, Server } from "./lib/server.js";
import { Subscription } from "./lib/subscription.js";
import { capitalised } from "./lib/words.js";
import { Player } from "./model/player.js";
import { alerts } from "./panels/alerts.js";
import { Conversation } from "./panels/conversation.js";
import { privateLink, rename } from "./panels/dialogs.js";
import { floor, readLane } from "./panels/floor.js";
import { glance } from "./panels/glance.js";
import { guide } from "./panels/guide.js";
import { showReadouts } from "./panels/readout.js";
import { downloadReports, reportLink } from "./panels/report.js";
import {
  announce,
  askForToken,
  showContent,
  showDeleted,
  showNotice,
  showStatus,
} from "./panels/status.js";
import { topics } from "./panels/topics.js";
import { Transport } from "./panels/transport.js";
import { turns } from "./panels/turns.js";

const id = meetingOfPage();
const server = new Server(hostToken());
const redraw = perFrame(draw);
const player = new Player(redraw);
const subscription = new Subscription(server, id, receive, redraw);
const transport = new Transport(player);
const conversation = new Conversation();

/** The reader's choices. Until they make one, a meeting that is over is shown whole. */
const view = {
  /** @type {boolean | undefined} */
  whole: undefined,
  /** @type {number | null} */
  open: null,
};
let replayWanted = new URLSearchParams(location.search).has("replay");
let isLocked = false;
/** What the panels that change only with a window were last drawn from. @type {unknown[]} */
let windowInputs = [];

/** @param {import("./model/events.js").MeetingEvent} event */
function receive(event) {
  player.receive(event);
  const isNews = event.seq > subscription.backlog;
  if (isNews && event.type === "alert" && event.state === "raised") announce(event.message);
  if (replayWanted && event.type === "ended") {
    replayWanted = false;
    player.play();
  }
}

function draw() {
  const { state, seq, backlog } = subscription;
  if (isLocked || (state === "live" && seq < backlog)) return;
  const isReplay = player.mode !== "following" && (state === "live" || state === "ended");
  showStatus(isReplay ? /** @type {"playing" | "paused"} */ (player.mode) : state);
  byId("tools").hidden = !seq || state === "deleted";
  if (state === "deleted") {
    byId("transport").hidden = true;
    showDeleted();
  } else if (seq) {
    showContent();
    transport.draw(state === "ended");
    drawMeeting();
  } else if (state === "waiting") {
    const text = h("p", {}, "This page will follow it from the first word.");
    showNotice("This meeting has not begun", text, guide(id, Boolean(server.token)));
  }
}

function isWhole() {
  return view.whole ?? player.meeting.ended;
}

function drawMeeting() {
  const { meeting } = player;
  const whole = isWhole();
  for (const button of byId("scope").children) {
    button.ariaPressed = String(button.getAttribute("data-value") === (whole ? "whole" : "recent"));
  }
  const isNameless = !meeting.people.length && meeting.lines.length > 0;
  byId("content").toggleAttribute("data-nameless", isNameless);
  morph(byId("glance"), glance(meeting));
  morph(byId("alerts"), alerts(meeting));
  morph(byId("floor"), floor(meeting, { ...view, whole, current: player.mode === "following" }));
  conversation.draw(meeting);

  const present = meeting.people.filter((person) => person.present).length;
  const inputs = [meeting, meeting.windows.length, meeting.renames, present, whole];
  if (inputs.some((input, index) => input !== windowInputs[index])) {
    windowInputs = inputs;
    morph(byId("turns"), turns(meeting, whole));
    morph(byId("topics"), topics(meeting, whole));
  }
}

/** @param {string} number */
function personAt(number) {
  return player.meeting.people.filter((person) => person.number === Number(number))[0];
}

/** @param {string} why */
function lock(why) {
  isLocked = true;
  byId("tools").hidden = byId("transport").hidden = true;
  askForToken("This meeting needs a host’s token", capitalised(`${why}.`));
}

onAction(byId("content"), {
  scope(value) {
    view.whole = value === "whole";
    redraw();
  },
  open(number) {
    view.open = view.open === Number(number) ? null : Number(number);
    redraw();
  },
  rename: (number) => rename(server, id, personAt(number), player.meeting.people),
  link: (number) => privateLink(server, id, personAt(number)),
});
showReadouts(byId("floor"), (number, x) =>
  readLane(player.meeting, isWhole(), personAt(number), x),
);

document.title = `${id} · Meeting Assistant`;
morph(byId("title"), id);
morph(byId("tools"), h("a.button", reportLink(id), "Report"));
downloadReports(server);
if (roleOf(server.token) === "participant") lock("a participant’s token shows only one person");
else subscription.run().catch((refusal) => lock(refusal.message));
