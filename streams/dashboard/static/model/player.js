/** The meeting as it stood at a chosen point: now, or after any of its lines. */

/** @import { Feed } from "../lib/feed.js" */
/** @import { State } from "./types.js" */
import { Retry } from "../lib/retry.js";
import { History } from "./history.js";
import { Scene } from "./scene.js";

const SECONDS_A_WORD = 0.4; // the pace of a meeting without times
const LONGEST_SILENCE = 5;

export class Player {
  /** The meeting as it stands. @type {Scene | null} */
  latest = null;
  /** The moment shown, which may take a request to follow `position`. @type {Scene | null} */
  scene = null;
  /** @type {"following" | "playing" | "paused"} */
  mode = "following";
  speed = 8;
  #position = 0;
  #connection = 0;
  #isFetching = false;
  #retry = new Retry();
  #timer = 0;

  /** @param {Feed} feed @param {() => void} onChange */
  constructor(feed, onChange) {
    this.feed = feed;
    this.onChange = onChange;
  }

  /** The number of lines that the meeting has. */
  get length() {
    return this.latest?.state.utterances ?? 0;
  }

  /** The number of lines to show. */
  get position() {
    return this.mode === "following" ? this.length : Math.min(this.#position, this.length);
  }

  /** Play on from here, or from the start once the meeting is over. */
  play() {
    const from = this.scene?.state.ended ? 0 : this.position;
    this.mode = "playing";
    this.seek(from);
  }

  pause() {
    clearTimeout(this.#timer);
    this.#position = this.position;
    this.mode = "paused";
    this.onChange();
  }

  /** @param {number} position */
  seek(position) {
    clearTimeout(this.#timer);
    this.#position = position;
    if (position >= this.length) this.mode = "following";
    else if (this.mode === "following") this.mode = "paused";
    if (this.mode === "playing") {
      const wait = (1000 * this.#secondsToNext()) / this.speed;
      this.#timer = setTimeout(() => this.seek(position + 1), wait);
    }
    this.update();
  }

  /** @param {number} speed */
  setSpeed(speed) {
    this.speed = speed;
    if (this.mode === "playing") this.seek(this.position);
  }

  /** Fetch what is missing, one request at a time, so that a slow server skips moments. */
  async update() {
    this.onChange();
    if (this.#isFetching) return;
    this.#isFetching = true;
    for (let isBehind = true; isBehind && this.feed.state; ) {
      try {
        const isNewer = await this.#fetchLatest(this.feed.state);
        isBehind = (await this.#fetchScene()) || isNewer;
        this.#retry.reset();
        this.onChange();
      } catch {
        await this.#retry.wait();
      }
    }
    this.#isFetching = false;
  }

  /** Returns whether anything was fetched. @param {State} state */
  async #fetchLatest(state) {
    if (state === this.latest?.state) return false;
    const { server, connections } = this.feed;
    // While the connection was lost, another meeting may have taken the id.
    const known = connections === this.#connection ? this.latest : null;
    const isSame = known?.state.seq === state.seq && known.state.revision === state.revision;
    const before = known?.history ?? new History();
    const history = isSame ? before : await before.caughtUp(server, state);
    if (history.revision !== state.revision) return this.feed.state !== state; // a newer is coming
    this.latest = new Scene(state, history);
    this.#connection = connections;
    return true;
  }

  /** Returns whether anything was fetched. */
  async #fetchScene() {
    const { latest, scene, position } = this;
    if (!latest || this.mode === "following") {
      this.scene = latest;
      return false;
    }
    if (scene?.history === latest.history && scene.state.utterances === position) return false;
    const state = await this.feed.server.get(`${this.feed.path}/state?until=${position}`);
    if (state.revision !== latest.state.revision) return this.feed.state !== latest.state;
    this.scene = new Scene(state, latest.history, latest);
    return true;
  }

  #secondsToNext() {
    const { position, latest } = this;
    if (!position || !latest) return 0;
    const [last, next] = latest.history.lines.slice(position - 1, position + 1);
    const speech = SECONDS_A_WORD * Math.max(2, last.words, last.text.length / 6);
    if (last.start === null || next.start === null) return speech;
    const longest = (last.end === null ? speech : last.end - last.start) + LONGEST_SILENCE;
    return Math.max(0, Math.min(next.start - last.start, longest));
  }
}
