/** Pause, speed and scrub, with the chapters and alerts marked along the way. */

/** @import { Player } from "../model/player.js" */
/** @import { Scene } from "../model/scene.js" */
import { byId, h, morph } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { clock } from "../lib/words.js";
import { ALERT_TITLES } from "../model/constants.js";
import { raisedAt } from "./alerts.js";
import { titleOf } from "./chapters.js";

export class Playback {
  #toggle = byId("toggle");
  #scrubber = /** @type {HTMLInputElement} */ (byId("scrubber"));
  #speed = /** @type {HTMLSelectElement} */ (byId("speed"));

  /** @param {Player} player @param {() => void} onMove The reader has chosen another moment. */
  constructor(player, onMove) {
    this.player = player;
    const seek = (/** @type {number} */ position) => {
      player.seek(position);
      onMove();
    };
    this.#speed.value = String(player.speed);
    this.#toggle.addEventListener("click", () => {
      if (this.#moving) return player.pause();
      player.play();
      onMove();
    });
    this.#scrubber.addEventListener("input", () => seek(this.#scrubber.valueAsNumber));
    this.#speed.addEventListener("change", () => player.setSpeed(Number(this.#speed.value)));
    byId("catch-up").addEventListener("click", () => seek(player.length));
  }

  get #moving() {
    const { mode, latest } = this.player;
    return mode === "playing" || (mode === "following" && !latest?.state.ended);
  }

  /** @param {Scene} shown @param {Scene} latest */
  draw({ state }, latest) {
    const { position, length, mode } = this.player;
    const moment = state.time === null ? `${state.utterances} / ${length}` : clock(state.time);
    byId("playback").hidden = length === 0;
    morph(this.#toggle, icon(this.#moving ? "pause" : "play"));
    this.#toggle.ariaLabel = this.#moving ? "Pause" : state.ended ? "Replay" : "Play";
    Object.assign(this.#scrubber, { max: length, value: position, ariaValueText: moment });
    this.#scrubber.style.setProperty("--part", String(position / (length || 1)));
    morph(byId("marks"), marks(latest));
    morph(byId("moment"), moment);
    morph(byId("catch-up"), latest.state.ended ? "To the end" : "Back to live");
    byId("catch-up").hidden = this.#speed.hidden = mode === "following";
  }
}

/** For the pointer: the lists of chapters and alerts do the same by keyboard. @param {Scene} scene */
function marks(scene) {
  const { state, history } = scene;
  /** @param {string} action @param {string | number} value @param {number} line @param {string} title */
  const mark = (action, value, line, title) =>
    h("span", {
      "data-action": action,
      "data-value": value,
      title,
      style: { "--at": Math.min(1, (line + 1) / state.utterances) },
    });
  const raised = history.alerts.filter(
    (one) => one.raised_line && one.alert.kind !== "topic_shift",
  );
  return [
    ...state.chapters.map((one) =>
      mark(
        "chapter",
        one.first_line,
        one.first_line,
        `${scene.momentOf(one.first_line)} ${titleOf(one)}`,
      ),
    ),
    ...raised.map((one) =>
      mark(
        "alert",
        one.alert.id,
        one.raised_line - 1,
        `${raisedAt(one)} ${ALERT_TITLES[one.alert.kind]}`,
      ),
    ),
  ];
}
