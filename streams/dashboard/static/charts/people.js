/** A person, and a group's shares. Colour never stands alone: a name or initials go with it. */

/** @import { Person } from "../model/scene.js" */
import { h } from "../lib/dom.js";
import { initials } from "../lib/words.js";

const MOST_PARTS = 10;
const SLIVER = 0.045;

/** @param {Person} person */
export function avatar(person) {
  return h("span.avatar", { style: person.tint, "aria-hidden": "true" }, initials(person.name));
}

/** A name, isolated so that its script's direction cannot reorder the text around it.
 * @param {{ name: string }} person
 */
export function nameOf(person) {
  return h("bdi.name", { title: person.name }, person.name);
}

/**
 * One bar divided among people. In a large group, slivers are gathered into one part.
 * @param {Person[]} people
 * @param {(person: Person) => number} amount
 * @param {(amount: number) => string} say
 */
export function shareBar(people, amount, say) {
  const sum = (/** @type {Person[]} */ group) => group.reduce((all, one) => all + amount(one), 0);
  const sharing = people.filter((person) => amount(person) > 0);
  const least = sharing.length > MOST_PARTS ? SLIVER * sum(sharing) : 0;
  const slivers = sharing.filter((person) => amount(person) < least);
  const others = slivers.length > 1 ? slivers : [];
  const parts = sharing
    .filter((person) => !others.includes(person))
    .map((one) => ({
      name: one.name,
      short: initials(one.name),
      tint: one.tint,
      size: amount(one),
    }));
  if (others.length) {
    const [name, short] = [`${others.length} others`, `+${others.length}`];
    parts.push({ name, short, tint: { "--tint": "var(--edge)" }, size: sum(others) });
  }
  const labels = parts.map(({ name, size }) => `${name} ${say(size)}`);
  const drawn = parts.map(({ name, short, tint, size }, index) => {
    const words = [h("bdi.full", {}, name), h("span.short", {}, short), h("b", {}, say(size))];
    const style = { ...tint, "flex-grow": Math.round((1000 * size) / sum(sharing)) };
    const attributes = { "data-key": name, title: labels[index], style };
    return h("span.part", attributes, h("span.label", {}, words));
  });
  return h("div.share-bar", { role: "img", "aria-label": labels.join(", ") || "Nothing" }, drawn);
}
