/** A meeting's state as the server pushes it, through any number of lost connections. */

/** @import { AudioStatus, State } from "../model/types.js" */
/** @import { Server } from "./server.js" */
import { Retry } from "./retry.js";
import { Refusal } from "./server.js";

/** @typedef {"connecting" | "waiting" | "live" | "reconnecting" | "ended" | "deleted"} Status */

const SILENCE_MS = 12_000; // the server says that it is alive every five seconds
const DELETED = 4404;

export class Feed {
  /** @type {Status} */
  status = "connecting";
  /** Null until the meeting has begun. @type {State | null} */
  state = null;
  /** A participant is told only whether it is on. @type {AudioStatus | boolean | null} */
  audio = null;
  /** How many times the connection has been made. */
  connections = 0;
  #retry = new Retry();

  /** @param {Server} server @param {string} meeting @param {() => void} onChange */
  constructor(server, meeting, onChange) {
    this.server = server;
    this.path = `/v1/meetings/${meeting}`;
    this.onChange = onChange;
  }

  get isListening() {
    return this.audio === true || (this.audio instanceof Object && this.audio.listening);
  }

  /**
   * Follow the meeting until it is deleted. Corrections can still come after its end.
   * @throws {Refusal} The token is missing, expired or insufficient.
   */
  async run() {
    while ((await this.#follow()) !== DELETED && !(await this.#isDeleted())) {
      this.#become("reconnecting");
      await this.#retry.wait();
    }
    this.state = this.audio = null;
    this.#become("deleted");
  }

  /** A browser hides why a handshake failed, so a plain request asks. @throws {Refusal} */
  async #isDeleted() {
    const error = await this.server.get(this.path).catch((error) => error);
    if (!(error instanceof Refusal)) return false;
    if (error.code === "meeting_deleted") return true;
    if (error.wantsToken) {
      this.state = this.audio = null;
      throw error;
    }
    return error.status === 404 && this.state !== null;
  }

  /** @param {Status} status */
  #become(status) {
    this.status = status;
    this.onChange();
  }

  /** Resolves when the connection is lost, with its close code if it had one. */
  #follow() {
    const socket = this.server.socket(`${this.path}/state`);
    let [heardAt, watch] = [Date.now(), 0];
    return new Promise((lost) => {
      // A link that dies silently, as on a phone that slept, fires no event for minutes.
      watch = setInterval(() => Date.now() - heardAt > SILENCE_MS && lost(null), 1000);
      socket.onopen = () => this.connections++;
      socket.onmessage = ({ data }) => {
        heardAt = Date.now();
        const { type, state, listening } = JSON.parse(data);
        if (type !== "state") return;
        this.#retry.reset();
        [this.state, this.audio] = [state, listening];
        this.#become(state ? (state.ended ? "ended" : "live") : "waiting");
      };
      socket.onclose = ({ code }) => lost(code);
    }).finally(() => {
      clearInterval(watch);
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.close();
    });
  }
}
