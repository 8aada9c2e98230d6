/** The host's page: everything about one meeting, live or replayed. */

/** @import { Person, Scene } from "./model/scene.js" */
import { correctLine } from "./dialogs/line.js";
import { privateLink } from "./dialogs/link.js";
import { editMeeting, endMeeting, seriesNames } from "./dialogs/meeting.js";
import { mute } from "./dialogs/mute.js";
import { add, remove, rename, setRole, unmerge } from "./dialogs/people.js";
import { hostToken, seriesPage, subjectOfPage } from "./lib/addresses.js";
import { byId, h, morph, onAction, perFrame } from "./lib/dom.js";
import { Feed } from "./lib/feed.js";
import { icon } from "./lib/icons.js";
import { Server } from "./lib/server.js";
import { Player } from "./model/player.js";
import { admitHost, refuseHost } from "./panels/access.js";
import { alerts } from "./panels/alerts.js";
import { chapters } from "./panels/chapters.js";
import { Conversation } from "./panels/conversation.js";
import { floor, readLane } from "./panels/floor.js";
import { Listener } from "./panels/listener.js";
import { otherSources } from "./panels/other-sources.js";
import { Playback } from "./panels/playback.js";
import { showReadouts } from "./panels/readout.js";
import { rightNow } from "./panels/right-now.js";
import {
  announce,
  attempt,
  newsOfAlerts,
  showContent,
  showDeleted,
  showNotice,
  showStatus,
  showTitle,
} from "./panels/status.js";
import { turns } from "./panels/turns.js";

const LOCKED = "This meeting needs a host’s token";

const id = subjectOfPage();
const server = new Server(hostToken());
showTitle(id);
const { info, grant } = await admitHost(server, LOCKED);
const isAdmin = grant.role === "admin";

const redraw = perFrame(draw);
const feed = new Feed(server, id, receive);
const player = new Player(feed, redraw);
const conversation = new Conversation();
const playback = new Playback(player, () => conversation.goTo(null));
const listener = new Listener(feed, id, info, redraw);
const news = newsOfAlerts();
const readAgain = showReadouts(byId("floor"), (key, x) => {
  const person = player.scene?.person(key);
  return player.scene && person ? readLane(player.scene, isWhole(), person, x) : "";
});

/** The reader's choices. Until they make one, a meeting that is over is shown whole. */
const view = {
  /** @type {boolean | undefined} */
  whole: undefined,
  /** @type {string | null} */
  open: null,
};
let replayWanted = new URLSearchParams(location.search).has("replay");
let isLocked = false;

function receive() {
  for (const alert of news(feed.state?.alerts ?? [])) announce(alert.message);
  player.update();
}

function draw() {
  const { status } = feed;
  const { scene, latest, mode } = player;
  if (isLocked) return;
  if (status === "deleted") {
    shut();
    showDeleted();
  } else if (status === "waiting") {
    showStatus(status);
    const text = h("p", {}, "This page will follow it from the first word.");
    showNotice("This meeting has not begun", text, otherSources(id, info));
  } else if (scene && latest && replayWanted) {
    replayWanted = false;
    if (latest.state.ended) player.play();
    else redraw();
  } else if (scene && latest) {
    showStatus(mode === "following" || status === "reconnecting" ? status : mode);
    showContent();
    listener.draw(latest);
    drawBar(latest);
    playback.draw(scene, latest);
    drawPanels(scene, latest);
  } else if (status === "reconnecting") {
    showStatus(status);
  }
}

function isWhole() {
  return view.whole ?? player.scene?.state.ended ?? false;
}

/** @param {Scene} latest */
function drawBar({ state: { title, series, ended } }) {
  const button = (/** @type {string} */ action, /** @type {string} */ label) =>
    h("button", { "data-action": action, "data-key": action }, label);
  // A tab opened by this one inherits its token, and this one goes on listening.
  const beside = { target: "_blank", rel: "opener" };
  const pencil = { "data-action": "edit", "aria-label": "Title, date and series" };
  showTitle(title ?? id);
  morph(
    byId("about"),
    h("button.plain", pencil, icon("pencil")),
    series && isAdmin && h("a.series", { href: seriesPage(series), ...beside }, series),
  );
  morph(
    byId("tools"),
    !ended && !listener.isInUse && button("listen", "Listen"),
    h("a.button", { href: `/meetings/${id}/report`, "data-key": "report", ...beside }, "Report"),
    !ended && button("end", "End"),
  );
}

/** @param {Scene} scene @param {Scene} latest */
function drawPanels(scene, latest) {
  const whole = isWhole();
  for (const button of byId("scope").children) {
    button.ariaPressed = String(button.getAttribute("data-value") === (whole ? "whole" : "recent"));
  }
  const isNameless = !scene.people.length && scene.state.utterances > 0;
  byId("content").toggleAttribute("data-nameless", isNameless);
  morph(byId("right-now"), rightNow(scene));
  morph(byId("alerts"), alerts(scene, latest.state));
  morph(byId("floor"), floor(scene, { ...view, whole }));
  morph(byId("turns"), turns(scene, whole));
  morph(byId("chapters"), chapters(scene));
  conversation.draw(scene);
  readAgain();
}

/** Take away everything that speaks of the meeting. */
function shut() {
  listener.capture.abandon();
  document.querySelector("dialog")?.close();
  byId("about").hidden = byId("tools").hidden = byId("playback").hidden = true;
}

/** Go to the moment of a line, and show what was said there. @param {number} line */
function reveal(line) {
  player.seek(line + 1);
  conversation.goTo(line);
  byId("transcript").scrollIntoView({ block: "nearest" });
}

/**
 * An action that needs the meeting as it stands, whatever moment is shown.
 * @param {(latest: Scene, value: string) => unknown} act
 */
function now(act) {
  return (/** @type {string} */ value) => player.latest && act(player.latest, value);
}

/** @param {(server: Server, latest: Scene, person: Person) => unknown} dialog */
function aboutPerson(dialog) {
  return now((latest, key) => {
    const person = latest.person(key);
    if (person) dialog(server, latest, person);
  });
}

/** The state has the language that was detected, and the description the one that was chosen. */
async function edit() {
  const allSeries = isAdmin ? await seriesNames(server) : null;
  editMeeting(server, await server.get(feed.path), allSeries);
}

onAction(document.body, {
  scope(value) {
    view.whole = value === "whole";
    redraw();
  },
  open(person) {
    view.open = view.open === person ? null : person;
    redraw();
  },
  rename: aboutPerson(rename),
  role: aboutPerson(setRole),
  unmerge: aboutPerson(unmerge),
  remove: aboutPerson(remove),
  add: now((latest) => add(server, latest)),
  link: now((latest, person) => privateLink(server, info, latest, latest.person(person)?.name)),
  name: now((latest, pair) => {
    const [speaker, to] = pair.split(" ").map((person) => latest.person(person)?.name);
    if (speaker && to) attempt(server.tell(id, { type: "rename", speaker, to }));
  }),
  correct: now((latest, utterance) => {
    const line = latest.history.lines.find((one) => one.id === utterance);
    if (line) correctLine(server, latest, line);
  }),
  chapter: (line) => reveal(Number(line)),
  alert: now(({ history }, alert) => {
    const episode = history.alerts.find((one) => one.alert.id === alert);
    if (episode) reveal(episode.raised_line - 1);
  }),
  dismiss: (alert) => attempt(server.tell(id, { type: "dismiss", alert })),
  mute: now(({ state }, key) => {
    const alert = state.alerts.find((one) => one.id === key);
    if (alert) mute(server, id, alert);
  }),
  unmute: now(({ state }, index) =>
    attempt(server.tell(id, { type: "mute", ...state.muted[Number(index)], muted: false })),
  ),
  edit: () => attempt(edit()),
  end: () => endMeeting(server, id, () => listener.capture.stop()),
});

feed.run().catch((refusal) => {
  isLocked = true;
  shut();
  refuseHost(server, LOCKED, refusal);
});
