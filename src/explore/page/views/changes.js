// Before and after an edit: the same seeds side by side, and how each metric moved.

import { Lane, showCommand, sleep } from "../api.js";
import { button, fill, html, image, short } from "../dom.js";
import { about, get, settings, status, step } from "../state.js";

/** Samples are kept once the sliders have rested this long. */
const REST_MS = 120;

/** @type {Record<string, string>} */
const KINDS = {
  now_fails: "now fails",
  now_lost: "can no longer be won",
  now_softlock: "now has a soft lock",
  fails_otherwise: "fails in another way",
  now_works: "no longer fails",
  now_won: "can now be won",
  size: "has another size",
};

/**
 * @typedef {object} Example
 * @property {number} seed
 * @property {string} kind
 * @property {string | null} message
 * @property {number | null} tiles_changed
 * @property {string | null} before
 * @property {string | null} now
 * @property {string | null} changes
 */

/**
 * @typedef {object} MetricChange
 * @property {string} metric
 * @property {number | null} mean_old
 * @property {number | null} mean_new
 * @property {number | null} difference
 * @property {{low: number, high: number} | null} ci
 * @property {boolean} moved
 */

/** @param {Example} example */
function sideBySide({ seed, kind, message, tiles_changed: tiles, before, now, changes }) {
  const what = KINDS[kind] ?? (tiles ? `${tiles} ${tiles === 1 ? "tile" : "tiles"} changed` : "changed");
  const open = button(`seed ${seed}`, () => step({ view: "level", seed, reference: null }), { class: "link" });
  const sides = Object.entries({ before, now, changed: changes }).map(([name, url]) =>
    html(
      "figure",
      {},
      url && image(url, `${name}, seed ${seed}`),
      html("figcaption", {}, url ? name : `${name}: none`),
    ),
  );
  const heading = html("p", {}, open, ` ${what}`, message && html("span", { class: "hint" }, `: ${message}`));
  return html("section", { class: "example" }, heading, html("div", {}, ...sides));
}

/** @param {MetricChange[]} metrics */
function table(metrics) {
  const signed = (/** @type {number | null} */ value) => (value && value > 0 ? "+" : "") + short(value);
  const rows = metrics.map(({ metric, mean_old: before, mean_new: now, difference, ci, moved }) => {
    const interval = ci && difference ? `${short(ci.low)} to ${short(ci.high)}` : "";
    const cells = [short(before), short(now), signed(difference), interval].map((text) => html("td", {}, text));
    return html("tr", { class: moved && "moved" }, html("th", {}, metric), ...cells);
  });
  const head = ["metric", "before", "now", "change", "95% interval"].map((name) => html("th", {}, name));
  return html("table", {}, html("thead", {}, html("tr", {}, ...head)), html("tbody", {}, ...rows));
}

/** @returns {import("../state.js").View} */
export function changesView() {
  const finding = html("p", { class: "said", id: "finding" });
  const sides = html("p", { class: "hint" });
  const examples = html("div", { class: "examples" });
  const numbers = html("div", { class: "panel", id: "moves" });
  const body = html("div", { class: "split changes" }, html("div", { class: "stage" }, finding, examples), numbers);
  const lane = new Lane("Comparing", { patience: 250, shows: [body] });
  const pinning = new Lane("Pinning");
  const pin = button("Pin this version as before", () => pinning.ask("pin", { set: settings(), pinned: true }));
  const unpin = button("Unpin", () => pinning.ask("pin", { set: {}, pinned: false }));
  /** @type {number | null} */
  let comparedWith = null;

  async function update() {
    unpin.hidden = !status.pinned;
    pin.disabled = status.phase !== "ready";
    if (comparedWith !== status.before) lane.cancel();
    comparedWith = status.before;
    if (status.before === null) {
      lane.markOld(false);
      finding.textContent = "Save an edit to the generator, or pin this version and move a slider.";
      return;
    }
    const found = await lane.askIfNew("changes", { set: settings() });
    if (!found) return;
    const [before, now] = found.settings.map((/** @type {string} */ text) => (text ? ` with ${text}` : ""));
    const pinned = status.pinned ? ", pinned" : "";
    sides.textContent = `Before: version ${found.version}${before}${pinned}. Now: version ${about.version}${now}.`;
    finding.textContent = found.diff.finding;
    fill(examples, ...found.examples.map(sideBySide));
    const first = examples.querySelector("img");
    first?.addEventListener("load", () =>
      examples.classList.toggle("wide", first.naturalWidth > 2.5 * first.naturalHeight),
    );
    const warnings = found.warnings.map((/** @type {string} */ text) => html("p", { class: "note" }, text));
    const how = `Means over the same ${found.diff.samples} seeds. A metric in bold has moved beyond chance.`;
    fill(numbers, ...warnings, table(found.diff.metrics), html("p", { class: "hint" }, how));
    showCommand(found.command);
  }

  const tools = html("div", { class: "tools" }, sides, unpin, pin);
  return { element: html("div", { class: "stage" }, tools, body), update, leave: () => lane.cancel() };
}

/**
 * In every view: keeps samples for the next edit to be compared with, and says in a line what the latest one did.
 * @returns {import("../state.js").View}
 */
export function sinceEdit() {
  const keeping = new Lane("Keeping samples", { isSilent: true });
  const comparing = new Lane("Comparing", { isSilent: true });
  const element = html("p", { hidden: true });
  let question = "";
  let version = 0;

  /** @param {string} asked @param {boolean} followsEdit */
  async function refresh(asked, followsEdit) {
    keeping.cancel();
    comparing.cancel();
    fill(element);
    await sleep(REST_MS);
    if (asked !== question) return;
    const set = settings();
    if (await keeping.ask("keep", { set })) element.dataset.kept = new URLSearchParams(set).toString();
    if (asked !== question || !followsEdit || status.before === null) return;
    const found = await comparing.ask("changes", { set: settings() });
    if (!found) return;
    const compare = button("Before and after", () => step({ view: "changes" }));
    const since = status.pinned ? "Since the pinned version" : `${status.changed || "Reloaded"}`;
    fill(element, html("b", {}, since), html("span", {}, found.diff.finding), compare);
    show();
  }

  function show() {
    element.hidden = !element.firstChild || ["changes", "world"].includes(get("view"));
  }

  function update() {
    const asked = JSON.stringify([about.version, status.phase, settings()]);
    if (asked !== question) {
      question = asked;
      refresh(asked, version > 0 && version !== about.version);
      version = about.version;
    }
    show();
  }

  return { element, update };
}
