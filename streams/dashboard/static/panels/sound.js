/** How this page's own microphone is doing: its level, and plain words when something is wrong. */

/** @import { Capture } from "../audio/capture.js" */
/** @import { Channel } from "../audio/channel.js" */
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { duration } from "../lib/words.js";

const NAMES = { microphone: "Microphone", tab: "The call" };
const SILENT = {
  microphone:
    "The microphone is silent. Check that it is not muted, and that the browser uses the right one.",
  tab: "No sound has come from the call’s tab yet.",
};

/** @param {Capture} capture */
export function meters({ channels }) {
  return channels.map(({ source, level }) => {
    const bar = h("span.level", {
      role: "meter",
      "aria-label": `${NAMES[source]}: level`,
      "aria-valuenow": Math.round(100 * level),
      style: { "--part": level.toFixed(2) },
    });
    const label = channels.length > 1 && h("small", {}, NAMES[source]);
    return h("span.channel", { "data-key": source }, icon(source), label, bar);
  });
}

/** @param {Capture} capture */
export function troubles(capture) {
  const messages = [
    capture.problem,
    capture.isHeldBack && "Tap anywhere on this page to let the browser start listening.",
    ...(capture.state === "on" ? capture.channels.map(troubleOf) : []),
  ];
  return [...new Set(messages)].map((message) => message && h("p.problem", {}, message));
}

/** @param {Channel} channel */
function troubleOf({ source, isSilent, uplink }) {
  if (!uplink.isConnected && uplink.waiting >= 3) {
    const kept = duration(Math.ceil(uplink.waiting / 5) * 5);
    return `The server cannot be reached. The last ${kept} are kept here, and will be sent when it is back.`;
  }
  return uplink.problem || (isSilent && SILENT[source]);
}
