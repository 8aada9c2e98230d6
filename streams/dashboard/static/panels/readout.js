/** A label that follows the pointer along a lane and reads out the value under it. */

import { h } from "../lib/dom.js";

/**
 * @param {HTMLElement} root
 * @param {(person: string, x: number) => string} read Is given `x` from 0 to 1.
 */
export function showReadouts(root, read) {
  const label = h("div.readout", { hidden: true, "aria-hidden": "true" });
  document.body.append(label);
  root.addEventListener("pointermove", ({ target, clientX, pointerType }) => {
    const lane = pointerType === "mouse" && target instanceof Element && target.closest(".lane");
    label.hidden = !lane;
    if (!lane) return;
    const { left, top, width } = lane.getBoundingClientRect();
    const person = lane.closest("li")?.dataset.key ?? "";
    label.textContent = read(person, (clientX - left) / width);
    label.hidden = !label.textContent;
    Object.assign(label.style, { left: `${clientX}px`, top: `${top}px` });
  });
  root.addEventListener("pointerleave", () => {
    label.hidden = true;
  });
}
