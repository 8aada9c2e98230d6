/** Requests and sockets to the server that served the page, with this page's token. */

import { sentence } from "./words.js";

const PATIENCE_MS = 15_000;

/** The server answered, and said no. */
export class Refusal extends Error {
  /** @param {number} status @param {{ code?: string, message?: string }} body */
  constructor(status, { code = "", message = `the server answered ${status}` }) {
    super(message);
    this.status = status;
    this.code = code;
  }

  get wantsToken() {
    return this.status === 401 || this.status === 403;
  }
}

/** Why something failed, as a sentence for the person who asked for it. @param {unknown} error */
export function reasonFor(error) {
  return error instanceof Refusal ? sentence(error.message) : "The server cannot be reached.";
}

/** A query of the values that are set. @param {Record<string, string | number | null | undefined>} values */
export function query(values) {
  const given = Object.entries(values).filter(([, value]) => (value ?? "") !== "");
  return given.length ? `?${new URLSearchParams(given.map((pair) => pair.map(String)))}` : "";
}

export class Server {
  /** @param {string} token Empty where none is needed. */
  constructor(token) {
    this.token = token;
    /** @type {Record<string, string>} */
    this.headers = token ? { Authorization: `Bearer ${token}` } : {};
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {unknown} [body] Sent as JSON.
   * @param {number} [patience]
   * @throws {Refusal}
   */
  async request(method, path, body, patience = PATIENCE_MS) {
    const response = await fetch(path, {
      method,
      headers: { ...this.headers, ...(body ? { "Content-Type": "application/json" } : {}) },
      body: body ? JSON.stringify(body) : undefined,
      cache: "no-store",
      signal: AbortSignal.timeout(patience),
    });
    if (response.ok) return response;
    const problem = await response.json().catch(() => ({}));
    throw new Refusal(response.status, problem.replies?.at(-1) ?? problem);
  }

  /** @param {string} path */
  async get(path) {
    return (await this.request("GET", path)).json();
  }

  /** @param {string} path @param {unknown} [body] */
  async post(path, body = {}) {
    return (await this.request("POST", path, body)).json();
  }

  /**
   * Send a meeting one message. Ending may wait minutes, for speech that is still being recognised.
   * @param {string} meeting
   * @param {Record<string, unknown>} message
   */
  async tell(meeting, message) {
    await this.request("POST", `/v1/meetings/${meeting}/ingest`, message, 40 * PATIENCE_MS);
  }

  /** @param {string} path */
  socket(path) {
    const protocols = this.token ? ["meeting-assistant", `bearer.${this.token}`] : [];
    return new WebSocket(location.origin.replace("http", "ws") + path, protocols);
  }
}
