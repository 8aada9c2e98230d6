/** The page behind the invitation's QR code: give a name, and get a private view. */

/** @import { Link } from "./model/types.js" */
import { keepPlan } from "./audio/plans.js";
import { go, linkToken, meetingOf, pageOf } from "./lib/addresses.js";
import { byId, h, morph } from "./lib/dom.js";
import { Refusal, reasonFor, Server } from "./lib/server.js";
import { mention } from "./lib/words.js";
import { admitLink } from "./panels/access.js";
import { showContent, showListening, showNotice, showStatus, showTitle } from "./panels/status.js";

const CLOSED = "This invitation is closed";
const REFRESH_MS = 3000;

const server = new Server(linkToken());
const id = meetingOf(server.token);
const name = /** @type {HTMLInputElement} */ (byId("name"));
const microphone = /** @type {HTMLInputElement} */ (byId("microphone"));
const button = /** @type {HTMLButtonElement} */ (byId("join"));

// Someone who closes their page scans the code again, and would find their own name taken.
const JOINED = `joined:${id}`;
const earlier = new Server(localStorage.getItem(JOINED) ?? "");
const before = earlier.token && (await earlier.get("/v1/me").catch(() => null));
const again = before
  ? h("a.button", { href: viewOf(earlier.token) }, `Continue as ${mention(before.speaker)}`)
  : null;
const { grant } = await admitLink(server, CLOSED, again);

/** @param {string} token */
function viewOf(token) {
  return `/p?microphone#${token}`;
}

async function refresh() {
  try {
    const { title, ended, listening } = await server.get(`/v1/meetings/${id}`);
    showTitle(title ?? id, "Join");
    showStatus(ended ? "ended" : "live");
    showListening(listening);
    if (ended) return showNotice("This meeting has ended", again);
    showContent();
  } catch (error) {
    if (error instanceof Refusal && error.wantsToken) {
      showListening(false);
      showStatus("locked");
      return showNotice(CLOSED, h("p", {}, "Ask the host for a new one."), again);
    }
    if (error instanceof Refusal && error.code === "not_found") showContent();
    else showStatus("reconnecting");
  }
  setTimeout(refresh, REFRESH_MS);
}

byId("content").addEventListener("submit", async (submit) => {
  submit.preventDefault();
  button.disabled = true;
  try {
    /** @type {Link} */
    const { token } = await server.post(`/v1/meetings/${id}/join`, { name: name.value });
    localStorage.setItem(JOINED, token);
    keepPlan(id, microphone.checked ? { way: "own" } : null);
    location.replace(viewOf(token));
  } catch (error) {
    morph(byId("outcome"), reasonFor(error));
    button.disabled = false;
    name.focus();
  }
});

if (grant.role === "guest") {
  morph(byId("again"), again?.cloneNode(true));
  refresh();
} else {
  go(pageOf(grant, server.token));
}
