/** What the charts share: a canvas that stretches to its box, and paths to draw on it. */

/** @import { Child } from "../lib/dom.js" */
import { svg } from "../lib/dom.js";

/** From the left and from the bottom, both 0 to 1. @typedef {[number, number]} Point */

const SIZE = 1000;

/**
 * Strokes keep their width however it is stretched, so nothing is measured or redrawn on resize.
 * @param {string} label What it shows, for a screen reader.
 * @param {...(Child | Child[])} marks
 */
export function plot(label, ...marks) {
  const box = { viewBox: `0 0 ${SIZE} ${SIZE}`, preserveAspectRatio: "none" };
  return svg("svg.plot", { ...box, role: "img", "aria-label": label }, ...marks);
}

/** @param {Point} point */
function at([x, y]) {
  return `${(SIZE * x).toFixed(1)} ${(SIZE * (1 - y)).toFixed(1)}`;
}

/** A smooth curve through every point, which never overshoots one. @param {Point[]} points */
export function eased(points) {
  const slopes = points.slice(1).map(([x, y], i) => (y - points[i][1]) / (x - points[i][0]));
  // Level at a peak or a dip, and elsewhere the harmonic mean of the slopes on either side.
  const tangents = points.map((_, i) => {
    const [before = 0, after = 0] = [slopes[i - 1], slopes[i]];
    return before * after > 0 ? (2 * before * after) / (before + after) : 0;
  });
  const curves = points.slice(1).map(([x, y], i) => {
    const [lastX, lastY] = points[i];
    const step = (x - lastX) / 3;
    const leaving = at([lastX + step, lastY + step * tangents[i]]);
    return `C${leaving} ${at([x - step, y - step * tangents[i + 1]])} ${at([x, y])}`;
  });
  return `M${at(points[0])}${curves.join("")}`;
}

/** The area between two curves. @param {Point[]} upper @param {Point[]} lower */
export function band(upper, lower) {
  return `${eased(upper)}L${eased(lower.toReversed()).slice(1)}Z`;
}

/** @param {Point} corner @param {Point} opposite */
export function box([left, bottom], [right, top]) {
  return `M${at([left, bottom])}L${at([left, top])}L${at([right, top])}L${at([right, bottom])}Z`;
}

/** @param {string} kind Its class. @param {string} outline */
export function mark(kind, outline) {
  return svg(`path.${kind}`, { d: outline });
}
