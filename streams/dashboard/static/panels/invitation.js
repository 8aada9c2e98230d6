/** The one QR code by which everyone joins with their own phone, and who has. */

/** @import { Scene } from "../model/scene.js" */
/** @import { AudioStatus, Link, ServerInfo } from "../model/types.js" */
import { avatar, nameOf } from "../charts/people.js";
import { h } from "../lib/dom.js";
import { qrCode, reachOf } from "./link.js";

/** @type {Record<string, string>} */
const MICROPHONES = { live: "Microphone on", paused: "Microphone off", lost: "Connection lost" };

/**
 * @param {Link | null} link Null while the invitation is closed.
 * @param {Scene} scene
 * @param {AudioStatus | null} audio
 * @param {ServerInfo} info
 */
export function invitation(link, { people }, audio, info) {
  const rows = people
    .filter((person) => person.present)
    .map((person) => {
      const stream = audio?.streams.findLast((one) => one.speaker === person.name);
      const remove = { "data-action": "remove", "data-value": person.id };
      return h(
        "li",
        { "data-key": person.id, "data-state": stream?.state },
        avatar(person),
        h("span.lines", {}, nameOf(person), h("small", {}, MICROPHONES[stream?.state ?? "paused"])),
        h("button.plain", { ...remove, "aria-label": `Remove ${person.name}` }, "Remove"),
      );
    });
  const text = link
    ? [
        h("h3", {}, "Scan to join"),
        h("p", {}, "Each person gives their name, and their phone becomes their microphone."),
        h("p.address", {}, link.url),
        reachOf(link, info),
      ]
    : [h("h3", {}, "The invitation is closed"), h("p", {}, "Those who have joined stay.")];
  const toggle = link ? "Close the invitation" : "Open a new invitation";
  return h(
    "div.invitation",
    { "data-key": "invitation" },
    link && qrCode(link),
    h("div.terms", { "data-key": "terms" }, text, h("button", { "data-action": "invite" }, toggle)),
    rows.length > 0 && h("ul.guests", { "aria-label": "Who has joined" }, rows),
  );
}
