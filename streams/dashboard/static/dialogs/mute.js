/** Switching off a kind of alert, or the alerts about a person, for the rest of the meeting. */

/** @import { Server } from "../lib/server.js" */
/** @import { Alert } from "../model/types.js" */
import { field, openDialog } from "../lib/dialog.js";
import { h, select } from "../lib/dom.js";
import { capitalised } from "../lib/words.js";
import { sayMute } from "../panels/alerts.js";

/** @param {Server} server @param {string} meeting @param {Alert} alert */
export function mute(server, meeting, { kind, names }) {
  const mutes = [
    ...names.map((speaker) => ({ kind, speaker })),
    { kind, speaker: null },
    ...names.map((speaker) => ({ kind: null, speaker })),
  ];
  const which = select(
    mutes.map((one, index) => [String(index), capitalised(sayMute(one))]),
    "0",
  );
  openDialog({
    title: "Mute alerts",
    body: [field("For the rest of this meeting, no more of", which)],
    buttons: [h("button.primary", {}, "Mute")],
    act: () => server.tell(meeting, { type: "mute", ...mutes[which.selectedIndex] }),
  });
}
