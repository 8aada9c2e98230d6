/** One stream of audio to the server. It holds what is not acknowledged, and sends it again. */

/** @import { Server } from "../lib/server.js" */
import { Retry } from "../lib/retry.js";
import { query } from "../lib/server.js";
import { sentence } from "../lib/words.js";

const BYTES_A_SECOND = 32_000;
const HELD_MINUTES = 10;
const SILENCE_MS = 10_000; // audio is acknowledged twice a second

export class Uplink {
  isConnected = false;
  /** Why the server refused the stream, or what it lost. */
  problem = "";
  /** @type {Int16Array<ArrayBuffer>[]} */
  #held = [];
  /** The stream's bytes before those held, and the bytes held. */
  #offset = 0;
  #bytes = 0;
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {"resume" | "pause" | "stop"} */
  #wish = "resume";
  #retry = new Retry();

  /**
   * @param {Server} server
   * @param {string} meeting
   * @param {Record<string, string | number | undefined>} options The socket's query.
   * @param {() => void} onChange
   */
  constructor(server, meeting, options, onChange) {
    this.server = server;
    this.path = `/v1/meetings/${meeting}/audio${query({ ...options, stream: crypto.randomUUID() })}`;
    this.onChange = onChange;
    /** Resolves when the stream is over: stopped and stored, or refused. */
    this.finished = this.#run();
  }

  /** Seconds of audio that the server does not have yet. */
  get waiting() {
    return this.#bytes / BYTES_A_SECOND;
  }

  /** @param {Int16Array<ArrayBuffer>} frame */
  send(frame) {
    if (this.#wish !== "resume") return;
    this.#held.push(frame);
    this.#bytes += frame.byteLength;
    if (this.isConnected) this.#socket?.send(frame);
    if (this.waiting > 60 * HELD_MINUTES) {
      this.#forget(this.#offset + frame.byteLength);
      this.problem = `The server was out of reach for over ${HELD_MINUTES} minutes, so some speech was lost.`;
    }
  }

  /** @param {"resume" | "pause" | "stop"} type */
  ask(type) {
    if (this.#wish === "stop") return;
    this.#wish = type;
    if (this.isConnected) this.#socket?.send(JSON.stringify({ type }));
  }

  /** Give up what is held: the server would never take it. */
  abandon() {
    this.#forget(Infinity);
  }

  async #run() {
    for (;;) {
      const code = await this.#connect();
      if (code === 1000 || code >= 4000 || (this.#wish === "stop" && !this.#bytes)) return;
      await this.#retry.wait();
    }
  }

  /** @returns {Promise<number>} The close code. */
  #connect() {
    const socket = this.server.socket(this.path);
    this.#socket = socket;
    let [heardAt, watch] = [Date.now(), 0];
    return new Promise((closed) => {
      watch = setInterval(() => {
        if (this.isConnected && this.#wish !== "resume") heardAt = Date.now(); // nothing is due
        if (Date.now() - heardAt > SILENCE_MS) closed(1006);
      }, 1000);
      socket.onmessage = ({ data }) => {
        heardAt = Date.now();
        this.#receive(socket, JSON.parse(data));
      };
      socket.onclose = ({ code }) => closed(code);
    }).finally(() => {
      clearInterval(watch);
      socket.onmessage = socket.onclose = null;
      socket.close();
      this.isConnected = false;
      this.onChange();
    });
  }

  /** @param {WebSocket} socket @param {{ type: string, received: number, message: string }} reply */
  #receive(socket, { type, received, message }) {
    if (type === "ack") return this.#forget(received);
    if (type === "error") this.problem = sentence(message);
    if (type === "ready") {
      this.#forget(received);
      this.#offset = received; // lower than before, if the server has forgotten the stream
      for (const frame of this.#held) socket.send(frame);
      if (this.#wish !== "resume") socket.send(JSON.stringify({ type: this.#wish }));
      this.isConnected = true;
      this.#retry.reset();
    }
    this.onChange();
  }

  /** @param {number} received */
  #forget(received) {
    while (this.#held.length && this.#offset + this.#held[0].byteLength <= received) {
      const [{ byteLength }] = this.#held.splice(0, 1);
      this.#offset += byteLength;
      this.#bytes -= byteLength;
    }
  }
}
