/** Requests and sockets to the server that served the page, with this page's token. */

/** A meeting as the server lists it.
 * @typedef {object} Listing
 * @property {string} id
 * @property {boolean} ended
 * @property {number} started_at
 * @property {number} updated_at
 * @property {number} seq
 * @property {number} utterances
 * @property {string[]} speakers
 */

const PATIENCE_MS = 10_000;
const STORED_TOKEN = "meeting-assistant-token";

/** The server answered, and said no. */
export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }

  get wantsToken() {
    return this.status === 401 || this.status === 403;
  }
}

/** Why something failed, for the person who asked for it. @param {unknown} error */
export function reasonFor(error) {
  return error instanceof Refusal ? error.message : "the server cannot be reached";
}

/** The token in a link or a pasted text. @param {string} text */
export function tokenIn(text) {
  return text.trim().match(/(?:^|token=)([\w.-]+)(?:&|$)/)?.[1] ?? "";
}

/** The id in the address of a meeting's page. */
export function meetingOfPage() {
  return decodeURIComponent(location.pathname.split("/")[2]);
}

/**
 * A host's token. It moves from the address bar, which is often on a shared screen, to storage
 * that ends with the tab.
 */
export function hostToken() {
  if (location.hash.includes("token=")) {
    sessionStorage.setItem(STORED_TOKEN, tokenIn(location.hash));
    history.replaceState(null, "", location.pathname + location.search);
  }
  return sessionStorage.getItem(STORED_TOKEN) ?? "";
}

/** The role that a token claims. It only picks the page to show: the server does the checking.
 * @param {string} token
 * @returns {string | undefined}
 */
export function roleOf(token) {
  try {
    return JSON.parse(atob(token.split(".")[1].replaceAll("-", "+").replaceAll("_", "/"))).role;
  } catch {
    return undefined;
  }
}

export class Server {
  /** @param {string} token Empty where none is needed. */
  constructor(token) {
    this.token = token;
    // Opening a link that differs only in its token loads no new page.
    addEventListener("hashchange", () => location.hash.includes("token=") && location.reload());
  }

  /** @param {string} path @throws {Refusal} */
  async get(path, patience = PATIENCE_MS) {
    const response = await fetch(path, {
      headers: this.token ? { Authorization: `Bearer ${this.token}` } : {},
      cache: "no-store",
      signal: AbortSignal.timeout(patience),
    });
    if (response.ok) return response;
    const problem = await response.json().catch(() => ({ message: response.statusText }));
    throw new Refusal(response.status, problem.message);
  }

  /** @param {string} path */
  async json(path) {
    return (await this.get(path)).json();
  }

  /** @param {string} path */
  socket(path) {
    const protocols = this.token ? ["meeting-assistant", `bearer.${this.token}`] : [];
    return new WebSocket(location.origin.replace("http", "ws") + path, protocols);
  }

  /**
   * Send some frames, and wait for the reply of type `until`.
   * @param {string} path
   * @param {(string | ArrayBuffer)[]} frames
   * @param {string} until
   * @param {(reply: any) => void} [onOther] Is given the replies before it.
   * @returns {Promise<any>}
   */
  exchange(path, frames, until, onOther) {
    const socket = this.socket(path);
    return new Promise((resolve, reject) => {
      socket.onopen = () => {
        for (const frame of frames) socket.send(frame);
      };
      socket.onmessage = ({ data }) => {
        const reply = JSON.parse(data);
        if (reply.type === until) resolve(reply);
        else if (reply.type === "error") reject(new Refusal(400, reply.message));
        else onOther?.(reply);
      };
      socket.onclose = ({ reason }) => reject(reason ? new Refusal(400, reason) : new Error());
    }).finally(() => socket.close());
  }

  /** Save a meeting's report as a file. @param {string} meeting */
  async saveReport(meeting) {
    const response = await this.get(`/v1/meetings/${meeting}/report`, 6 * PATIENCE_MS);
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await response.blob());
    link.download = `${meeting}.html`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 6 * PATIENCE_MS);
  }
}
