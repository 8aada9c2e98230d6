/** Runs on the browser's audio thread, and turns its input into frames of 16 kHz 16-bit PCM. */

/** @type {{ sampleRate: number, AudioWorkletProcessor: new () => { port: MessagePort }, registerProcessor: Function }} */
const scope = /** @type {any} */ (globalThis);

const RATE = 16_000;
const FRAME = RATE / 10;
const STEP = scope.sampleRate / RATE; // input samples to one of output
const REACH = Math.ceil(16 * Math.max(1, STEP)); // input samples on each side that make one
const PHASES = 64;

// Browsers cannot all record at a rate of our choice. These are windowed-sinc filters, one for
// each place between two input samples, which take out what 16 kHz cannot hold.
const FILTERS = Array.from({ length: PHASES }, (_, phase) => {
  const cutoff = 0.95 * Math.min(1, 1 / STEP);
  const taps = Float32Array.from({ length: 2 * REACH }, (_, tap) => {
    const x = Math.PI * (tap - REACH + 1 - phase / PHASES);
    return (x ? Math.sin(cutoff * x) / x : cutoff) * (1 + Math.cos(x / REACH));
  });
  const sum = taps.reduce((all, tap) => all + tap);
  return taps.map((tap) => tap / sum);
});

class Framer extends scope.AudioWorkletProcessor {
  #input = new Float32Array(2 * REACH + 8192);
  #held = 0;
  #place = 0;
  #frame = new Int16Array(FRAME);
  #filled = 0;

  /** @param {Float32Array[][]} inputs */
  process([[samples]]) {
    if (!samples) return true;
    this.#input.set(samples, this.#held);
    this.#held += samples.length;
    for (; this.#place + 2 * REACH <= this.#held; this.#place += STEP) {
      const first = Math.floor(this.#place);
      const taps = FILTERS[Math.floor((this.#place - first) * PHASES)];
      let value = 0;
      for (let tap = 0; tap < taps.length; tap++) value += taps[tap] * this.#input[first + tap];
      this.#add(value);
    }
    const used = Math.floor(this.#place);
    this.#input.copyWithin(0, used, this.#held);
    this.#held -= used;
    this.#place -= used;
    return true;
  }

  /** @param {number} value */
  #add(value) {
    this.#frame[this.#filled++] = Math.round(32_767 * Math.max(-1, Math.min(1, value)));
    if (this.#filled < FRAME) return;
    this.port.postMessage(this.#frame);
    this.#filled = 0;
  }
}

scope.registerProcessor("framer", Framer);
