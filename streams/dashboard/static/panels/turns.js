/** Who follows whom, lately or over the whole meeting. */

/** @import { Turn } from "../charts/turns.js" */
/** @import { Person, Scene } from "../model/scene.js" */
import { MOST_SEATS, sayTurn, turnGraph } from "../charts/turns.js";
import { h } from "../lib/dom.js";

const RECENT_WINDOWS = 3;

/** @param {Scene} scene @param {boolean} whole */
export function turns(scene, whole) {
  const { state, windows } = scene;
  if (!state.turns.length) return h("p.empty", {}, "Turns appear once two people have spoken.");
  const from = whole ? 0 : Math.max(0, windows.length - RECENT_WINDOWS);
  const pairs = tally(scene, from ? windows.slice(from).flatMap((one) => one.turns) : state.turns);
  const acts = (/** @type {Person} */ person) =>
    from
      ? (person.counts.slice(from).reduce((sum = 0, more = 0) => sum + more, 0) ?? 0)
      : person.acts;
  const people = scene.people.filter((one) => acts(one) || (one.present && one.in_group));
  const since = from ? ` since ${scene.startOf(from).toLowerCase()}` : "";
  const notes = [
    pairs.length > 0 && `${sayTurn(pairs[0])}${since}.`,
    people.length > MOST_SEATS && ` The ${MOST_SEATS} most active of ${people.length} are shown.`,
  ];
  return [turnGraph(people, acts, pairs), h("p.caption", {}, notes)];
}

/** Each pair once, the most frequent first. @param {Scene} scene @param {[string, string, number][]} turns */
function tally({ named }, turns) {
  /** @type {Map<string, Turn>} */
  const pairs = new Map();
  for (const [first, second, times] of turns) {
    const [from, to] = [named.get(first), named.get(second)];
    if (!from || !to || from === to) continue;
    const key = `${from.id} ${to.id}`;
    pairs.set(key, { from, to, times: times + (pairs.get(key)?.times ?? 0) });
  }
  return [...pairs.values()].sort((a, b) => b.times - a.times);
}
