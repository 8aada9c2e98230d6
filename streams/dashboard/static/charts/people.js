/** A person, and a group's shares. Colour never stands alone: a name or initials go with it. */

/** @import { Person } from "../model/person.js" */
import { h } from "../lib/dom.js";
import { initials } from "../lib/words.js";

/** @param {Person} person */
export function avatar(person) {
  return h("span.avatar", { style: person.tint, "aria-hidden": "true" }, initials(person.name));
}

/** A name, isolated so that its script's direction cannot reorder the text around it.
 * @param {Person} person
 */
export function nameOf(person) {
  return h("bdi.name", { title: person.name }, person.name);
}

/** @param {Person} person */
export function badge(person) {
  return h("span.badge", {}, avatar(person), nameOf(person));
}

/**
 * One bar divided among people.
 * @param {Person[]} people
 * @param {(person: Person) => number} amount
 * @param {(amount: number) => string} say
 */
export function shareBar(people, amount, say) {
  const sharing = people.filter((person) => amount(person) > 0);
  const label = (/** @type {Person} */ person) => `${person.name} ${say(amount(person))}`;
  const parts = sharing.map((person) =>
    h(
      "span.part",
      {
        "data-key": person.number,
        title: label(person),
        style: { ...person.tint, "flex-grow": 100 * amount(person) },
      },
      h(
        "span.label",
        {},
        h("bdi.full", {}, person.name),
        h("span.short", {}, initials(person.name)),
        h("b", {}, say(amount(person))),
      ),
    ),
  );
  const description = sharing.map(label).join(", ") || "Nothing yet";
  return h("div.share-bar", { role: "img", "aria-label": description }, parts);
}
