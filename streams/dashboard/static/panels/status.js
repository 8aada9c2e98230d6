/** The state of the connection, and what stands in for a page that has nothing to show. */

/** @import { Child } from "../lib/dom.js" */
/** @import { State } from "../lib/subscription.js" */
import { byId, h, morph } from "../lib/dom.js";
import { tokenIn } from "../lib/server.js";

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
  paused: "Paused",
};

/** @param {State | "connected" | "locked" | "playing" | "paused"} state */
export function showStatus(state) {
  byId("status").dataset.state = state;
  morph(byId("status"), LABELS[state]);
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
  showNotice("This meeting was deleted", h("p", {}, "The server no longer has it."));
}

/** @param {string} title @param {string} why */
export function askForToken(title, why) {
  const field = h("input", { id: "token", type: "password", autocomplete: "off", required: true });
  const form = h(
    "form.inline",
    {},
    h("label.unseen", { for: "token" }, "Link or token"),
    field,
    h("button.primary", {}, "Open"),
  );
  const input = /** @type {HTMLInputElement} */ (field);
  input.placeholder = "Paste a link or a token";
  input.addEventListener("input", () => {
    input.setCustomValidity(tokenIn(input.value) ? "" : "This is not a token or a link with one.");
  });
  form.addEventListener("submit", (submit) => {
    submit.preventDefault();
    history.replaceState(null, "", `#token=${tokenIn(input.value)}`);
    location.reload();
  });
  showStatus("locked");
  byId("notice").replaceChildren();
  showNotice(title, h("p", {}, why), form);
}

/** Tell the reader, briefly, of something that failed. @param {string} message */
export function toast(message) {
  const note = h("p.toast", { role: "alert" }, message);
  document.body.append(note);
  setTimeout(() => note.remove(), 8000);
}

/** Have a screen reader say something. @param {string} message */
export function announce(message) {
  const region = byId("announcer");
  region.append(h("p", {}, message));
  if (region.childElementCount > 5) region.firstElementChild?.remove();
}
