/** The host's listening card at work: this page's capture, the invitation and their buttons. */

/** @import { Plan } from "../audio/capture.js" */
/** @import { Feed } from "../lib/feed.js" */
/** @import { Scene } from "../model/scene.js" */
/** @import { Link, ServerInfo } from "../model/types.js" */
import { Capture } from "../audio/capture.js";
import { keepPlan, planFor } from "../audio/plans.js";
import { chooseWay, countHeads } from "../dialogs/start.js";
import { byId, morph, onAction, perFrame } from "../lib/dom.js";
import { invitation } from "./invitation.js";
import { controls, isPaused, lastHeard, naming, notes, tapping } from "./listening.js";
import { attempt, showListening } from "./status.js";

export class Listener {
  /** Null while it is closed. @type {Link | null | undefined} */
  #invitation;
  /** @type {Scene | null} */
  #scene = null;

  /** @param {Feed} feed @param {string} meeting @param {ServerInfo} info @param {() => void} redraw */
  constructor(feed, meeting, info, redraw) {
    this.feed = feed;
    this.meeting = meeting;
    this.info = info;
    this.redraw = redraw;
    this.plan = planFor(meeting);
    this.capture = new Capture(
      feed.server,
      meeting,
      perFrame(() => this.#drawSound()),
    );
    onAction(document.body, {
      listen: () => chooseWay(info, this.plan, (plan) => this.#adopt(plan)),
      capture: () => this.plan && this.#adopt({ ...this.plan, paused: false }),
      pause: () => attempt(this.#pause(!isPaused(this.capture, this.#audio))),
      tap: (person) => attempt(this.#tap(this.#scene?.person(person)?.name)),
      count: () => countHeads(feed.server, meeting, this.#audio?.people ?? null),
      invite: () => attempt(this.#invite(!this.#invitation)),
    });
  }

  /** Whether this meeting is heard through microphones, here or elsewhere. */
  get isInUse() {
    return Boolean(this.plan || this.#invitation || (this.#audio && this.#audio.state !== "off"));
  }

  get #audio() {
    return this.feed.audio instanceof Object ? this.feed.audio : null;
  }

  /** @param {Scene} scene The meeting as it stands. */
  draw(scene) {
    const { ended } = scene.state;
    if (!this.#scene && !ended) this.#begin();
    if (ended) this.capture.abandon();
    this.#scene = scene;
    const link = this.#invitation;
    const isInviting = link || this.plan?.way === "phones";
    const voices = naming(scene);
    byId("listener").hidden = !voices && (ended || !this.isInUse);
    byId("sound").hidden = ended || !this.isInUse;
    morph(
      byId("speakers"),
      !ended && isInviting && link !== undefined && invitation(link, scene, this.#audio, this.info),
      !ended && this.isInUse && lastHeard(scene),
      !ended && tapping(scene, this.#audio),
      voices,
    );
    this.#drawSound();
  }

  #drawSound() {
    showListening(
      this.feed.isListening ||
        (this.capture.state === "on" && !isPaused(this.capture, this.#audio)),
    );
    morph(byId("controls"), controls(this.capture, this.plan, this.#audio));
    morph(byId("notes"), notes(this.capture, this.#audio));
  }

  /** A reload carries on listening, unless it was paused. A tab can be chosen only after a click. */
  async #begin() {
    if (this.plan?.way === "shared" && !this.plan.paused) this.capture.start(this.plan);
    this.#invitation = await this.feed.server.get(`${this.feed.path}/invitation`).catch(() => null);
    this.redraw();
  }

  /** @param {Plan} plan */
  async #adopt(plan) {
    this.#keep(plan);
    if (plan.way === "phones") return this.#invite(true).then(() => void this.capture.stop());
    this.capture.stop();
    this.capture.start(plan);
  }

  /** @param {Plan} plan */
  #keep(plan) {
    this.plan = plan;
    keepPlan(this.meeting, plan);
    this.redraw();
  }

  /** The server's pause holds for everyone's microphones, and this one's at once. @param {boolean} paused */
  async #pause(paused) {
    this.capture.pause(paused);
    if (this.plan) this.#keep({ ...this.plan, paused });
    await this.feed.server.post(`${this.feed.path}/audio`, { type: paused ? "pause" : "resume" });
  }

  /** A second tap on the same person ends the first. @param {string | undefined} name */
  #tap(name) {
    const speaker = name && name !== this.#audio?.tapped ? name : null;
    return this.feed.server.post(`${this.feed.path}/audio`, { type: "tap", speaker });
  }

  /** @param {boolean} open */
  async #invite(open) {
    const { server, path } = this.feed;
    const reply = await server.request(open ? "POST" : "DELETE", `${path}/invitation`);
    this.#invitation = open ? await reply.json() : null;
    this.#keep(this.plan ?? { way: "phones" });
  }
}
