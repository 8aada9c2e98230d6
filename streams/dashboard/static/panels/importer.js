/** Turning dropped or chosen files into meetings. Once sent, each is a job that the server finishes. */

/** @import { Server } from "../lib/server.js" */
/** @import { Job, ServerInfo } from "../model/types.js" */
/** @import { Upload } from "./imports.js" */
import { byId, morph, onAction, perFrame } from "../lib/dom.js";
import { query, Refusal, reasonFor } from "../lib/server.js";
import { jobItem, uploadItem } from "./imports.js";
import { attempt } from "./status.js";

const POLL_MS = 700;
// How Zoom names the recording that it saves of each participant.
const TRACK = /^(audio(?!_only)\D.*\d{8,}|audio_only_\d+_\D.*)\.\w+$/i;

/** Each file is a meeting, but for participants' recordings that come together. @param {File[]} files */
function byMeeting(files) {
  const tracks = files.filter((file) => TRACK.test(file.name));
  const others = files.filter((file) => !tracks.includes(file)).map((file) => [file]);
  return tracks.length ? [tracks, ...others] : others;
}

export class Importer {
  /** Files that the server does not have yet, or did not take. @type {Upload[]} */
  #uploads = [];
  /** @type {Job[]} */
  #jobs = [];
  /** What each job was made from, to send again with another choice. @type {Map<string, Upload>} */
  #sources = new Map();
  #queue = Promise.resolve();
  #timer = 0;
  #asked = 0;
  #redraw = perFrame(() => this.#draw());

  /**
   * @param {Server} server
   * @param {ServerInfo} info
   * @param {() => string} series The one that new files join.
   * @param {() => void} onImported
   */
  constructor(server, info, series, onImported) {
    this.server = server;
    this.mostBytes = Math.max(info.max_transcript_bytes, info.max_recording_bytes);
    this.onImported = onImported;
    const picker = /** @type {HTMLInputElement} */ (byId("file"));
    const take = (/** @type {FileList | null | undefined} */ files) => {
      for (const group of byMeeting([...(files ?? [])])) this.#take(group, { series: series() });
    };
    picker.addEventListener("change", () => {
      take(picker.files);
      picker.value = "";
    });
    for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
      document.addEventListener(type, (drag) => {
        if (!drag.dataTransfer?.types.includes("Files")) return;
        drag.preventDefault();
        byId("drop").toggleAttribute("data-over", type === "dragover");
        if (type === "drop") take(drag.dataTransfer.files);
      });
    }
    onAction(byId("imports"), { clear: (key) => attempt(this.#clear(key)) });
    byId("imports").addEventListener("submit", (submit) => {
      submit.preventDefault();
      this.#retry(/** @type {HTMLFormElement} */ (submit.target));
    });
    addEventListener("beforeunload", (leaving) => this.#isSending && leaving.preventDefault());
  }

  get #isSending() {
    return this.#uploads.some((upload) => !upload.problem);
  }

  /** Keep up with the server's jobs while any runs, whichever page began them. */
  async follow() {
    const question = ++this.#asked;
    clearTimeout(this.#timer);
    const answer = await this.server.get("/v1/imports").catch(() => null);
    if (question !== this.#asked) return;
    const done = () => this.#jobs.filter((job) => job.state === "done").length;
    const before = done();
    this.#jobs = answer?.imports ?? this.#jobs;
    if (done() > before) this.onImported();
    if (this.#jobs.some((job) => job.state === "running")) {
      this.#timer = setTimeout(() => this.follow(), POLL_MS);
    }
    this.#redraw();
  }

  #draw() {
    const jobs = this.#jobs.map((job) => jobItem(job, this.#sources.has(job.id), this.#isSending));
    morph(byId("imports"), this.#uploads.map(uploadItem), jobs);
  }

  /** @param {File[]} files @param {Record<string, string>} options */
  #take(files, options) {
    /** @type {Upload} */
    const upload = {
      key: `${Math.random()}`,
      files,
      options,
      sent: 0,
      stop: new AbortController(),
    };
    this.#uploads.push(upload);
    this.#queue = this.#queue.then(() => this.#send(upload)).then(this.#redraw);
    this.#redraw();
    byId("drop").scrollIntoView({ block: "nearest" });
  }

  /** @param {Upload} upload */
  async #send(upload) {
    const { files, stop } = upload;
    const [file] = files;
    const isReadable = await file
      .slice(0, 1)
      .arrayBuffer()
      .catch(() => null);
    if (!isReadable)
      upload.problem = "It cannot be opened. If it is a folder, add the files in it.";
    if (file.size > this.mostBytes)
      upload.problem = `It is over ${Math.round(this.mostBytes / 1e9)} GB.`;
    if (upload.problem || stop.signal.aborted) return;
    try {
      const job = await this.#post(upload);
      this.#sources.set(job.id, upload);
      this.#jobs.unshift({ ...job, state: "running" });
      this.#uploads = this.#uploads.filter((other) => other !== upload);
      this.follow();
    } catch (error) {
      upload.problem = reasonFor(error);
    }
  }

  /** `fetch` does not tell how much has been sent. @param {Upload} upload @returns {Promise<Job>} */
  #post(upload) {
    const request = new XMLHttpRequest();
    const { files, options } = upload;
    const parts = files.map(({ name, size }) => query({ name, size: files[1] && size }));
    const asking = [...parts, query(options)].filter(Boolean).map((part) => part.slice(1));
    request.open("POST", `/v1/imports?${asking.join("&")}`);
    request.responseType = "json";
    for (const header of Object.entries(this.server.headers)) request.setRequestHeader(...header);
    request.upload.onprogress = ({ loaded, total }) => {
      upload.sent = loaded / (total || 1);
      this.#redraw();
    };
    upload.stop.signal.onabort = () => request.abort();
    request.send(new Blob(files));
    return new Promise((resolve, reject) => {
      request.onloadend = () => {
        const { status, response } = request;
        if (status && status < 300) resolve(response);
        else reject(status ? new Refusal(status, response ?? {}) : new Error());
      };
    });
  }

  /** Send a file again, with the answer to what the server asked. @param {HTMLFormElement} form */
  #retry(form) {
    const job = form.closest("li")?.dataset.key ?? "";
    const source = this.#sources.get(job);
    if (!source) return;
    const answer = /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form)));
    this.#take(source.files, { ...source.options, ...answer });
    attempt(this.#clear(job));
  }

  /** Cancel what is under way, or take what is finished off the list. @param {string} key */
  async #clear(key) {
    const upload = this.#uploads.find((one) => one.key === key);
    upload?.stop.abort();
    this.#uploads = this.#uploads.filter((other) => other !== upload);
    this.#sources.delete(key);
    if (!upload) await this.server.request("DELETE", `/v1/imports/${key}`);
    await this.follow();
  }
}
