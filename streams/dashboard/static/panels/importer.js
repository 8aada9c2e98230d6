/** Turning a dropped or chosen transcript into stored meetings. */

/** @import { Child } from "../lib/dom.js" */
/** @import { Server } from "../lib/server.js" */
import { byId, h, morph } from "../lib/dom.js";
import { reasonFor } from "../lib/server.js";
import { counted } from "../lib/words.js";
import { reportLink } from "./report.js";

const FRAME_BYTES = 512 * 1024;
const MOST_MB = 100;

/** @param {Server} server @param {() => void} onImported */
export function acceptFiles(server, onImported) {
  const picker = /** @type {HTMLInputElement} */ (byId("file"));
  let queue = Promise.resolve();
  const take = (/** @type {FileList | null | undefined} */ files) => {
    for (const file of files ?? []) {
      const item = h("li");
      const show = (/** @type {Child[]} */ ...parts) => morph(item, h("b", {}, file.name), parts);
      show(h("progress", { "aria-label": "Waiting" }));
      byId("imports").prepend(item);
      queue = queue.then(() => upload(server, file, show)).then(onImported);
    }
  };
  picker.addEventListener("change", () => {
    take(picker.files);
    picker.value = "";
  });
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    document.addEventListener(type, (drag) => {
      drag.preventDefault();
      byId("drop").toggleAttribute("data-over", type === "dragover");
      if (type === "drop") take(drag.dataTransfer?.files);
    });
  }
}

/** @param {Server} server @param {File} file @param {(...parts: Child[]) => void} show */
async function upload(server, file, show) {
  const fail = (/** @type {string} */ why) => show(h("p.problem", {}, `Not read: ${why}`));
  if (file.size > MOST_MB * 1e6) return fail(`it is over ${MOST_MB} MB. Is it a transcript?`);
  const bytes = await file.arrayBuffer().catch(() => fail("it is a folder, or cannot be opened."));
  if (!bytes) return;
  const frames = [];
  for (let start = 0; start < bytes.byteLength; start += FRAME_BYTES) {
    frames.push(bytes.slice(start, start + FRAME_BYTES));
  }
  frames.push(new ArrayBuffer(0));
  const path = `/v1/imports?name=${encodeURIComponent(file.name)}`;
  try {
    const imported = await server.exchange(path, frames, "imported", ({ done, total }) => {
      show(h("progress", { value: done, max: total, "aria-label": "Analysing" }));
    });
    show(...outcome(imported));
  } catch (error) {
    fail(reasonFor(error));
  }
}

/** @param {{ meetings: string[], notes: string[] }} imported */
function outcome({ meetings, notes }) {
  const [id] = meetings;
  const next =
    meetings.length === 1
      ? h(
          "div.actions",
          {},
          h("a.button.primary", { href: `/meetings/${id}?replay` }, "Replay"),
          h("a.button", { href: `/meetings/${id}` }, "Analysis"),
          h("a.button", reportLink(id), "Report"),
        )
      : h("p", {}, `${counted(meetings.length, "meeting")} added to the list.`);
  return [next, ...notes.map((note) => h("p.caption", {}, note))];
}
