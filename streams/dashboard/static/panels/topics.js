/** What is being discussed: the language graph's communities, by their distinctive words. */

/** @import { Meeting, Round } from "../model/meeting.js" */
import { h } from "../lib/dom.js";
import { counted } from "../lib/words.js";
import { WINDOW } from "../model/events.js";

const SHOWN = 4;
const MOST_CHAPTERS = 7;
const CHAPTER_WORDS = 4;

/** The latest window's topics, or the whole meeting's in order.
 * @param {Meeting} meeting
 * @param {boolean} whole
 */
export function topics(meeting, whole) {
  const nothing = h("p.empty", {}, "Topics appear as the discussion takes shape.");
  if (whole) return chapters(meeting) ?? nothing;
  const latest = meeting.windows.at(-1)?.topics ?? [];
  const largest = latest.toSorted((a, b) => b.acts - a.acts).slice(0, SHOWN);
  const items = largest.map(({ words, acts }) =>
    h(
      "li",
      { style: { "--part": acts / largest[0].acts } },
      topicName(words),
      h("small", { title: counted(acts, "remark") }, `${acts} of last ${WINDOW}`),
    ),
  );
  return items.length ? h("ul.topics", {}, items) : nothing;
}

/**
 * The meeting in a few equal stretches, each named by the topic words that set it apart.
 * @param {Meeting} meeting
 */
export function chapters(meeting, wordCount = CHAPTER_WORDS) {
  const size = Math.ceil(meeting.windows.length / MOST_CHAPTERS);
  const stretches = Array.from({ length: Math.ceil(meeting.windows.length / size) }, (_, index) =>
    weigh(meeting.windows.slice(index * size, (index + 1) * size)),
  );
  const spread = (/** @type {string} */ word) => stretches.filter((one) => one.has(word)).length;
  const items = stretches.flatMap((weights, index) => {
    const words = [...weights]
      .map(([word, weight]) => ({ word, score: weight / Math.sqrt(spread(word)) }))
      .sort((a, b) => b.score - a.score)
      .slice(0, wordCount)
      .map(({ word }) => word);
    const start = h("small", {}, meeting.startOf(index * size));
    return words.length ? [h("li", {}, start, topicName(words))] : [];
  });
  return items.length ? h("ol.chapters", {}, items) : null;
}

/** Each word's weight: its topics' acts, less for a word that is not their first.
 * @param {Round[]} windows
 */
function weigh(windows) {
  /** @type {Map<string, number>} */
  const weights = new Map();
  for (const { words, acts } of windows.flatMap((window) => window.topics)) {
    for (const [rank, word] of words.entries()) {
      weights.set(word, (weights.get(word) ?? 0) + acts / (2 + rank));
    }
  }
  return weights;
}

/** @param {string[]} words The most distinctive first. */
function topicName([first, ...others]) {
  return h("span.topic", {}, h("b", {}, first), others.map((word) => ` · ${word}`).join(""));
}
