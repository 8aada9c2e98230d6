/** Links to a meeting's report. */

/** @import { Server } from "../lib/server.js" */
import { reasonFor } from "../lib/server.js";
import { toast } from "./status.js";

/** The attributes of such a link. @param {string} meeting */
export function reportLink(meeting) {
  return { href: `/v1/meetings/${meeting}/report`, target: "_blank", "data-report": meeting };
}

/** A link cannot carry a token, so with one the report is fetched and saved. @param {Server} server */
export function downloadReports(server) {
  if (!server.token) return;
  document.addEventListener("click", (click) => {
    const link = click.target instanceof Element && click.target.closest("[data-report]");
    if (!link) return;
    click.preventDefault();
    server
      .saveReport(link.getAttribute("data-report") ?? "")
      .catch((error) => toast(`No report was made: ${reasonFor(error)}.`));
  });
}
