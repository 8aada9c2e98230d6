/** The home page: live and past meetings, and a place to drop a transcript. */

/** @import { Listing } from "./lib/server.js" */
import { byId, h, morph, onAction } from "./lib/dom.js";
import { hostToken, Refusal, Server } from "./lib/server.js";
import { capitalised, counted, listed, mention } from "./lib/words.js";
import { guide } from "./panels/guide.js";
import { acceptFiles } from "./panels/importer.js";
import { downloadReports, reportLink } from "./panels/report.js";
import { askForToken, showContent, showStatus } from "./panels/status.js";

const REFRESH_MS = 2000;
const PAGE = 25;

const server = new Server(hostToken());
const search = /** @type {HTMLInputElement} */ (byId("search"));
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
/** @type {Listing[]} */
let meetings = [];
let shown = PAGE;

function draw() {
  const sought = search.value.trim().toLowerCase();
  const found = meetings.filter(({ id, speakers }) =>
    [id, ...speakers].some((name) => name.toLowerCase().includes(sought)),
  );
  const [live, past] = [false, true].map((ended) => found.filter((each) => each.ended === ended));
  search.hidden = meetings.length < 8 && !sought;
  morph(
    byId("meetings"),
    !meetings.length && welcome(),
    meetings.length > 0 && !found.length && h("p.empty", {}, "No meeting or person matches."),
    section("Live now", live),
    section("Past meetings", past),
  );
}

function welcome() {
  return h(
    "section.card.welcome",
    {},
    h("h2", {}, "No meetings yet"),
    h("p", {}, "A meeting begins with its first utterance, and appears here by itself."),
    guide("standup", Boolean(server.token)),
  );
}

/** @param {string} title @param {Listing[]} listings */
function section(title, listings) {
  if (!listings.length) return null;
  return h(
    "section",
    { "data-key": title },
    h("h2.eyebrow", {}, title),
    h("ul.card.listings", {}, listings.slice(0, shown).map(row)),
    listings.length > shown && h("button.more", { "data-action": "more" }, "Show more"),
  );
}

/** @param {Listing} listing */
function row({ id, ended, started_at, utterances, speakers }) {
  const names = listed(speakers.map(mention), 5);
  const page = `/meetings/${id}`;
  return h(
    "li",
    { "data-key": id, "data-live": !ended },
    h("div.lines", {}, h("a.name", { href: page }, id), h("small.name", {}, names)),
    h(
      "div.lines.when",
      {},
      h("span", {}, dates.format(started_at)),
      h("small", {}, counted(utterances, "utterance")),
    ),
    h(
      "div.actions",
      {},
      ended
        ? h("a.button", { href: `${page}?replay`, "aria-label": `Replay ${id}` }, "Replay")
        : h("a.button.primary", { href: page, "aria-label": `Watch ${id}` }, "Watch"),
      h("a.button", { ...reportLink(id), "aria-label": `Report of ${id}` }, "Report"),
    ),
  );
}

/** Returns whether it is worth asking again. */
async function refresh() {
  try {
    ({ meetings } = await server.json("/v1/meetings"));
    showStatus("connected");
    showContent();
    draw();
  } catch (error) {
    if (error instanceof Refusal && error.wantsToken) {
      askForToken("The list of meetings needs an admin’s token", capitalised(`${error.message}.`));
      return false;
    }
    showStatus("reconnecting");
  }
  return true;
}

async function keepFresh() {
  if (document.hidden || (await refresh())) setTimeout(keepFresh, REFRESH_MS);
}

search.addEventListener("input", draw);
onAction(byId("meetings"), {
  more() {
    shown += 4 * PAGE;
    draw();
  },
});
downloadReports(server);
acceptFiles(server, refresh);
keepFresh();
