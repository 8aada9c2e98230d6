/** Starting a meeting, and choosing how to listen to one. */

/** @import { Plan } from "../audio/capture.js" */
/** @import { Icon } from "../lib/icons.js" */
/** @import { Server } from "../lib/server.js" */
/** @import { ServerInfo } from "../model/types.js" */
import { microphones } from "../audio/devices.js";
import { keepPlan } from "../audio/plans.js";
import { field, openDialog, STAY_OPEN } from "../lib/dialog.js";
import { h, input, select } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { dayAndTime, tidied } from "../lib/words.js";
import { MOST_VOICES, NAME_CHARS } from "../model/constants.js";
import { languageField, seriesField } from "./meeting.js";

const OWN_NAME = "meeting-assistant-name";
const OWN_MICROPHONE = "meeting-assistant-microphone";

/** @type {[Plan["way"], Icon, string, string][]} */
const WAYS = [
  [
    "shared",
    "microphone",
    "This computer’s microphone",
    "For a room. Voices are told apart, and you name them.",
  ],
  [
    "tab",
    "tab",
    "A call in a browser tab",
    "Meet, Teams or Zoom on the web. Needs Chrome or Edge.",
  ],
  [
    "phones",
    "phone",
    "Everyone’s own phone",
    "They scan one QR code. The surest way to know who speaks.",
  ],
];

/** @param {Server} server @param {ServerInfo} info @param {string[]} allSeries */
export function startMeeting(server, info, allSeries) {
  const untitled = `Meeting of ${dayAndTime(Date.now())}`;
  const title = input({ maxlength: NAME_CHARS, placeholder: untitled });
  const series = seriesField(allSeries);
  const language = languageField(null);
  const who = input({ placeholder: "Optional: Ana, Bo, Chidi" });
  const whoRow = field(
    "Who is there",
    who,
    "Name everyone, you too: it helps to tell voices apart.",
  );
  const ways = waysToListen(info, "shared", (way) => {
    whoRow.hidden = way === "phones"; // they give their own names
  });
  openDialog({
    title: "Start a meeting",
    body: [
      h("div.pair", {}, field("Title", title), field("Series", series)),
      ...ways.fields,
      h("div.pair", {}, whoRow, field("Language", language)),
      reminder(),
    ],
    buttons: [h("button.primary", {}, "Start")],
    async act() {
      const plan = ways.plan();
      const names = whoRow.hidden
        ? []
        : who.value
            .split(/[,;、，]/)
            .map(tidied)
            .filter(Boolean);
      const sharing = [...new Set(names)].filter((name) => name !== plan.host);
      const { id } = await server.post("/v1/meetings", {
        title: title.value.trim() || series.value.trim() || untitled,
        series: series.value.trim() || undefined,
        language: language.value || undefined,
        people: plan.host ? [plan.host, ...sharing] : sharing,
      });
      // A lone name beside a shared microphone is the host's own, and no head count.
      const isCount = sharing.length > (plan.host ? 0 : 1);
      if (info.audio) keepPlan(id, { ...plan, people: isCount ? sharing.length : undefined });
      if (info.audio && plan.way === "phones") await server.post(`/v1/meetings/${id}/invitation`);
      location.assign(`/meetings/${id}`);
      return STAY_OPEN;
    },
  });
}

/** @param {ServerInfo} info @param {Plan | null} present @param {(plan: Plan) => unknown} act */
export function chooseWay(info, present, act) {
  const ways = waysToListen(info, present?.way ?? "shared");
  openDialog({
    title: "Listen to this meeting",
    body: [...ways.fields, reminder()],
    buttons: [h("button.primary", { disabled: !info.audio }, "Listen")],
    act() {
      const plan = ways.plan();
      return act({ ...plan, people: plan.way === present?.way ? present.people : undefined });
    },
  });
}

/** @param {Server} server @param {string} meeting @param {number | null} present */
export function countHeads(server, meeting, present) {
  const count = input({ type: "number", min: 1, max: MOST_VOICES, value: present ?? "" });
  openDialog({
    title: "Head count",
    body: [
      field(
        "How many people share the microphone or the call?",
        count,
        "Leave it empty if unsure.",
      ),
    ],
    buttons: [h("button.primary", {}, "Save")],
    act: () =>
      server.post(`/v1/meetings/${meeting}/audio`, {
        type: "people",
        count: Number(count.value) || null,
      }),
  });
}

function reminder() {
  const words = h(
    "span",
    {},
    h("b", {}, "Tell everyone that this meeting is being transcribed. "),
    "The words are kept on this server. The sound is not.",
  );
  return h("p.reminder", {}, icon("microphone"), words);
}

/** @param {ServerInfo} info @param {Plan["way"]} chosen @param {(way: string) => void} [onChoice] */
function waysToListen(info, chosen, onChoice) {
  const radios = WAYS.map(([way]) =>
    input({ type: "radio", name: "way", value: way, checked: way === chosen }),
  );
  const choices = WAYS.map(([, symbol, name, use], index) =>
    h(
      "label",
      {},
      radios[index],
      icon(symbol),
      h("span.lines", {}, h("b", {}, name), h("small", {}, use)),
    ),
  );
  const fieldset = h(
    "fieldset.ways",
    { disabled: !info.audio },
    h("legend", {}, "How to listen"),
    choices,
  );
  const host = input({
    value: localStorage.getItem(OWN_NAME) ?? "",
    maxlength: NAME_CHARS,
    placeholder: "Host",
  });
  const hostRow = field("Your name", host, "Your own microphone is heard apart from the call.");
  const unshared = h(
    "p.problem",
    {},
    "Phones cannot reach this server yet. Start it with ",
    h("code", {}, `${info.command} serve --share`),
  );
  const deaf = h(
    "p.problem",
    {},
    "This server cannot listen. In the project’s folder, run ",
    h("code", {}, "pip install '.[audio]'"),
  );
  const device = select([], "");
  const deviceRow = field("Microphone", device);
  const way = () => WAYS[radios.findIndex((radio) => radio.checked)][0];
  const update = () => {
    hostRow.hidden = way() !== "tab";
    deviceRow.hidden = way() === "phones" || device.length < 2;
    unshared.hidden =
      way() !== "phones" || Boolean(info.share_url) || location.protocol === "https:";
    onChoice?.(way());
  };
  fieldset.addEventListener("change", update);
  update();
  microphones().then((found) => {
    const last = localStorage.getItem(OWN_MICROPHONE);
    for (const { label, deviceId } of found) {
      device.add(new Option(label, deviceId, false, deviceId === last));
    }
    update();
  });
  return {
    fields: [fieldset, !info.audio && deaf, hostRow, deviceRow, unshared],
    /** @returns {Plan} */
    plan() {
      const plan = { way: way(), device: deviceRow.hidden ? undefined : device.value };
      if (plan.device) localStorage.setItem(OWN_MICROPHONE, plan.device);
      if (plan.way !== "tab") return plan;
      localStorage.setItem(OWN_NAME, tidied(host.value));
      return { ...plan, host: tidied(host.value) || "Host" };
    },
  };
}
