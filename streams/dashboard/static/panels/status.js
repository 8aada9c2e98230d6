/** The state of the connection, and what stands in for a page that has nothing to show. */

/** @import { Child } from "../lib/dom.js" */
import { byId, h, morph } from "../lib/dom.js";
import { reasonFor } from "../lib/server.js";

const LABELS = {
  connecting: "Connecting…",
  waiting: "Not begun",
  live: "Live",
  connected: "Connected",
  reconnecting: "Reconnecting…",
  ended: "Ended",
  deleted: "Deleted",
  locked: "No access",
  playing: "Replaying",
  paused: "Looking back",
};

/** @param {keyof typeof LABELS} state */
export function showStatus(state) {
  byId("status").dataset.state = state;
  morph(byId("status"), LABELS[state]);
}

/** Every page of a meeting says when a microphone is on. @param {boolean} isListening */
export function showListening(isListening) {
  morph(byId("listening"), isListening && "Listening");
}

/** @param {string} title @param {string} page What kind of page the tab is. */
export function showTitle(title, page = "Meeting Assistant") {
  morph(byId("title"), title);
  document.title = `${title} · ${page}`;
}

/** Put a message in place of the page's content. @param {string} title @param {...Child} body */
export function showNotice(title, ...body) {
  morph(byId("notice"), h("h2", {}, title), ...body);
  byId("notice").hidden = false;
  byId("content").hidden = true;
}

export function showContent() {
  byId("notice").hidden = true;
  byId("content").hidden = false;
}

export function showDeleted() {
  showStatus("deleted");
  showListening(false);
  showNotice("This meeting was deleted", h("p", {}, "The server no longer has it."));
}

/** Tell the reader something briefly. @param {string} message */
export function toast(message) {
  const note = h("p.toast", { role: "alert" }, message);
  document.querySelector(".toast")?.remove();
  document.body.append(note);
  setTimeout(() => note.remove(), 8000);
}

/** Say so if a request fails. @param {Promise<unknown>} request */
export function attempt(request) {
  request.catch((error) => toast(`That did not work. ${reasonFor(error)}`));
}

/** Have a screen reader say something. @param {string} message */
export function announce(message) {
  const region = byId("announcer");
  region.append(h("p", {}, message));
  if (region.childElementCount > 5) region.firstElementChild?.remove();
}

/**
 * A function that is given the standing alerts again and again, and returns those that are new.
 * What stood when the page opened is no news.
 */
export function newsOfAlerts() {
  /** @type {Set<string> | undefined} */
  let known;
  return (/** @type {import("../model/types.js").Alert[]} */ alerts) => {
    const news = alerts.filter(({ id }) => known && !known.has(id));
    known = new Set(alerts.map(({ id }) => id));
    return news;
  };
}
