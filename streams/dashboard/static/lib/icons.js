/** Line icons on a 20 by 20 grid. */

import { svg } from "./dom.js";

const OUTLINES = {
  play: "M6.5 4.5v11l9-5.5z",
  pause: "M7 4.5v11M13 4.5v11",
  chevron: "M6 8l4 4 4-4",
  check: "M4.5 10.5l3.5 3.5 7.5-8",
  link: "M8 12l4-4M9 5.5l1-1a3.9 3.9 0 0 1 5.5 5.5l-1 1M11 14.5l-1 1A3.9 3.9 0 0 1 4.5 10l1-1",
  pencil: "M4 16l.8-3.4 8.4-8.4 2.6 2.6-8.4 8.4z",
  fading: "M3 6l5 5 3-3 6 6M17 10v4h-4",
  rising: "M3 14l5-5 3 3 6-6M17 10V6h-4",
  muted: "M3 8v4h3l4 3.5v-11L6 8zM13.5 8l4 4M17.5 8l-4 4",
  exchange: "M4 7h12l-3-3M16 13H4l3 3",
  turn: "M4 16v-4a4 4 0 0 1 4-4h8M12.5 4.5L16 8l-3.5 3.5",
  close: "M5.5 5.5l9 9M14.5 5.5l-9 9",
  bin: "M4 6h12M8 6V4h4v2M5.5 6l.7 10h7.6l.7-10",
  clock: "M10 3.5a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM10 6.5V10l2.5 1.5",
  microphone: "M7.5 5a2.5 2.5 0 0 1 5 0v4.5a2.5 2.5 0 0 1-5 0zM5 9.5a5 5 0 0 0 10 0M10 14.5v3",
  tab: "M3 4.5h14v11H3zM3 8h14M8.5 4.5V8",
  phone: "M6 2.5h8v15H6zM9 15h2",
  loop: "M16 10a6 6 0 1 1-2-4.5M14.5 2.5V6H11",
};

/** @typedef {keyof typeof OUTLINES} Icon */

/** @param {Icon} name */
export function icon(name) {
  const outline = svg("path", { d: OUTLINES[name] });
  return svg("svg.icon", { viewBox: "0 0 20 20", "aria-hidden": "true" }, outline);
}
