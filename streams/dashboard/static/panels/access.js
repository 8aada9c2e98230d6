/** What a page does when its token is missing, has lapsed, or opens something else. */

/** @import { Child } from "../lib/dom.js" */
/** @import { Grant, ServerInfo } from "../model/types.js" */
import { forgetHostToken, go, pageOf, tokenIn } from "../lib/addresses.js";
import { byId, h, input } from "../lib/dom.js";
import { Retry } from "../lib/retry.js";
import { Refusal, Server } from "../lib/server.js";
import { sentence } from "../lib/words.js";
import { showDeleted, showListening, showNotice, showStatus } from "./status.js";

/** @type {Record<string, string>} */
const OPENS = { host: "", participant: "one person’s view of ", guest: "the invitation to " };

/** A page that is refused says why, and goes no further. @type {Promise<never>} */
const NEVER = new Promise(() => {});

/**
 * Wait until the server takes this page's token for a host's or an admin's.
 * @param {Server} server
 * @param {string} title Of the refusal.
 */
export async function admitHost(server, title) {
  const answer = await identify(server);
  if (answer instanceof Refusal) refuseHost(server, title, answer);
  else if (/^(admin|host)$/.test(answer.grant.role)) return answer;
  else refuseHost(server, title);
  return NEVER;
}

/**
 * Wait until the server takes the token in this page's link.
 * @param {Server} server
 * @param {string} title Of the refusal.
 * @param {Child} [way] Another way on.
 */
export async function admitLink(server, title, way) {
  const answer = server.token
    ? await identify(server)
    : new Refusal(401, { message: "this address is only part of a link" });
  if (!(answer instanceof Refusal)) return answer;
  refuseLink(title, answer, way);
  return NEVER;
}

/** @param {Server} server @returns {Promise<{ info: ServerInfo, grant: Grant } | Refusal>} */
async function identify(server) {
  for (const retry = new Retry(); ; await retry.wait()) {
    try {
      const [info, grant] = await Promise.all([server.get("/v1/server"), server.get("/v1/me")]);
      return { info, grant };
    } catch (error) {
      if (error instanceof Refusal && error.status < 500) return error;
      showStatus("reconnecting");
    }
  }
}

/** @param {string} title @param {Refusal} refusal @param {Child} [way] */
export function refuseLink(title, refusal, way) {
  if (refusal.code === "meeting_deleted") showDeleted();
  else askForToken(title, `${sentence(refusal.message)} The host can give you a new link.`, way);
}

/**
 * @param {Server} server
 * @param {string} title
 * @param {Refusal} [refusal] Left out where the server took a token that is not a host's.
 */
export async function refuseHost(server, title, refusal) {
  const [info, grant] = await Promise.all(
    ["/v1/server", "/v1/me"].map((path) => server.get(path).catch(() => null)),
  );
  if (server.token && info && !info.tokens_required) {
    forgetHostToken(); // it only stands in the way
    return location.reload();
  }
  if (refusal?.code === "meeting_deleted") return showDeleted();
  if (grant?.role === "publisher") return askForToken(title, "This token can only send speech.");
  if (grant?.meeting) {
    const meeting = await server.get(`/v1/meetings/${grant.meeting}`).catch(() => null);
    const link = h("a.button.primary", { href: pageOf(grant, server.token) }, "Go there");
    const why = `This token opens ${OPENS[grant.role]}“${meeting?.title ?? grant.meeting}”.`;
    return askForToken(title, why, link);
  }
  const why = server.token && refusal ? `${sentence(refusal.message)} ` : "";
  const how = `Open the link that you were given, or make one with “${info?.command ?? "meeting-assistant"} token”.`;
  askForToken(title, why + how);
}

/** @param {string} title @param {string} why @param {Child} [way] */
function askForToken(title, why, way) {
  const field = input({
    type: "password",
    required: true,
    placeholder: "Paste a link or a token",
    "aria-label": "Link or token",
  });
  const form = h("form.inline", {}, field, h(way ? "button" : "button.primary", {}, "Open"));
  field.addEventListener("input", () => {
    field.setCustomValidity(tokenIn(field.value) ? "" : "This is not a token or a link with one.");
  });
  form.addEventListener("submit", async (submit) => {
    submit.preventDefault();
    go(await addressOf(field.value.trim()));
  });
  showStatus("locked");
  showListening(false);
  byId("notice").replaceChildren();
  showNotice(title, h("p", {}, why), way && h("div", {}, way), form);
}

/** A link leads where it points, and a host's bare token to this page. @param {string} pasted */
async function addressOf(pasted) {
  if (/^https?:\/\//i.test(pasted) && URL.canParse(pasted)) return pasted;
  const token = tokenIn(pasted);
  const grant = await new Server(token).get("/v1/me").catch(() => null);
  return /^(participant|guest)$/.test(grant?.role) ? pageOf(grant, token) : `#token=${token}`;
}
