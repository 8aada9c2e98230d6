/** What is being discussed: the language graph's communities, by their distinctive words. */

/** @import { Meeting } from "../model/meeting.js" */
import { h } from "../lib/dom.js";
import { counted } from "../lib/words.js";

const SHOWN = 4;

/** @param {Meeting} meeting */
export function topics(meeting) {
  const latest = meeting.windows.at(-1)?.topics.filter((topic) => topic.words.length) ?? [];
  if (!latest.length) return h("p.empty", {}, "Topics appear as the discussion takes shape.");
  const largest = latest.toSorted((a, b) => b.acts - a.acts).slice(0, SHOWN);
  const items = largest.map((topic) =>
    h(
      "li",
      { style: { "--part": topic.acts / largest[0].acts } },
      topicName(topic.words),
      h("small", {}, counted(topic.acts, "remark")),
    ),
  );
  return h("ul.topics", {}, items);
}

/** @param {string[]} words The most distinctive first. */
export function topicName([first, ...others]) {
  return h("span.topic", {}, h("b", {}, first), others.map((word) => ` · ${word}`).join(""));
}
