/** One source of sound, from the device to the server, and how loud it is. */

/** @import { Uplink } from "./uplink.js" */

const FLOOR_DB = -66; // a working microphone hears more than this in an empty room
const SILENT_FRAMES = 80;

/** An audio context that has the worklet. */
export async function framingContext() {
  const context = new AudioContext();
  await context.audioWorklet.addModule("/static/audio/worklet.js").catch(() => {
    context.close();
    throw new Error("The server cannot be reached.");
  });
  return context;
}

export class Channel {
  /** From 0 to 1. */
  level = 0;
  #silentFrames = 0;
  #wasHeard = false;

  /**
   * @param {"microphone" | "tab"} source
   * @param {AudioContext} context From `framingContext`.
   * @param {MediaStream} stream
   * @param {Uplink} uplink
   * @param {() => void} onLevel
   */
  constructor(source, context, stream, uplink, onLevel) {
    this.source = source;
    this.stream = stream;
    this.uplink = uplink;
    this.framer = new AudioWorkletNode(context, "framer", {
      channelCount: 1,
      channelCountMode: "explicit",
    });
    this.framer.port.onmessage = ({ data }) => {
      uplink.send(data);
      this.#measure(data);
      onLevel();
    };
    this.input = context.createMediaStreamSource(stream);
    // The worklet puts out silence. Some browsers run only what leads to the loudspeakers.
    this.input.connect(this.framer).connect(context.destination);
  }

  /** A call's tab is silent whenever nobody speaks, so there only the beginning counts. */
  get isSilent() {
    return this.#silentFrames >= SILENT_FRAMES && !(this.source === "tab" && this.#wasHeard);
  }

  /** @param {boolean} paused */
  pause(paused) {
    for (const track of this.stream.getAudioTracks()) track.enabled = !paused;
    this.uplink.ask(paused ? "pause" : "resume");
    this.#silentFrames = 0;
  }

  stop() {
    this.framer.port.onmessage = null;
    this.uplink.ask("stop");
  }

  /** @param {Int16Array} frame */
  #measure(frame) {
    const peak = frame.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0) / 32_768;
    this.level = Math.max(0, 1 - (20 * Math.log10(peak)) / FLOOR_DB);
    this.#silentFrames = this.level ? 0 : this.#silentFrames + 1;
    this.#wasHeard ||= this.level > 0;
  }
}
