// Following the server's versions of the sources. This alone changes what the page knows of them.

import { outdateAll, request, sleep } from "./api.js";
import { byId, fill, html } from "./dom.js";
import { report, withdraw } from "./notices.js";
import { about, setSources } from "./state.js";

const LOOK_MS = 100;
const LOOK_AFTER_SILENCE_MS = 2000;
const OWNER = {};

let latest = "";

/** @param {import("./state.js").Status} status */
function show({ phase, error, changed, notes, warnings }) {
  if (error) report(OWNER, { label: changed ? `${changed} does not work` : "It does not work", message: error });
  else if (phase === "ready") withdraw(OWNER);
  byId("phase").textContent = phase === "starting" ? `Starting ${changed || "again"}…` : "";
  document.body.dataset.phase = phase;
  fill(byId("warnings"), ...warnings.map((text) => html("p", { class: "note" }, text)));
  byId("assumed").hidden = notes.length === 0;
  byId("assumed-count").textContent = notes.length === 1 ? "1 note" : `${notes.length} notes`;
  fill(byId("assumed-list"), ...notes.map((text) => html("p", {}, text)));
}

async function look() {
  /** @type {import("./state.js").Status} */
  const status = (await request("status", {})).result;
  if (JSON.stringify(status) === latest) return;
  const isNew = status.version !== about?.version;
  if (isNew || status.phase !== "ready") outdateAll();
  show(status);
  /** @type {import("./state.js").About} */
  const described = isNew ? (await request("about", {})).result : about;
  // Another edit has come in between.
  if (described.version !== status.version) return;
  latest = JSON.stringify(status);
  document.body.dataset.version = String(status.version);
  setSources(described, status);
}

export async function follow() {
  for (;;) {
    try {
      await look();
      await sleep(LOOK_MS);
    } catch (error) {
      latest = "";
      report(OWNER, { label: "No answer", message: error instanceof Error ? error.message : String(error) });
      await sleep(LOOK_AFTER_SILENCE_MS);
    }
  }
}
