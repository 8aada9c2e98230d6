/** A meeting as a whole: its title, date and series, ending it and deleting it. */

/** @import { Server } from "../lib/server.js" */
/** @import { Listing } from "../model/types.js" */
import { field, openDialog, suggest } from "../lib/dialog.js";
import { h, input, select } from "../lib/dom.js";
import { LANGUAGES, NAME_CHARS } from "../model/constants.js";

/** @typedef {Pick<Listing, "id" | "title" | "date" | "series" | "language">} Facts */

/** The names of the series so far. Only an admin may list them. @param {Server} server */
export async function seriesNames(server) {
  /** @type {{ series: { name: string }[] }} */
  const { series } = await server.get("/v1/series");
  return series.map(({ name }) => name);
}

/** @param {string[]} names To suggest. */
export function seriesField(names, value = "") {
  const control = input({ name: "series", value, maxlength: NAME_CHARS, placeholder: "None" });
  suggest(control, names);
  return control;
}

/** @param {string | null} chosen A code, or null to have it detected. */
export function languageField(chosen) {
  const names = new Intl.DisplayNames("en", { type: "language" });
  /** @type {[string, string][]} */
  const all = [...new Set([...LANGUAGES, chosen ?? "en"])].map((code) => [
    code,
    names.of(code) ?? code,
  ]);
  all.sort((a, b) => a[1].localeCompare(b[1]));
  return select([["", "Detect it"], ...all], chosen ?? "");
}

/**
 * @param {Server} server
 * @param {Facts} meeting
 * @param {string[] | null} allSeries Null for a host, who may not move a meeting to another.
 * @param {() => void} [onSaved]
 */
export function editMeeting(server, meeting, allSeries, onSaved) {
  const fields = {
    title: input({ value: meeting.title ?? "", maxlength: NAME_CHARS, placeholder: meeting.id }),
    date: input({ type: "date", value: meeting.date ?? "", max: "9999-12-31" }),
    series: seriesField(allSeries ?? [], meeting.series ?? ""),
    language: languageField(meeting.language),
  };
  const before = Object.values(fields).map((control) => control.value);
  openDialog({
    title: "About this meeting",
    body: [
      field("Title", fields.title),
      h("div.pair", {}, field("Date", fields.date), field("Language", fields.language)),
      allSeries &&
        field(
          "Series",
          fields.series,
          "Meetings of one series are compared on a page of their own.",
        ),
    ],
    buttons: [h("button.primary", {}, "Save")],
    async act() {
      const changes = Object.entries(fields)
        .filter(([, control], place) => control.value !== before[place])
        .map(([name, control]) => [name, control.value.trim() || null]);
      if (!changes.length) return;
      await server.request("PATCH", `/v1/meetings/${meeting.id}`, Object.fromEntries(changes));
      onSaved?.();
    },
  });
  fields.title.select();
}

/** @param {Server} server @param {Facts} meeting @param {() => void} onDeleted */
export function deleteMeeting(server, { id, title }, onDeleted) {
  openDialog({
    title: `Delete “${title ?? id}”?`,
    body: [h("p", {}, "Its transcript, figures and links are erased. This cannot be undone.")],
    buttons: [h("button.danger", {}, "Delete")],
    act: () => server.request("DELETE", `/v1/meetings/${id}`).then(onDeleted),
  });
}

/** @param {Server} server @param {string} meeting @param {() => Promise<void>} stopListening */
export function endMeeting(server, meeting, stopListening) {
  const effect =
    "Listening stops for everyone, and what was already heard is finished first. You can still correct the transcript afterwards.";
  openDialog({
    title: "End the meeting?",
    body: [h("p", {}, effect)],
    buttons: [h("button.danger", {}, "End the meeting")],
    act: () => stopListening().then(() => server.tell(meeting, { type: "end" })),
  });
}
