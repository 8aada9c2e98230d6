/** A list of meetings on the home page. */

/** @import { Listing } from "../model/types.js" */
import { seriesPage } from "../lib/addresses.js";
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { clock, counted, day, dayAndTime, listed, mention } from "../lib/words.js";

/** @param {string} heading @param {Listing[]} meetings @param {boolean} hasMore */
export function listings(heading, meetings, hasMore) {
  if (!meetings.length) return null;
  return h(
    "section",
    { "data-key": heading },
    h("h2.eyebrow", {}, heading),
    h("ul.card.listings", {}, meetings.map(row)),
    hasMore && h("button.more", { "data-action": "more" }, "Show more"),
  );
}

/** @param {Listing} listing */
function row(listing) {
  const { id, title, date, series, ended, listening, started_at } = listing;
  const name = title ?? id;
  const page = `/meetings/${id}`;
  const action = (/** @type {string} */ kind, /** @type {string} */ label) => ({
    "data-action": kind,
    "data-value": id,
    "aria-label": `${label} ${name}`,
    title: label,
  });
  return h(
    "li",
    { "data-key": id, "data-live": !ended },
    h(
      "div.lines",
      {},
      h(
        "div.titles",
        {},
        h("a.name", { href: page, dir: "auto" }, name),
        listening && h("span.status", { "data-state": "listening" }, "Listening"),
        series && h("a.series", { href: seriesPage(series) }, series),
      ),
      h("small.name", {}, listed(namesIn(listing).map(mention), 5)),
    ),
    h(
      "div.lines.when",
      {},
      h("span", {}, ended && date ? day(date) : dayAndTime(started_at)),
      h("small", {}, sizeOf(listing)),
    ),
    h(
      "div.actions",
      {},
      ended
        ? h("a.button", { href: `${page}/report`, "aria-label": `Report of ${name}` }, "Report")
        : h("a.button.primary", { href: page, "aria-label": `Watch ${name}` }, "Watch"),
      h("button.plain", action("edit", "Edit"), icon("pencil")),
      h("button.plain", action("delete", "Delete"), icon("bin")),
    ),
  );
}

/** Those who spoke, or until then those who are there. @param {Listing} listing */
function namesIn({ totals, speakers }) {
  const spoke = totals?.people.filter((person) => person.words) ?? [];
  return spoke.length ? spoke.map((person) => person.name) : speakers;
}

/** As the report has it. Speech with no speaker makes no remarks. @param {Listing} listing */
function sizeOf({ totals, utterances }) {
  const said = totals?.acts ? counted(totals.acts, "remark") : counted(utterances, "line");
  return totals?.seconds ? `${clock(totals.seconds)} · ${said}` : said;
}
