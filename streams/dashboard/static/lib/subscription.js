/** One meeting's events, each once and in order, through any number of lost connections. */

/** @import { MeetingEvent } from "../model/events.js" */
/** @import { Listing, Server } from "./server.js" */
import { Refusal } from "./server.js";

/** @typedef {"connecting" | "waiting" | "live" | "reconnecting" | "ended" | "deleted"} State */

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 4000;
const CHECK_MS = 10_000;
const SILENCE_MS = 400; // a meeting that has begun sends its first event sooner
const DELETED = 4404;

export class Subscription {
  /** @type {State} */
  state = "connecting";
  seq = 0;
  /** The meeting's last event when this page first heard of it: up to there, none is news. */
  backlog = Infinity;
  /** How many events in a row the server may keep back from this page. */
  slack = 0;
  /** What the server last said of the meeting. @type {Listing | undefined} */
  #listing;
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
      await this.#listen();
      if (this.#isOver()) return;
      // A browser hides why a handshake failed, so a plain request asks.
      do await this.#pause();
      while (!(await this.#isReachable()));
    }
  }

  async #pause() {
    const wait = this.#retry * (0.5 + Math.random());
    this.#retry = Math.min(2 * this.#retry, LAST_RETRY_MS);
    this.#become("reconnecting");
    await new Promise((wake) => setTimeout(wake, wait));
  }

  /** @throws {Refusal} */
  async #isReachable() {
    try {
      this.#compare(await this.server.json(this.path));
      return true;
    } catch (error) {
      if (!(error instanceof Refusal)) return false;
      if (error.wantsToken) throw error;
      if (error.status === 404 && this.seq) this.#become("deleted");
      return error.status === 404;
    }
  }

  /** @param {Listing} listing */
  #compare(listing) {
    const before = this.#listing;
    this.#listing = listing;
    if (!before) {
      this.backlog = listing.seq;
      this.onState();
    } else if (listing.started_at !== before.started_at) {
      // Another meeting has taken the id, and its events must not be added to this one's.
      this.#become("deleted");
      location.reload();
    }
  }

  #isBehind() {
    const { ended = false, seq = 0 } = this.#listing ?? {};
    return ended || seq > this.seq + this.slack;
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

  /** Resolves when the connection is lost. */
  #listen() {
    const socket = this.server.socket(`${this.path}/events?after=${this.seq}`);
    let [checks, silence, seqAtCheck] = [0, 0, -1];
    return new Promise((lost) => {
      const check = () => this.#isReachable().then((reachable) => reachable || lost(null), lost);
      // A link that dies silently, as on a phone that slept, fires no event for minutes.
      checks = setInterval(() => {
        if (this.seq === seqAtCheck && this.#isBehind()) lost(null);
        else if (this.seq) check();
        seqAtCheck = this.seq;
      }, CHECK_MS);
      socket.onopen = () => {
        if (this.seq) this.#become("live");
        else silence = setTimeout(() => this.seq || this.#become("waiting"), SILENCE_MS);
      };
      socket.onmessage = ({ data }) => {
        if (!this.seq) check();
        this.#receive(JSON.parse(data));
      };
      socket.onclose = ({ code }) => lost(code === DELETED && this.#become("deleted"));
    }).finally(() => {
      clearInterval(checks);
      clearTimeout(silence);
      socket.onopen = socket.onmessage = socket.onclose = null;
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
