/** The turn-taking graph: people on a ring, with an arrow from each to whoever spoke next. */

/** @import { Person } from "../model/scene.js" */
import { svg } from "../lib/dom.js";
import { counted, initials, mention, shortNames } from "../lib/words.js";

/** @typedef {{ from: Person, to: Person, times: number }} Turn */
/** @typedef {{ x: number, y: number, radius: number }} Seat */

const [WIDTH, HEIGHT] = [360, 280];
const CROWD = 8; // with more seats than this, names go beside them
const MOST_ARROWS = 24;
export const MOST_SEATS = 12;

/** @param {Turn} turn */
export function sayTurn({ from, to, times }) {
  return `${mention(to.name)} followed ${mention(from.name)} ${["once", "twice"][times - 1] ?? `${times} times`}`;
}

/**
 * @param {Person[]} people Of a large group, those with the most acts are drawn.
 * @param {(person: Person) => number} acts
 * @param {Turn[]} turns The most frequent first.
 */
export function turnGraph(people, acts, turns) {
  const seats = seat(people, acts);
  const arrows = turns.slice(0, MOST_ARROWS).flatMap((turn) => {
    const [from, to] = [seats.get(turn.from), seats.get(turn.to)];
    return from && to ? [arrow(turn, from, to, turn.times / Math.max(3, turns[0].times))] : [];
  });
  const label = turns.slice(0, 5).map(sayTurn).join(". ") || "Nobody has followed anyone yet";
  const crop = seats.size > 2 ? 0 : 80; // one or two people need no ring
  const names = shortNames(
    [...seats.keys()].map((person) => person.name),
    seats.size > CROWD ? 9 : 14,
  );
  return svg(
    "svg.turn-graph",
    { viewBox: `0 ${crop} ${WIDTH} ${HEIGHT - 2 * crop}`, role: "img", "aria-label": label },
    svg("g", {}, arrows.toReversed()),
    [...seats].map(([person, place], at) =>
      node(person, names[at], place, acts(person), seats.size),
    ),
  );
}

/** @param {Person[]} people @param {(person: Person) => number} acts */
function seat(people, acts) {
  const busiest = people.toSorted((a, b) => acts(b) - acts(a)).slice(0, MOST_SEATS);
  const most = Math.max(1, ...busiest.map(acts));
  const [growth, across] = busiest.length > CROWD ? [4, 108] : [12, 128];
  const first = busiest.length === 2 ? Math.PI : -Math.PI / 2;
  const ring = busiest.length > 1 ? 1 : 0;
  /** @type {Map<Person, Seat>} */
  const seats = new Map();
  for (const [index, person] of people.filter((one) => busiest.includes(one)).entries()) {
    const angle = first + (2 * Math.PI * index) / busiest.length;
    seats.set(person, {
      x: WIDTH / 2 + ring * across * Math.cos(angle),
      y: HEIGHT / 2 + ring * 98 * Math.sin(angle),
      radius: 12 + growth * Math.sqrt(acts(person) / most),
    });
  }
  return seats;
}

/**
 * @param {Person} person
 * @param {string} name
 * @param {Seat} seat
 * @param {number} acts
 * @param {number} seats
 */
function node(person, name, { x, y, radius }, acts, seats) {
  const side = seats > CROWD && Math.abs(x - WIDTH / 2) > 80 ? Math.sign(x - WIDTH / 2) : 0;
  const caption = side
    ? { x: x + side * (radius + 5), y: y + 4, "text-anchor": side > 0 ? "start" : "end" }
    : { x, y: y < HEIGHT / 2 - 1 ? y - radius - 6 : y + radius + 14 };
  return svg(
    "g.node",
    { style: person.tint, "data-key": person.id, "data-silent": !acts },
    svg("title", {}, `${person.name}: ${counted(acts, "remark")}`),
    svg("circle", { cx: x, cy: y, r: radius }),
    svg("text.initials", { x, y: y + 4 }, initials(person.name)),
    svg("text.caption", caption, name),
  );
}

/**
 * Arrows bow to their own side, so that the two between a pair do not overlap.
 * @param {Turn} turn
 * @param {Seat} from
 * @param {Seat} to
 * @param {number} strength From 0 to 1.
 */
function arrow(turn, from, to, strength) {
  const width = 1 + 3 * strength;
  const head = 4.5 + 1.4 * width;
  const bend = {
    x: (from.x + to.x) / 2 + 0.14 * (to.y - from.y),
    y: (from.y + to.y) / 2 - 0.14 * (to.x - from.x),
  };
  /** A point beyond a seat's rim, towards the bend and then `aside`. */
  const near = (/** @type {Seat} */ end, /** @type {number} */ gap, aside = 0) => {
    const length = Math.hypot(bend.x - end.x, bend.y - end.y);
    const [dx, dy] = [(bend.x - end.x) / length, (bend.y - end.y) / length];
    const reach = end.radius + gap;
    return `${end.x + dx * reach - dy * aside} ${end.y + dy * reach + dx * aside}`;
  };
  const tip = `M${near(to, 4)}L${near(to, 4 + head, head / 2)}L${near(to, 4 + head, -head / 2)}Z`;
  return svg(
    "g.arrow",
    { style: { ...turn.from.tint, opacity: 0.2 + 0.75 * strength } },
    svg("title", {}, sayTurn(turn)),
    svg("path.shaft", {
      d: `M${near(from, 4)}Q${bend.x} ${bend.y} ${near(to, 3 + head)}`,
      "stroke-width": width,
    }),
    svg("path.head", { d: tip }),
  );
}
