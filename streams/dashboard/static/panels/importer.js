/** Turning dropped or chosen files into meetings. Once sent, each is a job that the server finishes. */

/** @import { Server } from "../lib/server.js" */
/** @import { Job, ServerInfo } from "../model/types.js" */
/** @import { NamedFile } from "../lib/files.js" */
/** @import { Upload } from "./import-items.js" */
import { byId, morph, onAction, perFrame } from "../lib/dom.js";
import { chosenFiles, droppedFiles } from "../lib/files.js";
import { query, Refusal, reasonFor } from "../lib/server.js";
import { counted, listed } from "../lib/words.js";
import { MOST_FILES } from "../model/constants.js";
import { jobItems, noticeItem, uploadItems } from "./import-items.js";
import { attempt } from "./status.js";

const POLL_MS = 700;
const SORTING_MS = 120_000;

export class Importer {
  /** Files that the server does not have yet, or did not take. @type {Upload[]} */
  #uploads = [];
  /** @type {Job[]} */
  #jobs = [];
  /** What there is to say about the latest files as a whole. */
  #notice = "";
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
    const take = (/** @type {Promise<NamedFile[]> | NamedFile[]} */ files) =>
      attempt(this.#takeAll(files, series()));
    for (const picker of byId("adding").querySelectorAll("input")) {
      picker.addEventListener("change", () => {
        take(chosenFiles(picker));
        picker.value = "";
      });
    }
    for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
      document.addEventListener(type, (drag) => {
        if (!drag.dataTransfer?.types.includes("Files")) return;
        drag.preventDefault();
        byId("drop").toggleAttribute("data-over", type === "dragover");
        if (type === "drop") take(droppedFiles(drag.dataTransfer, MOST_FILES + 1));
      });
    }
    onAction(byId("imports"), {
      clear: (keys) => attempt(this.#clear(keys.split(" "))),
      noted: () => this.#say(""),
    });
    byId("imports").addEventListener("submit", (submit) => {
      submit.preventDefault();
      this.#retry(/** @type {HTMLFormElement} */ (submit.target));
    });
    addEventListener("beforeunload", (leaving) => this.#isSending && leaving.preventDefault());
  }

  get #isSending() {
    return this.#uploads.some((upload) => !upload.problem);
  }

  get #isRunning() {
    return this.#jobs.some((job) => job.state === "running");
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
    if (this.#isRunning) this.#timer = setTimeout(() => this.follow(), POLL_MS);
    this.#redraw();
  }

  #draw() {
    morph(
      byId("imports"),
      this.#notice && noticeItem(this.#notice),
      uploadItems(this.#uploads),
      jobItems(this.#jobs, this.#sources, this.#isSending),
    );
  }

  /** @param {string} notice */
  #say(notice) {
    this.#notice = notice;
    this.#redraw();
  }

  /**
   * The server says which files go together, so a video beside its transcript is never sent.
   * @param {Promise<NamedFile[]> | NamedFile[]} coming
   * @param {string} series
   */
  async #takeAll(coming, series) {
    byId("drop").scrollIntoView({ block: "nearest" });
    const files = await coming;
    if (files.length > MOST_FILES) {
      return this.#say(`Nothing was added. Add at most ${counted(MOST_FILES, "file")} at a time.`);
    }
    const offer = { files: files.map(({ name, file }) => ({ name, size: file.size })) };
    const answer = await this.server.request("POST", "/v1/imports/calls", offer, SORTING_MS);
    /** @type {{ calls: number[][], passed_over: number[] }} */
    const { calls, passed_over } = await answer.json();
    for (const call of calls) {
      const own = call.map((place) => files[place]);
      this.#take(own, { series, folder: own[0].name.includes("/") ? "true" : "" }, calls.length);
    }
    const passed = listed(passed_over.map((place) => files[place].file.name));
    if (!calls.length) this.#say("Nothing was added. No transcript or recording was found.");
    else
      this.#say(passed && `Left out, as of other kinds or not needed for their call: ${passed}.`);
  }

  /** @param {NamedFile[]} files @param {Record<string, string>} options @param {number} among */
  #take(files, options, among) {
    /** @type {Upload} */
    const upload = {
      key: `${Math.random()}`,
      files,
      options,
      among,
      sent: 0,
      stop: new AbortController(),
    };
    this.#uploads.push(upload);
    this.#queue = this.#queue.then(() => this.#send(upload)).then(this.#redraw);
    this.#redraw();
  }

  /** @param {Upload} upload @returns {Promise<void>} */
  async #send(upload) {
    const { files, stop } = upload;
    const [{ file }] = files;
    const isReadable = await file
      .slice(0, 1)
      .arrayBuffer()
      .catch(() => null);
    if (!isReadable) upload.problem = "It cannot be opened.";
    if (file.size > this.mostBytes)
      upload.problem = `It is over ${Math.round(this.mostBytes / 1e9)} GB.`;
    if (upload.problem || stop.signal.aborted) return;
    try {
      const job = await this.#post(upload);
      this.#sources.set(job.id, upload);
      const isFollowing = this.#isRunning;
      if (!this.#jobs.some(({ id }) => id === job.id)) this.#jobs.push(job);
      this.#uploads = this.#uploads.filter((other) => other !== upload);
      if (!isFollowing || !this.#isSending) this.follow();
    } catch (error) {
      if (error instanceof Refusal && error.code === "too_many_imports") {
        await new Promise((wake) => setTimeout(wake, POLL_MS));
        return this.#send(upload);
      }
      upload.problem = reasonFor(error);
    }
  }

  /** `fetch` does not tell how much has been sent. @param {Upload} upload @returns {Promise<Job>} */
  #post(upload) {
    const request = new XMLHttpRequest();
    const { files, options } = upload;
    const parts = files.map(({ name, file }) => query({ name, size: files[1] && file.size }));
    const asking = [...parts, query(options)].filter(Boolean).map((part) => part.slice(1));
    request.open("POST", `/v1/imports?${asking.join("&")}`);
    request.responseType = "json";
    for (const header of Object.entries(this.server.headers)) request.setRequestHeader(...header);
    request.upload.onprogress = ({ loaded, total }) => {
      upload.sent = loaded / (total || 1);
      this.#redraw();
    };
    upload.stop.signal.onabort = () => request.abort();
    request.send(new Blob(files.map(({ file }) => file)));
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
    this.#take(source.files, { ...source.options, ...answer }, 1);
    attempt(this.#clear([job]));
  }

  /** Cancel what is under way, or take what is finished off the list. @param {string[]} keys */
  async #clear(keys) {
    const uploads = this.#uploads.filter(({ key }) => keys.includes(key));
    for (const upload of uploads) upload.stop.abort();
    this.#uploads = this.#uploads.filter(({ stop }) => !stop.signal.aborted);
    // The last first, or each would begin as the one before it is cancelled.
    for (const { id } of this.#jobs.filter((job) => keys.includes(job.id)).reverse()) {
      this.#sources.delete(id);
      await this.server.request("DELETE", `/v1/imports/${id}`);
    }
    await this.follow();
  }
}
