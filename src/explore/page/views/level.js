// One output, large, with overlays.

import { Lane, showCommand } from "../api.js";
import { button, checkbox, fill, html, labelled, metricFacts, picture, player, svg, tileKey, verdict } from "../dom.js";
import { about, get, getList, settings, toggle, update } from "../state.js";

const OVERLAYS = {
  regions: "regions",
  path: "path",
  visibility: "visibility",
  axial: "axial lines",
  spawn: "spawn points",
};
/** A level that is so many times as wide as high is cut into rows. */
const LONG = 4;
const MOST_ROWS = 12;
/** The gap between two rows, in tiles. */
const GAP = 1;

/** @typedef {{path: number[][], lines: [number[], number[]][], spawns: number[][], notes: string[]}} Marks */
/** @typedef {{url: string, size: number[], marks: Marks, annotated: boolean}} Drawing */

/** The picture with its marks, both in tiles. @param {Drawing} drawing */
function marked({ url, size: [width, height], marks: { path, lines, spawns }, annotated }) {
  const radius = Math.max(0.45, Math.min(width, height) / 90);
  const points = path.map((point) => point.join(",")).join(" ");
  return [
    svg("image", { href: url, width, height, preserveAspectRatio: "none", class: annotated && "smooth" }),
    ...lines.map(([[x1, y1, x2, y2], colour]) =>
      svg("line", { class: "axial", x1, y1, x2, y2, stroke: `rgb(${colour})` }),
    ),
    path.length > 0 && svg("polyline", { class: "halo", points }),
    path.length > 0 && svg("polyline", { class: "path", points }),
    ...spawns.map(([cx, cy]) => svg("circle", { class: "spawn", cx, cy, r: radius })),
  ];
}

/** The whole level, in as many rows as make its tiles largest. @param {Drawing} drawing @param {HTMLElement} frame */
function fitted(drawing, frame) {
  const [width, height] = drawing.size;
  const tileSize = (/** @type {number} */ rows) =>
    Math.min((frame.clientWidth * rows) / width, frame.clientHeight / (rows * (height + GAP)));
  let rows = 1;
  while (width > LONG * height && rows < MOST_ROWS && tileSize(rows + 1) > tileSize(rows)) rows += 1;
  const columns = Math.ceil(width / rows);
  const parts = Array.from({ length: rows }, (_, row) => {
    const place = { y: row * (height + GAP), width: columns, height };
    return svg("svg", { ...place, viewBox: `${row * columns} 0 ${columns} ${height}` }, ...marked(drawing));
  });
  const viewBox = `0 0 ${columns} ${rows * (height + GAP) - GAP}`;
  return svg("svg", { viewBox, role: "img", "aria-label": "The level" }, ...parts);
}

/** @returns {import("../state.js").View} */
export function levelView() {
  const row = () => Number(get("row", "0"));
  const back = button("Previous", () => update({ row: row() - 1, seed: null }));
  const on = button("Next", () => update({ row: row() + 1, seed: null }));
  const seed = html("input", { type: "number", min: 0, max: 2 ** 32 - 1, class: "seed" });
  seed.addEventListener("change", () => seed.reportValidity() && update({ seed: seed.value }));
  const seedField = labelled("seed", seed);
  const own = button("", () => update({ reference: null, row: null, seed: null }));
  const boxes = Object.entries(OVERLAYS).map(([name, text]) => ({
    name,
    text,
    box: checkbox((isOn) => toggle("overlays", name, isOn)),
  }));
  const overlays = html("div", { class: "tools", hidden: true }, ...boxes.map(({ text, box }) => labelled(text, box)));
  const frame = html("div", { class: "frame" });
  const panel = html("div", { class: "panel" });
  const title = html("b");
  const lane = new Lane("Level", { patience: 250, shows: [frame, panel] });

  async function refresh() {
    const reference = Boolean(about.reference && get("reference"));
    back.disabled = row() <= 0;
    on.disabled = row() + 1 >= ((reference ? about.reference_count : about.count) ?? Infinity);
    own.hidden = !reference;
    own.textContent = `Back to ${about.source}`;
    for (const { name, box } of boxes) box.checked = getList("overlays").includes(name);
    const found = await lane.askIfNew("level", {
      set: settings(),
      seed: get("seed") ? Number(get("seed")) : null,
      row: row(),
      reference,
      reference_set: Object.fromEntries(new URLSearchParams(get("reference_set"))),
      overlays: getList("overlays"),
    });
    if (!found) return;
    const { sample, size, marks, annotated, export: file } = found;
    if (sample.status !== "ok") return lane.fail(`${sample.seed ?? sample.id} failed. ${found.failure}`);
    seed.value = String(sample.seed);
    seedField.hidden = sample.seed === null;
    overlays.hidden = !found.takes_overlays;
    title.textContent = sample.seed === null ? sample.id : "";
    const isTiles = found.takes_overlays && sample.picture;
    fill(frame, isTiles ? fitted({ url: sample.picture, size, marks, annotated }, frame) : picture(sample));
    const name = `${sample.seed ?? sample.id}.${file?.extension}`;
    fill(
      panel,
      verdict(sample),
      ...marks.notes.map((/** @type {string} */ note) => html("p", { class: "hint" }, note)),
      player(file),
      html("h2", {}, "Metrics"),
      metricFacts(sample),
      file && html("p", {}, html("a", { href: file.url, download: name }, `Download .${file.extension}`)),
      tileKey(found.key),
    );
    showCommand(found.command);
  }

  const tools = html("div", { class: "tools" }, back, on, seedField, title, own);
  const element = html("div", { class: "split" }, html("div", { class: "stage" }, tools, overlays, frame), panel);
  return { element, update: refresh, leave: () => lane.cancel() };
}
