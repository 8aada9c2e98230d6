/** One meeting's events, each once and in order, through any number of lost connections. */

/** @import { MeetingEvent } from "../model/events.js" */
/** @import { Listing, Server } from "./server.js" */
import { Refusal } from "./server.js";

/** @typedef {"connecting" | "waiting" | "live" | "reconnecting" | "ended" | "deleted"} State */

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 4000;
const CHECK_MS = 15_000;
const DELETED = 4404;

export class Subscription {
  /** @type {State} */
  state = "connecting";
  seq = 0;
  /** The meeting's last event before this page first connected. */
  backlog = 0;
  /** @type {number | undefined} */
  #startedAt;
  #retry = FIRST_RETRY_MS;

  /**
   * @param {Server} server
   * @param {string} meeting
   * @param {(event: MeetingEvent) => void} onEvent
   * @param {() => void} onState
   */
  constructor(server, meeting, onEvent, onState) {
    this.server = server;
    this.path = `/v1/meetings/${meeting}`;
    this.onEvent = onEvent;
    this.onState = onState;
  }

  /**
   * Follow the meeting until it ends or is deleted.
   * @throws {Refusal} The token is missing, expired or insufficient.
   */
  async run() {
    while (!this.#isOver()) {
      try {
        // A browser hides why a handshake failed, so a plain request goes first.
        await this.#look();
        if (!this.#isOver()) await this.#listen();
      } catch (error) {
        if (error instanceof Refusal && error.wantsToken) throw error;
      }
      if (this.#isOver()) return;
      this.#become("reconnecting");
      await new Promise((wake) => setTimeout(wake, this.#retry * (0.5 + Math.random())));
      this.#retry = Math.min(2 * this.#retry, LAST_RETRY_MS);
    }
  }

  #isOver() {
    return this.state === "ended" || this.state === "deleted";
  }

  /** @param {State} state */
  #become(state) {
    if (state === this.state) return;
    this.state = state;
    this.onState();
  }

  async #look() {
    /** @type {Listing | null} */
    const listing = await this.server.json(this.path).catch((error) => {
      if (error instanceof Refusal && error.status === 404) return null;
      throw error;
    });
    if (!listing) {
      if (this.seq) this.#become("deleted");
      return;
    }
    this.#startedAt ??= listing.started_at;
    if (!this.seq) this.backlog = listing.seq;
    // Another meeting has taken the id, and its events must not be added to this one's.
    if (this.seq && (listing.started_at !== this.#startedAt || listing.seq < this.seq)) {
      this.#become("deleted");
      location.reload();
    }
  }

  /** Resolves when the connection is lost. */
  #listen() {
    const socket = this.server.socket(`${this.path}/events?after=${this.seq}`);
    let check = 0;
    return new Promise((lost) => {
      // A link that dies silently, as on a phone that slept, fires no event for minutes.
      check = setInterval(() => this.seq && this.#look().catch(lost), CHECK_MS);
      socket.onopen = () => this.#become(this.seq || this.backlog ? "live" : "waiting");
      socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
      socket.onclose = ({ code }) => lost(code === DELETED && this.#become("deleted"));
    }).finally(() => {
      clearInterval(check);
      socket.onmessage = socket.onclose = null;
      socket.close();
    });
  }

  /** @param {MeetingEvent} event */
  #receive(event) {
    this.seq = event.seq;
    this.#retry = FIRST_RETRY_MS;
    this.onEvent(event);
    this.#become(event.type === "ended" ? "ended" : "live");
  }
}
