/** How to feed a meeting from a terminal or a program. */

/** @import { ServerInfo } from "../model/types.js" */
import { h } from "../lib/dom.js";

/** @param {string} meeting @param {ServerInfo} info */
export function otherSources(meeting, { command, tokens_required }) {
  const url = location.origin.replace("http", "ws");
  const target = `--url ${url} --meeting ${meeting}${tokens_required ? " --token TOKEN" : ""}`;
  return h(
    "div.guide",
    {},
    h("p", {}, "Follow the captions that Zoom is saving:"),
    h("pre", {}, `${command} follow captions FILE ${target}`),
    h("p", {}, "Play a transcript as if it were live:"),
    h("pre", {}, `${command} replay FILE ${target}`),
    h("p", {}, "Or have a program connect a WebSocket to"),
    h("pre", {}, `${url}/v1/meetings/${meeting}/ingest`),
    h("p", {}, "and send each line as it is spoken:"),
    h("pre", {}, '{"speaker": "Ana", "text": "Shall we begin?"}'),
  );
}
