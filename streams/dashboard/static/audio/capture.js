/** This page's listening: a microphone, or a call's tab and the host's microphone beside it. */

/** @import { Server } from "../lib/server.js" */
import { Channel, framingContext } from "./channel.js";
import { claim } from "./claim.js";
import { microphone, release, tabSound } from "./devices.js";
import { Uplink } from "./uplink.js";

/**
 * How to listen. `own` is a participant's microphone, and `phones` leaves it all to those.
 * @typedef {object} Plan
 * @property {"shared" | "tab" | "phones" | "own"} way
 * @property {string} [device] The microphone's id.
 * @property {string} [host] Whose microphone it is, beside a tab.
 * @property {number} [people] How many speak into the shared microphone, or in the tab.
 * @property {boolean} [paused]
 */

const GONE = {
  microphone: "The microphone was disconnected, or switched off by the system.",
  tab: "The call’s tab is no longer shared.",
};

export class Capture {
  /** @type {"off" | "asking" | "on" | "paused"} */
  state = "off";
  /** @type {Channel[]} */
  channels = [];
  /** Why it is off, if nobody asked for that. */
  problem = "";
  /** @type {AbortController | undefined} */
  #run;
  /** @type {AudioContext | undefined} */
  #context;
  /** @type {WakeLockSentinel | undefined} */
  #wakeLock;
  /** Streams that are still sending, also after their channel has stopped. @type {Set<Uplink>} */
  #uplinks = new Set();

  /** @param {Server} server @param {string} meeting @param {() => void} onChange */
  constructor(server, meeting, onChange) {
    this.server = server;
    this.meeting = meeting;
    this.onChange = onChange;
    document.addEventListener("visibilitychange", () => this.#stayAwake());
    document.addEventListener("click", () => this.#context?.resume());
    addEventListener("beforeunload", (leaving) => this.#uplinks.size && leaving.preventDefault());
  }

  /** The browser holds the sound back until the person touches the page. */
  get isHeldBack() {
    return this.state === "on" && this.#context?.state !== "running";
  }

  /** @param {Plan} plan */
  async start({ way, device, host, people }) {
    if (this.state !== "off") return;
    const run = new AbortController();
    [this.#run, this.problem] = [run, ""];
    this.#become("asking");
    /**
     * Hold something until the capture stops, which it may have while the browser was asking.
     * @template T
     * @param {T} thing
     * @param {(thing: T) => unknown} letGo
     */
    const hold = (thing, letGo) => {
      if (run.signal.aborted) letGo(thing);
      run.signal.throwIfAborted();
      run.signal.addEventListener("abort", () => letGo(thing));
      return thing;
    };
    try {
      hold(await claim(this.meeting), (giveUp) => giveUp());
      const tab = way === "tab" && hold(await tabSound(), release);
      const voice = hold(await microphone(way === "shared", device), release);
      const context = hold(await framingContext(), (open) => open.close());
      this.#context = context;
      context.onstatechange = this.onChange;
      if (tab) this.#open("tab", context, tab, { source: "tab", people });
      this.#open("microphone", context, voice, way === "shared" ? { people } : { speaker: host });
      this.#become("on");
      this.#stayAwake();
    } catch (error) {
      if (!run.signal.aborted) this.stop(/** @type {Error} */ (error).message);
    }
  }

  /** @param {boolean} paused */
  pause(paused) {
    for (const channel of this.channels) channel.pause(paused);
    if (this.channels.length) this.#become(paused ? "paused" : "on");
  }

  /** Let go of the devices. Resolves when the server has all that they heard. */
  async stop(problem = "") {
    if (this.state !== "off") {
      for (const channel of this.channels.splice(0)) channel.stop();
      this.#run?.abort();
      this.#wakeLock?.release();
      this.#context = this.#wakeLock = undefined;
      this.problem = problem;
      this.#become("off");
    }
    await Promise.all([...this.#uplinks].map((uplink) => uplink.finished));
  }

  /** Stop, where the meeting is gone or this page may no longer speak to it. */
  abandon() {
    this.stop();
    for (const uplink of this.#uplinks) uplink.abandon();
  }

  /**
   * @param {"microphone" | "tab"} source
   * @param {AudioContext} context
   * @param {MediaStream} stream
   * @param {Record<string, string | number | undefined>} options
   */
  #open(source, context, stream, options) {
    const uplink = new Uplink(this.server, this.meeting, options, this.onChange);
    const channel = new Channel(source, context, stream, uplink, this.onChange);
    const end = (/** @type {string} */ why) => this.channels.includes(channel) && this.stop(why);
    this.channels.push(channel);
    this.#uplinks.add(uplink);
    stream.getAudioTracks()[0].onended = () => end(GONE[source]);
    uplink.finished.then(() => {
      this.#uplinks.delete(uplink);
      end(uplink.problem);
    });
  }

  /** A phone whose screen goes dark stops recording. The lock lapses whenever the page is hidden. */
  async #stayAwake() {
    if (!this.#context || document.hidden) return;
    this.#context.resume();
    this.#wakeLock = await navigator.wakeLock?.request("screen").catch(() => undefined);
  }

  /** @param {Capture["state"]} state */
  #become(state) {
    this.state = state;
    this.onChange();
  }
}
