/** A dialog with one thing to confirm. It shows that the server is at work, and why it said no. */

/** @import { Child } from "./dom.js" */
import { h, holdFocus } from "./dom.js";
import { reasonFor } from "./server.js";

export const STAY_OPEN = Symbol();

/**
 * @param {object} dialog
 * @param {string} dialog.title
 * @param {Child[]} dialog.body
 * @param {HTMLElement[]} dialog.buttons The first is the one that Enter presses.
 * @param {(pressed: HTMLElement | null) => unknown} dialog.act The dialog closes when this is
 *   done, unless it fails or gives `STAY_OPEN`.
 */
export function openDialog({ title, body, buttons, act }) {
  if (document.querySelector("dialog[open]")) return; // the second half of a double click
  const close = h("button", { type: "button" }, "Close");
  const outcome = h("p.outcome", { role: "status" });
  const heading = h("h2", { id: "dialog-title" }, title);
  const form = h("form", {}, heading, body, outcome, h("div.actions", {}, buttons, close));
  const dialog = /** @type {HTMLDialogElement} */ (
    h("dialog", { "aria-labelledby": "dialog-title" }, form)
  );
  form.addEventListener("submit", async (submit) => {
    submit.preventDefault();
    if (form.hasAttribute("data-busy")) return;
    form.toggleAttribute("data-busy", true);
    outcome.textContent = "Working…";
    try {
      if ((await act(submit.submitter)) !== STAY_OPEN) dialog.close();
      outcome.textContent = "";
    } catch (error) {
      outcome.textContent = reasonFor(error);
    }
    form.toggleAttribute("data-busy", false);
  });
  const restoreFocus = holdFocus();
  close.addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => {
    dialog.remove();
    restoreFocus();
  });
  document.body.append(dialog);
  dialog.showModal();
}

/** @param {string} label @param {HTMLElement} control @param {Child} [hint] */
export function field(label, control, hint) {
  return h("div.field", {}, h("label", {}, label, control), hint && h("small", {}, hint));
}

/** Values to suggest in a field. @param {HTMLInputElement} control @param {string[]} values */
export function suggest(control, values) {
  const id = `suggestions-${control.name}`;
  control.setAttribute("list", id);
  document.getElementById(id)?.remove();
  const options = values.map((value) => h("option", { value }));
  document.body.append(h("datalist", { id }, options));
}
