/** The home page: start a meeting, add past ones, and find them again. */

/** @import { Listing } from "./model/types.js" */
import { deleteMeeting, editMeeting, seriesNames } from "./dialogs/meeting.js";
import { startMeeting } from "./dialogs/start.js";
import { hostToken, seriesPage } from "./lib/addresses.js";
import { byId, h, morph, onAction, perFrame } from "./lib/dom.js";
import { query, Refusal, Server } from "./lib/server.js";
import { admitHost, refuseHost } from "./panels/access.js";
import { Importer } from "./panels/importer.js";
import { listings } from "./panels/listings.js";
import { otherSources } from "./panels/other-sources.js";
import { showContent, showStatus } from "./panels/status.js";

const LOCKED = "The list of meetings needs an admin’s token";
const REFRESH_MS = 2000;
const TYPING_MS = 150;
const PAGE = 25;

const server = new Server(hostToken());
const { info } = await admitHost(server, LOCKED);
const search = /** @type {HTMLInputElement} */ (byId("search"));
const series = /** @type {HTMLSelectElement} */ (byId("series"));
const redraw = perFrame(draw);
const importer = new Importer(server, info, () => series.value, refresh);

/** @type {{ meetings: Listing[], more: boolean }[]} */
let [live, past] = [];
/** @type {string[]} */
let allSeries = [];
let pages = 1;
let asked = 0;
let timer = 0;

function draw() {
  const isEmpty = !live.meetings.length && !past.meetings.length;
  const isFiltered = Boolean(search.value.trim() || series.value);
  const options = ["", ...allSeries].map((name) =>
    h("option", { value: name, "data-key": `:${name}` }, name || "All series"),
  );
  const chosen = series.value;
  morph(series, options);
  series.value = allSeries.includes(chosen) ? chosen : "";
  series.hidden = !allSeries.length;
  byId("filters").hidden = isEmpty && !isFiltered && !byId("filters").matches(":focus-within");
  morph(
    byId("meetings"),
    series.value &&
      h(
        "p.in-series",
        { "data-key": "series" },
        h("span", {}, "Files that you add now join this series."),
        h("a.button", { href: seriesPage(series.value) }, "How the series is going"),
      ),
    isEmpty && (isFiltered ? h("p.empty", {}, "No meeting matches.") : welcome()),
    listings("Live now", live.meetings, live.more),
    listings("Past meetings", past.meetings, past.more),
  );
  showContent();
}

function welcome() {
  const text =
    "Start a meeting to see, as it happens, who has the floor and who has not been heard. Or drop in the transcript or recording of a past one.";
  return h("section.card.welcome", {}, h("h2", {}, "No meetings yet"), h("p", {}, text));
}

/** @param {boolean} ended */
async function find(ended) {
  const asking = {
    q: search.value.trim(),
    series: series.value,
    ended: String(ended),
    limit: PAGE,
  };
  /** @type {Listing[]} */
  const meetings = [];
  let cursor = null;
  for (let page = 0; page < pages && (!page || cursor); page++) {
    const found = await server.get(`/v1/meetings${query({ ...asking, cursor })}`);
    meetings.push(...found.meetings);
    cursor = found.next;
  }
  return { meetings, more: Boolean(cursor) };
}

/** Ask now, and then again every few seconds. An answer to an older question is dropped. */
async function refresh() {
  const question = ++asked;
  clearTimeout(timer);
  try {
    const answers = await Promise.all([
      find(false),
      find(true),
      seriesNames(server).catch(() => allSeries),
    ]);
    if (question !== asked) return;
    [live, past, allSeries] = answers;
    showStatus("connected");
    redraw();
  } catch (error) {
    if (question !== asked) return;
    if (error instanceof Refusal && error.wantsToken) return refuseHost(server, LOCKED, error);
    showStatus("reconnecting");
  }
  if (!document.hidden) timer = setTimeout(refresh, REFRESH_MS);
}

/** @param {(meeting: Listing) => void} act */
function aboutMeeting(act) {
  return (/** @type {string} */ id) => {
    const meeting = [...live.meetings, ...past.meetings].find((one) => one.id === id);
    if (meeting) act(meeting);
  };
}

byId("filters").addEventListener("input", () => {
  pages = 1;
  asked++;
  clearTimeout(timer);
  timer = setTimeout(refresh, TYPING_MS);
});
document.addEventListener("visibilitychange", () => !document.hidden && live && refresh());
onAction(byId("content"), {
  start: () => startMeeting(server, info, allSeries),
  edit: aboutMeeting((meeting) => editMeeting(server, meeting, allSeries, refresh)),
  delete: aboutMeeting((meeting) => deleteMeeting(server, meeting, refresh)),
  more() {
    pages++;
    refresh();
  },
});
morph(byId("guide"), otherSources("standup", info));
refresh();
importer.follow();
