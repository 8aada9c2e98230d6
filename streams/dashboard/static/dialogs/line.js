/** Correcting who said a line or what they said, or taking it out. */

/** @import { Server } from "../lib/server.js" */
/** @import { Scene } from "../model/scene.js" */
/** @import { Line } from "../model/types.js" */
import { field, openDialog, STAY_OPEN } from "../lib/dialog.js";
import { h, select } from "../lib/dom.js";
import { nameField } from "./people.js";

const SOMEONE_ELSE = " "; // no name is blank

/** @param {Server} server @param {Scene} scene @param {Line} line */
export function correctLine(server, { state, people }, line) {
  /** @type {[string, string][]} */
  const names = people.map(({ name }) => [name, name]);
  const who = select(
    [...names, ["", "Unknown"], [SOMEONE_ELSE, "Someone else…"]],
    line.speaker ?? "",
  );
  const name = nameField([]);
  const nameRow = field("Their name", name);
  const words = /** @type {HTMLTextAreaElement} */ (
    h("textarea", { rows: 4, required: true, dir: "auto" }, line.text)
  );
  const shown = words.value;
  const retract = h("button.danger", { formnovalidate: true }, "Retract");
  const showName = () => {
    nameRow.hidden = name.disabled = who.value !== SOMEONE_ELSE;
  };
  who.addEventListener("change", showName);
  showName();

  /** Only what was changed is sent, so the rest can still be improved by the recogniser. */
  function correction() {
    const speaker = who.value === SOMEONE_ELSE ? name.value : who.value || null;
    return {
      ...(speaker !== line.speaker && { speaker }),
      ...(words.value !== shown && { text: words.value }),
    };
  }

  openDialog({
    title: "Correct this line",
    body: [field("Who said it", who), nameRow, field("What they said", words)],
    buttons: [h("button.primary", {}, "Save"), retract],
    async act(pressed) {
      if (pressed === retract && retract.textContent === "Retract") {
        retract.textContent = "Retract for good?";
        return STAY_OPEN;
      }
      const changes = correction();
      const message = pressed === retract ? { type: "retract" } : { type: "correct", ...changes };
      if (pressed !== retract && !Object.keys(changes).length) return;
      await server.tell(state.meeting, { ...message, utterance: line.id });
    },
  });
}
