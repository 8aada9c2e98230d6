/** What was discussed, in order: each chapter's beginning, its title and how it was shared. */

/** @import { Scene } from "../model/scene.js" */
/** @import { Chapter } from "../model/types.js" */
import { h } from "../lib/dom.js";
import { mention, percent } from "../lib/words.js";
import { entry } from "../model/types.js";

/** @param {Chapter} chapter */
export function titleOf({ title, number }) {
  return title || `Chapter ${number}`;
}

/** @param {Scene} scene */
export function chapters(scene) {
  const items = scene.state.chapters.map((chapter) => {
    const { first_line, lead, shares } = chapter;
    const parts = scene.people.flatMap(({ name, tint }) => {
      const share = entry(shares, name);
      const style = { ...tint, "flex-grow": Math.round(1000 * (share ?? 0)) };
      return share ? [h("span", { style, title: `${name} ${percent(share)}` })] : [];
    });
    const led = lead && `Led by ${mention(lead)}, with ${percent(shares[lead])} of the words`;
    const button = h(
      "button",
      { "data-action": "chapter", "data-value": first_line },
      h("small", {}, scene.momentOf(first_line)),
      h("span.lines", {}, h("b", { dir: "auto" }, titleOf(chapter)), h("small", {}, led)),
      h("span.parts", { "aria-hidden": "true" }, parts),
    );
    return h("li", { "data-key": chapter.number }, button);
  });
  if (!items.length) return h("p.empty", {}, "Chapters appear as the discussion takes shape.");
  return h("ol.chapters", {}, items);
}
