/** The pages' addresses, and the tokens that travel in them. */

/** @import { Grant } from "../model/types.js" */

const STORED_TOKEN = "meeting-assistant-token";

/** The meeting's id or the series' name in this page's address. */
export function subjectOfPage() {
  return decodeURIComponent(location.pathname.split("/")[2] ?? "");
}

/** @param {string} series */
export function seriesPage(series) {
  return `/series/${encodeURIComponent(series)}`;
}

/** The token in `#token=TOKEN`, in a short link's `#MEETING~CODE`, or by itself. @param {string} text */
export function tokenIn(text) {
  return text.trim().match(/(?:^|token=|#(?=.*~))([\w.~-]+)(?:&|$)/)?.[1] ?? "";
}

/** The meeting that a short link's token opens. @param {string} token */
export function meetingOf(token) {
  return token.includes("~") ? token.split("~")[0] : "";
}

/** The token in this page's address. */
export function linkToken() {
  // Opening a link that differs only in its token loads no new page.
  addEventListener("hashchange", () => tokenIn(location.hash) && location.reload());
  return tokenIn(location.hash);
}

/**
 * A host's token. It moves from the address bar, which is often on a shared screen, to storage
 * that ends with the tab.
 */
export function hostToken() {
  const given = linkToken();
  if (given) {
    sessionStorage.setItem(STORED_TOKEN, given);
    history.replaceState(null, "", location.pathname + location.search);
  }
  return sessionStorage.getItem(STORED_TOKEN) ?? "";
}

export function forgetHostToken() {
  sessionStorage.removeItem(STORED_TOKEN);
}

/** Where a token leads. @param {Grant} grant @param {string} token */
export function pageOf({ role, meeting }, token) {
  if (role === "guest") return `/join#${token}`;
  if (role === "participant") return `/meetings/${meeting}/me#token=${token}`;
  return `${meeting ? `/meetings/${meeting}` : "/"}#token=${token}`;
}

/** Open an address afresh, even if it is this page's. @param {string} address */
export function go(address) {
  const url = new URL(address, location.href);
  if (url.href.split("#")[0] !== location.href.split("#")[0]) return location.assign(url);
  history.replaceState(null, "", url);
  location.reload();
}
