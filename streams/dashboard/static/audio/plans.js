/**
 * How this tab is to listen to a meeting, kept across pages and reloads. It is not in the address,
 * where any link could switch a microphone on.
 */

/** @import { Plan } from "./capture.js" */

/** @param {string} meeting @returns {Plan | null} */
export function planFor(meeting) {
  return JSON.parse(sessionStorage.getItem(`listen:${meeting}`) ?? "null");
}

/** @param {string} meeting @param {Plan | null} plan */
export function keepPlan(meeting, plan) {
  sessionStorage.setItem(`listen:${meeting}`, JSON.stringify(plan));
}
