/** What a host can do about a person. Each also works while looking back, and after the end. */

/** @import { Server } from "../lib/server.js" */
/** @import { Person, Scene } from "../model/scene.js" */
import { field, openDialog, suggest } from "../lib/dialog.js";
import { h, input, select } from "../lib/dom.js";
import { query } from "../lib/server.js";
import { mention, tidied } from "../lib/words.js";
import { NAME_CHARS } from "../model/constants.js";

/** A field for a name, which suggests people. @param {{ name: string }[]} people */
export function nameField(people, value = "") {
  const control = input({ name: "person", value, maxlength: NAME_CHARS, required: true });
  suggest(
    control,
    people.map((person) => person.name),
  );
  return control;
}

/** @param {Server} server @param {Scene} scene @param {Person} person */
export function rename(server, { state, people }, person) {
  const others = people.filter((other) => other.id !== person.id);
  const name = nameField(others, person.name);
  const note = h("span", { role: "status" });
  const save = h("button.primary", {}, "Rename");
  name.addEventListener("input", () => {
    const merges = others.some((other) => other.name === tidied(name.value));
    note.textContent = merges
      ? "Someone has this name, so the two become one. You can undo it."
      : "";
    save.textContent = merges ? "Merge" : "Rename";
  });
  openDialog({
    title: `Rename ${person.name}`,
    body: [field("New name", name, note)],
    buttons: [save],
    act: () => server.tell(state.meeting, { type: "rename", speaker: person.name, to: name.value }),
  });
  name.select();
}

/** @param {Server} server @param {Scene} scene @param {Person} person */
export function setRole(server, { state }, person) {
  const role = select(
    [
      ["", "None"],
      ["chair", "Chair"],
      ["presenter", "Presenter"],
      ["observer", "Observer"],
    ],
    person.role ?? "",
  );
  const hint = "A chair or a presenter is expected to talk more, and an observer not at all.";
  openDialog({
    title: `Role of ${person.name}`,
    body: [field("Role", role, hint)],
    buttons: [h("button.primary", {}, "Save")],
    act: () =>
      server.tell(state.meeting, { type: "role", speaker: person.name, role: role.value || null }),
  });
}

/** @param {Server} server @param {Scene} scene @param {Person} person */
export function unmerge(server, { state }, person) {
  const who = select(
    person.merged.map((name) => [name, name]),
    person.merged[person.merged.length - 1],
  );
  openDialog({
    title: "Undo a merge",
    body: [field(`Not ${mention(person.name)} after all`, who, "They get their own remarks back.")],
    buttons: [h("button.primary", {}, "Separate")],
    act: () => server.tell(state.meeting, { type: "unmerge", speaker: who.value }),
  });
}

/** @param {Server} server @param {Scene} scene */
export function add(server, { state }) {
  const name = nameField([]);
  openDialog({
    title: "Add someone",
    body: [field("Name", name)],
    buttons: [h("button.primary", {}, "Add")],
    act: () => server.tell(state.meeting, { type: "join", speaker: name.value }),
  });
}

/** @param {Server} server @param {Scene} scene @param {Person} person */
export function remove(server, { state }, person) {
  const links = `/v1/meetings/${state.meeting}/links${query({ speaker: person.name })}`;
  const effect =
    "Their link and their microphone stop working, and what they have said stays. To keep them from joining again, close the invitation too.";
  openDialog({
    title: `Remove ${person.name}?`,
    body: [h("p", {}, effect)],
    buttons: [h("button.danger", {}, "Remove")],
    act: () => server.request("DELETE", links),
  });
}
