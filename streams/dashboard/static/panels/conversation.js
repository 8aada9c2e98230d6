/** Forward flow over time, tied to the transcript: picking a point on one shows it in the other. */

/** @import { Line, Meeting } from "../model/meeting.js" */
import { nameOf } from "../charts/people.js";
import { flowTrend } from "../charts/trend.js";
import { byId, h, morph, onAction } from "../lib/dom.js";
import { clock } from "../lib/words.js";

const PAGE = 60; // lines in the document at once, however long the meeting

export class Conversation {
  /** The line that the reader has gone to, or null to keep up. @type {number | null} */
  #chosen = null;
  /** @type {Meeting | null} */
  #meeting = null;
  #renames = 0;
  #from = 0;
  #to = 0;
  #list = byId("lines");
  #scroller = byId("transcript");

  constructor() {
    byId("flow").addEventListener("input", ({ target }) => {
      this.#goTo(/** @type {HTMLInputElement} */ (target).valueAsNumber);
    });
    onAction(byId("conversation"), {
      earlier: () => this.#goTo(this.#from),
      later: () => this.#goTo(this.#to - 1),
      latest: () => this.#goTo(null),
    });
    // The list is laid out from its end, where scrollTop is 0, so keeping up takes no scrolling.
    this.#scroller.addEventListener("scroll", () => this.#onScroll());
  }

  /** @param {Meeting} meeting */
  draw(meeting) {
    const { length } = meeting.lines;
    if (meeting !== this.#meeting || meeting.renames !== this.#renames) {
      if (meeting !== this.#meeting) this.#chosen = null;
      [this.#meeting, this.#renames] = [meeting, meeting.renames];
      this.#list.replaceChildren();
    }
    if (this.#chosen === null) this.#showLines(meeting, Math.max(0, length - PAGE), length);
    else this.#showLines(meeting, this.#from, this.#to);
    byId("earlier").hidden = this.#from === 0;
    byId("later").hidden = this.#to === length;
    byId("latest").hidden = this.#chosen === null;
    this.#drawFlow(meeting);
  }

  /** @param {number | null} line */
  #goTo(line) {
    const meeting = this.#meeting;
    if (!meeting) return;
    this.#chosen = line;
    if (line !== null) {
      const from = Math.max(0, line - PAGE / 2);
      this.#showLines(meeting, from, Math.min(meeting.lines.length, from + PAGE));
    }
    this.draw(meeting);
    this.#list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const row = line === null ? undefined : this.#list.children[line - this.#from];
    row?.setAttribute("aria-current", "true");
    this.#scroller.scrollTop += row
      ? middle(row) - middle(this.#scroller)
      : Number.MAX_SAFE_INTEGER;
  }

  /** Someone reading back holds the text still, and the chart's cursor follows them. */
  #onScroll() {
    if (!this.#meeting) return;
    const centre = middle(this.#scroller);
    const rows = [...this.#list.children];
    const picked = rows.find((row) => row.hasAttribute("aria-current"));
    if (picked && Math.abs(middle(picked) - centre) < this.#scroller.clientHeight / 2) return;
    picked?.removeAttribute("aria-current");
    const atEnd = this.#scroller.scrollTop > -4 && this.#to === this.#meeting.lines.length;
    const central = rows.findLastIndex((row) => middle(row) <= centre);
    this.#chosen = atEnd ? null : this.#from + Math.max(0, central);
    this.draw(this.#meeting);
  }

  /** Keeps the rows that stay. @param {Meeting} meeting @param {number} from @param {number} to */
  #showLines({ lines }, from, to) {
    const list = this.#list;
    if (from < this.#from || to < this.#to) list.replaceChildren();
    for (let line = this.#from; line < from && list.firstChild; line++) list.firstChild.remove();
    for (let line = from + list.childElementCount; line < to; line++) {
      list.append(row(lines[line], lines[line - 1]));
    }
    [this.#from, this.#to] = [from, to];
  }

  /** @param {Meeting} meeting */
  #drawFlow(meeting) {
    const last = meeting.lines.length - 1;
    if (last < 1) {
      morph(byId("flow"), h("p.empty", {}, "Forward flow starts with the second utterance."));
      return;
    }
    const at = this.#chosen ?? last;
    const { person, text } = meeting.lines[at];
    const picker = h(
      "span.picker",
      { style: { "--at": at / last }, "data-chosen": this.#chosen !== null },
      h("input", {
        type: "range",
        max: last,
        "aria-label": "Place in the transcript",
        "aria-valuetext": `${person?.name ?? "Unknown speaker"}: ${text.slice(0, 200)}`,
      }),
    );
    morph(byId("flow"), flowTrend(meeting, picker));
    /** @type {HTMLInputElement} */ (byId("flow").querySelector("input")).valueAsNumber = at;
  }
}

/** @param {Element} element */
function middle(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return (top + bottom) / 2;
}

/** @param {Line} line @param {Line | undefined} before */
function row({ person, text, time, flow }, before) {
  const measure = `Forward flow ${flow.toFixed(2)}`;
  return h(
    "li",
    {
      style: person?.tint ?? { "--tint": "var(--edge)" },
      "data-continues": before?.person === person,
    },
    h("span.time", {}, time !== null && clock(time)),
    h("span.speaker", {}, person ? nameOf(person) : "Unknown"),
    h("span.text", { dir: "auto" }, text),
    h("span.meter", { role: "img", title: measure, style: { "--part": Math.min(1, flow) } }),
  );
}
