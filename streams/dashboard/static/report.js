/** A meeting's or a series' report. The server writes it, and this page fetches it with a token. */

/** @import { Labels } from "./panels/same-person.js" */
import { hostToken, subjectOfPage } from "./lib/addresses.js";
import { byId, h, holdFocus, morph, onAction } from "./lib/dom.js";
import { Feed } from "./lib/feed.js";
import { query, Refusal, reasonFor, Server } from "./lib/server.js";
import { admitHost, refuseHost } from "./panels/access.js";
import { labels } from "./panels/same-person.js";
import {
  attempt,
  showContent,
  showDeleted,
  showListening,
  showNotice,
  showStatus,
  showTitle,
} from "./panels/status.js";

const PATIENCE_MS = 120_000;

const subject = subjectOfPage();
const isSeries = location.pathname.startsWith("/series/");
const people = `/v1/series/people${query({ name: subject })}`;
const path = isSeries
  ? `/v1/series/report${query({ name: subject })}`
  : `/v1/meetings/${encodeURIComponent(subject)}/report`;
const locked = isSeries ? "A series needs an admin’s token" : "This report needs a host’s token";
const server = new Server(hostToken());
const frame = /** @type {HTMLIFrameElement} */ (byId("report"));
/** @type {Labels[]} */
let suggestions = [];
/** @type {Labels[]} */
let confirmed = [];
let title = subject;
let html = "";
let asked = 0;

/** Returns whether there is a report. */
async function load() {
  const question = ++asked;
  try {
    const report = await (await server.request("GET", path, undefined, PATIENCE_MS)).text();
    if (question !== asked) return true;
    html = report;
    if (isSeries) ({ suggestions, confirmed } = await server.get(people));
    draw();
    return true;
  } catch (error) {
    explain(error);
    return false;
  }
}

function draw() {
  const restoreFocus = holdFocus();
  showContent();
  morph(
    byId("tools"),
    !isSeries && h("a.button", { href: `/meetings/${subject}` }, "Meeting"),
    h("button", { "data-action": "save" }, "Save"),
    h("button", { "data-action": "print" }, "Print"),
  );
  byId("suggestions").hidden = !suggestions.length && !confirmed.length;
  morph(byId("suggestions"), labels(suggestions, confirmed));
  frame.srcdoc = framed();
  restoreFocus();
}

/** The report for a frame: this page has the buttons, and links lead the whole tab. */
function framed() {
  const report = new DOMParser().parseFromString(html, "text/html");
  for (const script of report.querySelectorAll("script")) script.remove();
  for (const link of report.links) {
    const target = link.getAttribute("href") ?? "";
    if (target.startsWith("#")) link.href = `about:srcdoc${target}`;
    else link.target = "_top";
  }
  return `<!doctype html>${report.documentElement.outerHTML}`;
}

/** @param {unknown} error */
function explain(error) {
  const home = h("div", {}, h("a.button", { href: "/" }, "All meetings"));
  morph(byId("tools"));
  if (!(error instanceof Refusal) || (!error.wantsToken && error.status !== 404)) {
    showNotice("The report could not be made", h("p", {}, reasonFor(error)), home);
  } else if (error.wantsToken) {
    refuseHost(server, locked, error);
  } else if (error.code === "meeting_deleted") {
    showDeleted();
  } else {
    const what = isSeries ? "series" : "meeting";
    showNotice(
      `There is no such ${what}`,
      h("p", {}, `This server has no ${what} called “${subject}”.`),
      home,
    );
  }
}

/** The frame is as tall as the report, so that the page has one scroll bar and prints whole. */
function fit() {
  const height = frame.contentDocument?.documentElement.getBoundingClientRect().height ?? 0;
  frame.style.height = `${Math.ceil(height)}px`;
}

/** @param {Labels} person @param {boolean} same */
function decide(person, same) {
  attempt(server.post(people, { ...person, same }).then(load));
}

/** The report is written again when the meeting ends, and after that with each correction. */
function follow() {
  /** @type {string | undefined} */
  let written;
  const feed = new Feed(server, subject, () => {
    if (feed.state) {
      const { ended, seq, revision, title, date, series } = feed.state;
      const version = ended ? JSON.stringify([seq, revision, title, date, series]) : "live";
      if (written && written !== version) load();
      written = version;
    }
    title = feed.state?.title ?? subject;
    showTitle(title, "Report");
    showStatus(feed.status);
    showListening(feed.isListening);
    if (feed.status === "deleted") explain(new Refusal(404, { code: "meeting_deleted" }));
  });
  feed.run().catch(explain);
}

frame.addEventListener("load", () => {
  fit();
  frame.contentDocument?.addEventListener("toggle", fit, true);
});
addEventListener("resize", fit);
onAction(document.body, {
  same: (index) => decide(suggestions[Number(index)], true),
  different: (index) => decide(suggestions[Number(index)], false),
  part: (index) => decide(confirmed[Number(index)], false),
  print: () => frame.contentWindow?.print(),
  save() {
    const href = URL.createObjectURL(new Blob([html], { type: "text/html" }));
    h("a", { href, download: `${title}.html` }).click();
    setTimeout(() => URL.revokeObjectURL(href), PATIENCE_MS);
  },
});
showTitle(subject, isSeries ? "Series" : "Report");
await admitHost(server, locked);
showStatus("connected");
showNotice("Writing the report…");
if ((await load()) && !isSeries) follow();
