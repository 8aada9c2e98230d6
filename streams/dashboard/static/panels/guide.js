/** How to send a first utterance. */

import { h } from "../lib/dom.js";

/** @param {string} meeting @param {boolean} needsToken */
export function guide(meeting, needsToken) {
  const url = location.origin.replace("http", "ws");
  const token = needsToken ? " --token TOKEN" : "";
  return h(
    "div.guide",
    {},
    h("p", {}, "Connect a WebSocket to"),
    h("pre", {}, `${url}/v1/meetings/${meeting}/ingest`),
    h("p", {}, "and send each utterance as it is spoken:"),
    h("pre", {}, '{"speaker": "Ana", "text": "Shall we begin?"}'),
    h("p", {}, "Or stream a recording from a terminal:"),
    h("pre", {}, `meeting-assistant replay FILE --url ${url} --meeting ${meeting}${token}`),
  );
}
