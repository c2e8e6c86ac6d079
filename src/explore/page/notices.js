// Errors, above the view. Each belongs to the work that met it, and goes when that works again.

import { button, byId, fill, html } from "./dom.js";

/** @typedef {{label: string, message: string, isMinor?: boolean}} Problem */

/** @type {Map<object, Problem>} */
const problems = new Map();

/** A minor one is shown only while there is no other, of which it is most likely a consequence. */
function draw() {
  const all = [...problems];
  const major = all.filter(([, problem]) => !problem.isMinor);
  const shown = major.length > 0 ? major : all.slice(0, 1);
  const rows = shown.map(([owner, { label, message }]) => {
    const [first, ...rest] = message.split("\n");
    const evidence = rest.length > 0 && html("pre", {}, rest.join("\n"));
    const dismiss = button("Dismiss", () => withdraw(owner));
    return html("section", {}, html("b", {}, label), html("div", {}, first, evidence), dismiss);
  });
  fill(byId("errors"), ...rows);
  // The cause is at the end of what a program wrote.
  for (const evidence of byId("errors").querySelectorAll("pre")) evidence.scrollTop = evidence.scrollHeight;
}

/** @param {object} owner @param {Problem} problem */
export function report(owner, problem) {
  problems.set(owner, problem);
  draw();
}

/** @param {object} owner */
export function withdraw(owner) {
  if (problems.delete(owner)) draw();
}
