/** A label that follows the pointer along a lane and reads out the value under it. */

import { h } from "../lib/dom.js";

/**
 * @param {HTMLElement} root
 * @param {(person: string, x: number) => string} read Is given `x` from 0 to 1.
 * @returns {() => void} Reads again, for when the lanes have changed under a resting pointer.
 */
export function showReadouts(root, read) {
  const label = h("div.readout", { hidden: true, "aria-hidden": "true" });
  document.body.append(label);
  /** @type {PointerEvent | null} */
  let pointer = null;
  const update = () => {
    const under = pointer && document.elementFromPoint(pointer.clientX, pointer.clientY);
    const lane = under?.closest(".lane");
    label.hidden = !lane;
    if (!pointer || !lane) return;
    const { left, top, width } = lane.getBoundingClientRect();
    const person = lane.closest("li")?.dataset.key ?? "";
    label.textContent = read(person, (pointer.clientX - left) / width);
    label.hidden = !label.textContent;
    Object.assign(label.style, { left: `${pointer.clientX}px`, top: `${top}px` });
  };
  for (const type of /** @type {const} */ (["pointermove", "pointerleave"])) {
    root.addEventListener(type, (moved) => {
      pointer = type === "pointermove" && moved.pointerType === "mouse" ? moved : null;
      update();
    });
  }
  addEventListener("scroll", update);
  return update;
}
