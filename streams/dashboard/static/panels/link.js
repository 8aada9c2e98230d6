/** A link for a phone: its QR code, how long it lasts, and what the phone will make of it. */

/** @import { Link, ServerInfo } from "../model/types.js" */
import { h } from "../lib/dom.js";
import { dayAndTime } from "../lib/words.js";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** @param {Link} link */
export function qrCode({ qr }) {
  return h("img.qr", { src: qr, alt: "QR code of the link", width: 208, height: 208 });
}

/** @param {Link} link @param {ServerInfo} info */
export function reachOf({ url, expires_at }, { command, share_url }) {
  const expiry = `It works until ${dayAndTime(expires_at)}.`;
  if (LOOPBACK.test(new URL(url).hostname)) {
    const how = h("code", {}, `${command} serve --share`);
    const problem = "It opens only on this computer. For phones, start the server with ";
    return h("p.caption", {}, `${expiry} `, h("span.problem", {}, problem, how));
  }
  const warning =
    " The phone must be on this network. Its browser will warn that the connection is not private, because the server made its own certificate: choose Advanced or Show Details, and go on.";
  return h("p.caption", {}, expiry, share_url && warning);
}
