/** The report, drawn once from the data that `html.py` puts in the page. */

/** @import { Scale } from "../../dashboard/static/charts/lane.js" */
/** @import { Child } from "../../dashboard/static/lib/dom.js" */
/** @import { MeetingEvent } from "../../dashboard/static/model/events.js" */
/** @import { Person } from "../../dashboard/static/model/person.js" */
import { hindsightLane, lane } from "../../dashboard/static/charts/lane.js";
import { badge } from "../../dashboard/static/charts/people.js";
import { axis, flowTrend, trend } from "../../dashboard/static/charts/trend.js";
import { MOST_SEATS, tally, turnGraph } from "../../dashboard/static/charts/turns.js";
import { byId, h } from "../../dashboard/static/lib/dom.js";
import { clock, counted, percent } from "../../dashboard/static/lib/words.js";
import { WINDOW } from "../../dashboard/static/model/events.js";
import { Meeting } from "../../dashboard/static/model/meeting.js";
import { alertList, calm } from "../../dashboard/static/panels/alerts.js";
import { headline } from "../../dashboard/static/panels/glance.js";
import { chapters } from "../../dashboard/static/panels/topics.js";

/**
 * @typedef {object} Data
 * @property {MeetingEvent[]} events
 * @property {{ name: string, acts: number, words: number, seconds: number }[]} shares
 * @property {{ speaker: string, start: number | null, seconds: number | null, words: number,
 *   opening: string }[]} turns
 * @property {{ forecasts: number, within_range: number, total_miss: number,
 *   total_naive_miss: number }} accuracy
 * @property {number | null} flow
 */

/** @type {Data} */
const data = JSON.parse(byId("data").textContent ?? "");
const meeting = new Meeting();
for (const event of data.events) meeting.update(event);
for (const person of meeting.people) person.outlooks = []; // a report looks back

const people = meeting.people.toSorted((a, b) => b.acts - a.acts);
const named = new Map(people.map((person) => [person.name, person]));
const windows = meeting.windows.length;

/** @param {string} title @param {string} note @param {...(Child | Child[])} body */
function section(title, note, ...body) {
  return h("section.card", {}, h("header", {}, h("h2", {}, title), h("p", {}, note)), ...body);
}

/** @param {[string, string | false][]} figures Labels, with their values where they have one. */
function tiles(figures) {
  const known = figures.filter(([, value]) => value);
  return h(
    "dl.tiles",
    {},
    known.map(([label, value]) => h("div", {}, h("dt", {}, label), h("dd", {}, value))),
  );
}

/** @param {string} name */
function badgeOf(name) {
  const person = named.get(name);
  return person ? badge(person) : name;
}

function overview() {
  return h(
    "section.card",
    {},
    h("h2.headline", {}, meeting.ended ? headline(meeting) : "The meeting so far"),
    tiles([
      ["Length", meeting.time !== null && clock(meeting.time)],
      ["People", String(people.length)],
      ["Remarks", meeting.acts.toLocaleString("en")],
      ["Alerts", String(meeting.alerts.length)],
      ["Forward flow", data.flow?.toFixed(2) ?? false],
    ]),
  );
}

function shares() {
  /** @type {[string, "acts" | "words" | "seconds", (amount: number) => string][]} */
  const measures = [
    ["Remarks", "acts", (acts) => acts.toLocaleString("en")],
    ["Words", "words", (words) => words.toLocaleString("en")],
    ["Speaking time", "seconds", clock],
  ];
  const columns = measures
    .map(([title, key, say]) => {
      const amounts = data.shares.map((share) => share[key]);
      return { title, key, say, all: amounts.reduce((a, b) => a + b), most: Math.max(...amounts) };
    })
    .filter((column) => column.all > 0);
  const rows = data.shares
    .toSorted((a, b) => b.acts - a.acts)
    .map((share) => {
      const cells = columns.map(({ key, say, all, most }) => {
        const figures = [h("b", {}, percent(share[key], all)), h("small", {}, say(share[key]))];
        return h("td", {}, h("div.amount", { style: { "--part": share[key] / most } }, figures));
      });
      const style = named.get(share.name)?.tint;
      return h("tr", { style }, h("th", { scope: "row" }, badgeOf(share.name)), cells);
    });
  const titles = ["Person", ...columns.map((column) => column.title)];
  const head = h(
    "tr",
    {},
    titles.map((title) => h("th", { scope: "col" }, title)),
  );
  return section(
    "Share of the floor",
    `An equal share is ${percent(1, people.length)}.`,
    h("table.shares", {}, h("thead", {}, head), h("tbody", {}, rows)),
  );
}

/** @param {number[]} heights @returns {Scale} */
function scaleFor(heights) {
  return { from: 0, to: windows, top: heights.reduce((a, b) => Math.max(a, b), 1), now: 1 };
}

/** @param {[Child, Child][]} rows Each a label and its lane. */
function lanes(rows) {
  const ends = axis([meeting.startOf(0), meeting.endOf(windows - 1)]);
  const lines = [...rows, [h("span"), ends]].map((row) => h("div", {}, row));
  return h("div.lanes", { "data-short": windows < 8 }, lines);
}

function overTime() {
  const scale = scaleFor(people.flatMap((person) => person.counts));
  return section(
    "Who had the floor",
    `Each bar is their part of ${WINDOW} remarks.`,
    lanes(people.map((person) => [badge(person), lane(person, scale)])),
  );
}

/** From 0 where one voice has a window to 1 where it is shared as evenly as it can be. */
function balance() {
  const values = meeting.windows.map(({ groupSize }, window) => {
    const parts = people.map((person) => (person.counts[window] ?? 0) / WINDOW).filter(Boolean);
    const entropy = parts.reduce((sum, part) => sum - part * Math.log(part), 0);
    return groupSize > 1 ? entropy / Math.log(Math.min(groupSize, WINDOW)) : 0;
  });
  return section(
    "Balance over time",
    `How evenly each ${WINDOW} remarks were shared.`,
    trend({
      label: `Balance, from ${percent(Math.min(...values))} to ${percent(Math.max(...values))}`,
      values,
      limits: [0, 1],
      levels: ["One voice", "Even"],
      moments: [meeting.startOf(0), meeting.endOf(windows - 1)],
    }),
  );
}

function following() {
  const turns = tally(meeting.windows);
  const pairs = turns.slice(0, 7).map(({ from, to, times }) => {
    const then = h("small", {}, "then");
    return h("li", {}, badge(from), then, badge(to), h("small", {}, counted(times, "time")));
  });
  const few = people.length > MOST_SEATS ? ` The ${MOST_SEATS} most active are drawn.` : "";
  const graph = turnGraph(people, (/** @type {Person} */ person) => person.acts, turns);
  return section(
    "Who followed whom",
    `An arrow points to whoever spoke next.${few}`,
    h("div.following", {}, graph, h("ol", {}, pairs)),
  );
}

function longestTurns() {
  const rows = data.turns.map(({ speaker, start, seconds, words, opening }) => {
    const facts = [
      counted(words, "word"),
      seconds !== null && ` in ${clock(seconds)}`,
      start !== null && `, from ${clock(start)}`,
    ];
    const quote = h("div.lines", {}, h("q", { dir: "auto" }, opening), h("small", {}, facts));
    return h("li", {}, badgeOf(speaker), quote);
  });
  const note = "A listener’s word or two does not end a turn.";
  return section("Longest turns", note, h("ol.longest", {}, rows));
}

function forecasts() {
  const { forecasts: count, within_range, total_miss, total_naive_miss } = data.accuracy;
  const highs = people.flatMap((person) => person.predicted.map((outlook) => outlook.high));
  const scale = scaleFor([...highs, ...people.flatMap((person) => person.counts)]);
  return section(
    "Forecasts against what happened",
    `Bars are what happened. The line and its band were forecast ${WINDOW} remarks before.`,
    tiles([
      ["Within the band (the aim is 80%)", percent(within_range, count)],
      ["Average miss, in remarks", (total_miss / count).toFixed(1)],
      ["Miss if guessing no change", (total_naive_miss / count).toFixed(1)],
    ]),
    lanes(people.map((person) => [badge(person), hindsightLane(person, scale)])),
  );
}

const flowNote = "How far the talk moved from what had already been said.";
const alerts = meeting.alerts.length ? alertList(meeting.alerts) : calm("No alert was raised.");
const topics = chapters(meeting, 7);
const sections = [
  overview(),
  meeting.acts > 0 && shares(),
  windows > 0 && overTime(),
  windows > 1 && people.length > 1 && balance(),
  windows > 0 && people.length > 1 && following(),
  data.turns.length > 0 && longestTurns(),
  topics !== null && section("Topics", "The words that set each stretch apart.", topics),
  meeting.lines.length > 1 && section("Forward flow", flowNote, flowTrend(meeting)),
  windows > 0 && section("Alerts", "", alerts),
  data.accuracy.forecasts > 0 && forecasts(),
];
byId("report").append(...sections.filter((part) => part !== false));
