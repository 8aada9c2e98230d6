/** Numbers and names as a person would say them. */

/** @import { Outlook } from "../model/types.js" */

const lists = new Intl.ListFormat("en-GB");
const days = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const moments = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** A moment or a length of time, as on a media player. @param {number} seconds */
export function clock(seconds) {
  const whole = Math.floor(seconds);
  const two = (/** @type {number} */ part) => String(part).padStart(2, "0");
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}

/** "45 s", "12 min". @param {number} seconds */
export function duration(seconds) {
  return seconds < 90 ? `${Math.round(seconds)} s` : `${Math.round(seconds / 60)} min`;
}

/** @param {number} number @param {string} one */
export function counted(number, one, many = `${one}s`) {
  return `${number.toLocaleString("en")} ${number === 1 ? one : many}`;
}

/** @param {number} part @param {number} whole */
export function percent(part, whole = 1) {
  const share = whole ? (100 * part) / whole : 0;
  return share > 0 && share < 1 ? "<1%" : `${Math.round(share)}%`;
}

/** "Ana, Bo and 3 others". @param {string[]} names */
export function listed(names, most = 3) {
  if (names.length <= most) return lists.format(names);
  return lists.format([...names.slice(0, most - 1), `${names.length - most + 1} others`]);
}

/** @param {string} text */
export function shortened(text, most = 24) {
  const letters = [...text];
  return letters.length > most
    ? `${letters
        .slice(0, most - 1)
        .join("")
        .trimEnd()}…`
    : text;
}

/**
 * Short names that still tell people apart: those that begin alike keep the part that differs.
 * @param {string[]} names
 * @param {number} most
 */
export function shortNames(names, most) {
  return names.map((name) => {
    const short = shortened(name, most);
    const alike = names.filter((other) => other !== name && shortened(other, most) === short);
    if (!alike.length) return short;
    const letters = [...name];
    const shared = Math.max(
      ...alike.map((other) => {
        const others = [...other];
        const differs = letters.findIndex((letter, at) => letter !== others[at]);
        return differs < 0 ? letters.length - 1 : differs;
      }),
    );
    const word = letters.findLastIndex((letter, at) => at <= shared && /[\s_-]/.test(letter)) + 1;
    const tail = letters.slice(Math.max(word, shared - 2)).slice(0, most - 3);
    return `${letters.slice(0, most - 1 - tail.length).join("")}…${tail.join("")}`;
  });
}

/** A name inside a sentence: short, and isolated so that its direction cannot reorder the rest.
 * @param {string} name
 */
export function mention(name) {
  return `\u2068${shortened(name)}\u2069`;
}

/** "AL" for Ada Lovelace, "S12" for SPEAKER_12. @param {string} name */
export function initials(name) {
  const [first = "?", ...rest] = name.match(/\p{L}[\p{L}\p{M}]*|\p{N}+/gu) ?? [];
  const last = rest.at(-1) ?? "";
  const tail = /^\d+$/.test(last)
    ? String(Number(last.slice(-2)))
    : ([...(rest[0] ?? "")][0] ?? "");
  return ([...first][0] + tail).toUpperCase();
}

/** @param {Outlook} outlook */
export function about(outlook) {
  return outlook.acts < 0.5 ? "under 1" : `about ${Math.round(outlook.acts)}`;
}

/** @param {Outlook} outlook */
export function range(outlook) {
  return outlook.low === outlook.high ? `${outlook.low}` : `${outlook.low} to ${outlook.high}`;
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A server's message as a sentence. Its backticks are for a terminal. @param {string} message */
export function sentence(message) {
  const text = capitalised(message.replace(/`([^`]*)`/g, "“$1”"));
  return /[.?!]$/.test(text) ? text : `${text}.`;
}

/** "12 Mar 2026", in the reader's own way. @param {string} date Like 2026-03-12. */
export function day(date) {
  return days.format(new Date(`${date}T12:00`));
}

/** A date and a time of day. @param {number} moment In Unix ms. */
export function dayAndTime(moment) {
  return moments.format(moment);
}

/** A name as the server will keep it. @param {string} typed */
export function tidied(typed) {
  return typed.trim().normalize("NFC");
}
