/** Pause, speed and scrub. */

/** @import { Player } from "../model/player.js" */
import { byId, morph } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { clock } from "../lib/words.js";

export class Transport {
  #toggle = byId("toggle");
  #scrubber = /** @type {HTMLInputElement} */ (byId("scrubber"));
  #speed = /** @type {HTMLSelectElement} */ (byId("speed"));

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.#speed.value = String(player.speed);
    this.#toggle.addEventListener("click", () => (this.#moving ? player.pause() : player.play()));
    this.#scrubber.addEventListener("input", () => player.seek(this.#scrubber.valueAsNumber));
    this.#speed.addEventListener("change", () => player.setSpeed(Number(this.#speed.value)));
    byId("catch-up").addEventListener("click", () => player.seek(player.length));
  }

  get #moving() {
    return this.player.mode !== "paused" && !this.player.meeting.ended;
  }

  /** @param {boolean} over The meeting has ended, whatever moment of it is shown. */
  draw(over) {
    const { meeting, position, length, mode } = this.player;
    const moment = meeting.time === null ? `${position} / ${length}` : clock(meeting.time);
    byId("transport").hidden = length === 0;
    morph(this.#toggle, icon(this.#moving ? "pause" : "play"));
    this.#toggle.ariaLabel = this.#moving ? "Pause" : meeting.ended ? "Replay" : "Play";
    Object.assign(this.#scrubber, { max: length, value: position, ariaValueText: moment });
    this.#scrubber.style.setProperty("--part", String(position / (length || 1)));
    morph(byId("moment"), moment);
    morph(byId("catch-up"), over ? "To the end" : "Back to live");
    byId("catch-up").hidden = this.#speed.hidden = mode === "following";
  }
}
