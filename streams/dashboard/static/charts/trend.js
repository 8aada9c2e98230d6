/** A quantity over the course of a meeting. */

/** @import { Child } from "../lib/dom.js" */
/** @import { Scene } from "../model/scene.js" */
/** @import { Point } from "./plot.js" */
import { h } from "../lib/dom.js";
import { band, eased, mark, plot } from "./plot.js";

const FLOW_POINTS = 80;
const FLOW_REACH = 3; // lines on either side that a point averages, in a meeting of usual length

/**
 * @param {object} chart
 * @param {string} chart.label
 * @param {number[]} chart.values Two or more, evenly spaced.
 * @param {[number, number]} chart.limits
 * @param {[string, string]} chart.levels What the two limits are called.
 * @param {string[]} chart.moments Labels, evenly spaced along the bottom.
 * @param {Child} [overlay]
 */
function trend({ label, values, limits: [low, high], levels, moments }, overlay) {
  /** @type {Point[]} */
  const points = values.map((value, i) => [i / (values.length - 1), (value - low) / (high - low)]);
  /** @type {Point[]} */
  const floor = [
    [0, 0],
    [1, 0],
  ];
  const chart = plot(label, mark("area", band(points, floor)), mark("line", eased(points)));
  return h(
    "div.trend",
    {},
    h("div.levels", {}, h("span", {}, levels[1]), h("span", {}, levels[0])),
    h("div.canvas", {}, chart, overlay),
    axis(moments),
  );
}

/** @param {string[]} moments */
function axis(moments) {
  return h(
    "div.axis",
    {},
    moments.map((moment) => h("span", {}, moment)),
  );
}

/**
 * Forward flow, smoothed, for a meeting of two lines or more. The number of points is capped and
 * each is a difference of running sums, so a long meeting costs no more to draw.
 * @param {Scene} scene
 * @param {Child} [overlay]
 */
export function flowTrend(scene, overlay) {
  const length = scene.state.utterances;
  const count = Math.min(length, FLOW_POINTS);
  const reach = Math.ceil(Math.max(Math.min(FLOW_REACH, length / 30), length / count / 2));
  const lineAt = (/** @type {number} */ part) => Math.round(part * (length - 1));
  const values = Array.from({ length: count }, (_, index) => {
    const line = lineAt(index / (count - 1));
    const around = (/** @type {number} */ lines) =>
      scene.history.flow(Math.max(0, line - lines), Math.min(length, line + lines + 1));
    return (around(reach) + around(2 * reach) + around(3 * reach)) / 3; // nearer lines count more
  });
  const low = Math.min(0.5, Math.floor(10 * Math.min(...values)) / 10);
  const high = Math.max(0.8, Math.ceil(10 * Math.max(...values)) / 10);
  const moments = [0, 0.25, 0.5, 0.75, 1].map((part) => scene.momentOf(lineAt(part)));
  return trend(
    {
      label: `Forward flow over time, lately ${values[count - 1].toFixed(2)}`,
      values,
      limits: [low, high],
      levels: [`${low.toFixed(1)} familiar`, `${high.toFixed(1)} new`],
      moments,
    },
    overlay,
  );
}
