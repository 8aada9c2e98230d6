/** What a host can do about a person: rename them, or give them their private link. */

/** @import { Child } from "../lib/dom.js" */
/** @import { Server } from "../lib/server.js" */
/** @import { Person } from "../model/person.js" */
import { h } from "../lib/dom.js";
import { reasonFor } from "../lib/server.js";
import { toast } from "./status.js";

const NAME_CHARS = 200;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** @param {Server} server @param {string} meeting @param {Person} person @param {Person[]} people */
export function rename(server, meeting, person, people) {
  const field = textField({ value: person.name, maxlength: NAME_CHARS, required: true });
  const note = h("p.caption", { role: "status" });
  const save = h("button.primary", {}, "Rename");
  const wanted = () => field.value.trim().normalize("NFC");
  field.addEventListener("input", () => {
    const merges = people.some((other) => other !== person && other.name === wanted());
    note.textContent = merges ? "Someone has this name. The two will become one, for good." : "";
    save.textContent = merges ? "Merge" : "Rename";
  });
  const body = [h("label", {}, "New name", field), note];
  const dialog = open(`Rename ${person.name}`, body, save, async () => {
    const message = JSON.stringify({ type: "rename", speaker: person.name, to: wanted() });
    try {
      await server.exchange(`/v1/meetings/${meeting}/ingest`, [message], "ack");
      dialog.close();
    } catch (error) {
      note.textContent = `Not renamed: ${reasonFor(error)}.`;
    }
  });
  field.select();
}

/** @param {Server} server @param {string} meeting @param {Person} person */
export async function privateLink(server, meeting, person) {
  const grant = await server
    .json(`/v1/meetings/${meeting}/token?speaker=${encodeURIComponent(person.name)}`)
    .catch((error) => toast(`No link was made: ${reasonFor(error)}.`));
  if (!grant) return;
  const link = `${location.origin}/meetings/${meeting}/me#token=${grant.token}`;
  const field = textField({ value: link, readonly: true });
  const copy = h("button.primary", {}, "Copy");
  const body = [
    h("p", {}, "It shows their own share, outlook and nudges, and nobody else’s."),
    h("label", {}, "Send it to them alone", field),
    LOOPBACK.test(location.hostname) &&
      h(
        "p.caption",
        {},
        "This address opens only on this computer. For phones, serve with --host.",
      ),
  ];
  open(`Private link for ${person.name}`, body, copy, async () => {
    field.select();
    // The clipboard's interface is missing on plain HTTP.
    if (isSecureContext) await navigator.clipboard.writeText(link);
    else document.execCommand("copy");
    copy.textContent = "Copied";
  });
  field.select();
}

/** @param {Record<string, string | number | boolean>} attributes */
function textField(attributes) {
  return /** @type {HTMLInputElement} */ (h("input", { autocomplete: "off", ...attributes }));
}

/** @param {string} title @param {Child[]} body @param {HTMLElement} confirm @param {() => void} act */
function open(title, body, confirm, act) {
  const close = h("button", { type: "button" }, "Close");
  const heading = h("h2", { id: "dialog-title" }, title);
  const form = h("form", {}, heading, body, h("div.actions", {}, close, confirm));
  const dialog = /** @type {HTMLDialogElement} */ (
    h("dialog", { "aria-labelledby": "dialog-title" }, form)
  );
  form.addEventListener("submit", (submit) => {
    submit.preventDefault();
    act();
  });
  close.addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
