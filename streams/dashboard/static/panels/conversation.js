/** Forward flow over time, tied to the transcript: picking a point on one shows it in the other. */

/** @import { Scene } from "../model/scene.js" */
import { nameOf } from "../charts/people.js";
import { flowTrend } from "../charts/trend.js";
import { byId, h, holdFocus, morph, onAction } from "../lib/dom.js";
import { icon } from "../lib/icons.js";

const PAGE = 60; // lines in the document at once, however long the meeting

export class Conversation {
  /** The line that the reader has gone to, or null to keep up. @type {number | null} */
  #chosen = null;
  /** Whether they picked that line, and did not just scroll to it. */
  #isPicked = false;
  /** @type {Scene | null} */
  #scene = null;
  /** What the rows in the document were drawn from. @type {unknown[]} */
  #drawnFrom = [];
  #from = 0;
  #to = 0;
  #list = byId("lines");
  #scroller = byId("transcript");

  constructor() {
    byId("flow").addEventListener("input", ({ target }) => {
      this.goTo(/** @type {HTMLInputElement} */ (target).valueAsNumber);
    });
    onAction(byId("conversation"), {
      earlier: () => this.goTo(this.#from),
      later: () => this.goTo(this.#to - 1),
      latest: () => this.goTo(null),
    });
    // The list is laid out from its end, where scrollTop is 0, so keeping up takes no scrolling.
    this.#scroller.addEventListener("scroll", () => this.#onScroll());
    this.#scroller.addEventListener("keydown", (press) => this.#onKey(press));
  }

  /** @param {Scene} scene */
  draw(scene) {
    this.#scene = scene;
    const { length } = scene.history.lines;
    if (this.#chosen !== null && this.#chosen >= length) this.#chosen = null; // it was retracted
    if (this.#chosen === null) {
      this.#to = scene.state.utterances;
      this.#from = Math.max(0, this.#to - PAGE);
    }
    this.#to = Math.min(this.#to, length);
    this.#drawLines(scene);
    byId("earlier").hidden = this.#from === 0;
    byId("later").hidden = this.#chosen === null || this.#to === length;
    byId("latest").hidden = this.#chosen === null;
    this.#drawFlow(scene);
  }

  /** Show a line among its neighbours, or with null keep up again. @param {number | null} line */
  goTo(line) {
    if (!this.#scene || (line === null && this.#chosen === null)) return;
    const restoreFocus = holdFocus();
    [this.#chosen, this.#isPicked] = [line, line !== null];
    this.#from = Math.max(0, (line ?? 0) - PAGE / 2);
    this.#to = this.#from + PAGE;
    this.draw(this.#scene);
    const row = line === null ? undefined : this.#list.children[line - this.#from];
    if (row) this.#scroller.scrollTop += middle(row) - middle(this.#scroller);
    else this.#scroller.scrollTop = 0;
    restoreFocus();
  }

  /** Someone reading back holds the text still, and the chart's cursor follows them. */
  #onScroll() {
    if (!this.#scene) return;
    const centre = middle(this.#scroller);
    const rows = [...this.#list.children];
    const picked = rows.find((row) => row.hasAttribute("aria-current"));
    if (picked && Math.abs(middle(picked) - centre) < this.#scroller.clientHeight / 2) return;
    const atEnd = this.#scroller.scrollTop > -4 && this.#to === this.#scene.state.utterances;
    const central = rows.findLastIndex((row) => middle(row) <= centre);
    [this.#chosen, this.#isPicked] = [atEnd ? null : this.#from + Math.max(0, central), false];
    this.draw(this.#scene);
  }

  /** The transcript is one stop for Tab, and arrow keys go from line to line. @param {KeyboardEvent} press */
  #onKey(press) {
    const step = { ArrowUp: -1, ArrowDown: 1 }[press.key];
    if (!step) return;
    const buttons = [...this.#list.querySelectorAll("button")];
    const at = buttons.indexOf(/** @type {HTMLButtonElement} */ (press.target));
    const first = this.#chosen === null ? buttons.length - 1 : this.#chosen - this.#from;
    buttons[at < 0 ? first : at + step]?.focus();
    press.preventDefault();
  }

  /** Rows change only with a correction, so those that stay are kept. @param {Scene} scene */
  #drawLines(scene) {
    const [history, from, to] = this.#drawnFrom;
    const list = this.#list;
    const indices = (/** @type {number} */ first) =>
      Array.from({ length: this.#to - first }, (_, offset) => first + offset);
    if (history === scene.history && this.#from >= Number(from) && this.#to >= Number(to)) {
      for (let line = Number(from); line < this.#from; line++) list.firstChild?.remove();
      list.append(...indices(this.#from + list.childElementCount).map((line) => row(scene, line)));
    } else {
      morph(list, ...indices(this.#from).map((line) => row(scene, line)));
    }
    this.#drawnFrom = [scene.history, this.#from, this.#to];
    for (const [offset, item] of [...list.children].entries()) {
      const line = this.#from + offset;
      item.toggleAttribute("data-ahead", line >= scene.state.utterances);
      item.ariaCurrent = this.#isPicked && line === this.#chosen ? "true" : null;
    }
  }

  /** @param {Scene} scene */
  #drawFlow(scene) {
    const last = scene.state.utterances - 1;
    if (last < 1) {
      morph(byId("flow"), h("p.empty", {}, "Forward flow starts with the second line."));
      return;
    }
    const at = Math.min(this.#chosen ?? last, last);
    const { speaker, text } = scene.history.lines[at];
    const picker = h(
      "span.picker",
      { style: { "--at": at / last }, "data-chosen": this.#chosen !== null },
      h("input", {
        type: "range",
        max: last,
        "aria-label": "Place in the transcript",
        "aria-valuetext": `${speaker ?? "Unknown speaker"}: ${text.slice(0, 200)}`,
      }),
    );
    morph(byId("flow"), flowTrend(scene, picker));
    /** @type {HTMLInputElement} */ (byId("flow").querySelector("input")).valueAsNumber = at;
  }
}

/** @param {Element} element */
function middle(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return (top + bottom) / 2;
}

/** @param {Scene} scene @param {number} index */
function row(scene, index) {
  const { lines } = scene.history;
  const { id, speaker, text, start, end, forward_flow: flow } = lines[index];
  const person = scene.cast.get(speaker ?? "");
  const measure = `Forward flow ${flow.toFixed(2)}`;
  const correct = { "data-action": "correct", "data-value": id, tabindex: -1 };
  return h(
    "li",
    {
      "data-key": id,
      style: person?.tint ?? { "--tint": "var(--edge)" },
      "data-continues": lines[index - 1]?.speaker === speaker,
    },
    h("span.time", {}, (start ?? end) !== null && scene.momentOf(index)),
    h("span.speaker", {}, speaker === null ? "Unknown" : nameOf({ name: speaker })),
    h("span.text", { dir: "auto" }, text),
    h("span.meter", { role: "img", title: measure, style: { "--part": Math.min(1, flow) } }),
    h(
      "button.plain",
      { ...correct, "aria-label": `Correct: ${text.slice(0, 80)}` },
      icon("pencil"),
    ),
  );
}
