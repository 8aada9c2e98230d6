/** A person's private link, made for anyone: they need not have spoken or joined. */

/** @import { Server } from "../lib/server.js" */
/** @import { Scene } from "../model/scene.js" */
/** @import { Link, ServerInfo } from "../model/types.js" */
import { field, openDialog, STAY_OPEN } from "../lib/dialog.js";
import { h, input } from "../lib/dom.js";
import { mention } from "../lib/words.js";
import { qrCode, reachOf } from "../panels/link.js";
import { toast } from "../panels/status.js";
import { nameField } from "./people.js";

/**
 * @param {Server} server
 * @param {ServerInfo} info
 * @param {Scene} scene
 * @param {string} [speaker] Asked for if left out.
 */
export function privateLink(server, info, { state, people }, speaker) {
  const name = nameField(people, speaker);
  const address = input({ readonly: true });
  const stage = h(
    "div.stage",
    {},
    !speaker && field("Whose?", name, "Spell it as the meeting will."),
  );
  const confirm = h("button.primary", {}, "Make the link");
  const withdraw = h("button.danger", { hidden: true }, "Withdraw");
  const path = `/v1/meetings/${state.meeting}/links`;
  let holder = "";

  async function make() {
    /** @type {Link} */
    const link = await server.post(path, { speaker: name.value });
    address.value = link.url;
    stage.replaceChildren(
      qrCode(link),
      field("Send it to them alone", address),
      reachOf(link, info),
    );
    holder = link.speaker ?? "";
    withdraw.hidden = false;
    confirm.textContent = "Copy";
    address.focus();
    address.select();
  }

  async function copy() {
    address.select();
    // The clipboard's interface is missing on plain HTTP.
    if (isSecureContext) await navigator.clipboard.writeText(address.value);
    else document.execCommand("copy");
    confirm.textContent = "Copied";
  }

  /** An earlier link may have reached the wrong person, so it is every one of theirs. */
  async function withdrawAll() {
    /** @type {{ links: Link[] }} */
    const { links } = await server.get(path);
    const theirs = links.filter((link) => link.speaker === holder);
    for (const link of theirs) await server.request("DELETE", `${path}/${link.id}`);
    toast(`No link of ${mention(holder)} works any more.`);
  }

  openDialog({
    title: speaker ? `Private link for ${speaker}` : "Private link",
    body: [h("p", {}, "It shows their own share, forecast and alerts, and nobody else’s."), stage],
    buttons: [confirm, withdraw],
    act(pressed) {
      if (pressed === withdraw) return withdrawAll();
      return (address.value ? copy() : make()).then(() => STAY_OPEN);
    },
  });
  if (speaker && confirm.isConnected) confirm.click();
}
