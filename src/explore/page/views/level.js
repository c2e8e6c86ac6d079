// One output, large, with overlays.

import { Lane, showCommand } from "../api.js";
import { button, checkbox, fill, html, labelled, metricFacts, picture, player, svg, tileKey, verdict } from "../dom.js";
import { get, getList, settings, toggle, update } from "../state.js";

const OVERLAYS = {
  regions: "regions",
  path: "path",
  visibility: "visibility",
  axial: "axial lines",
  spawn: "spawn points",
};

/** @typedef {{path: number[][], lines: [number[], number[]][], spawns: number[][], notes: string[]}} Marks */

/** The picture with its marks, both in tiles. @param {string} url @param {number[]} size @param {Marks} marks
 * @param {boolean} annotated Whether the picture has more than a pixel for each tile. */
function marked(url, [width, height], { path, lines, spawns }, annotated) {
  const radius = Math.max(0.45, Math.max(width, height) / 90);
  const points = path.map((point) => point.join(",")).join(" ");
  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "The level" },
    svg("image", { href: url, width, height, preserveAspectRatio: "none", class: annotated && "smooth" }),
    ...lines.map(([[x1, y1, x2, y2], colour]) =>
      svg("line", { class: "axial", x1, y1, x2, y2, stroke: `rgb(${colour})` }),
    ),
    path.length > 0 && svg("polyline", { class: "halo", points }),
    path.length > 0 && svg("polyline", { class: "path", points }),
    ...spawns.map(([cx, cy]) => svg("circle", { class: "spawn", cx, cy, r: radius })),
  );
}

/** @param {import("../state.js").About} about @returns {import("../state.js").View} */
export function levelView(about) {
  const lane = new Lane("Level", 250);
  const row = () => Number(get("row", "0"));
  const [back, on] = [-1, 1].map((step) =>
    button(step < 0 ? "Previous" : "Next", () => update({ row: row() + step, seed: null })),
  );
  const seed = html("input", { type: "number", min: 0, max: 2 ** 31 - 1, class: "seed" });
  seed.addEventListener("change", () => seed.reportValidity() && update({ seed: seed.value }));
  const own = button(`Back to ${about.source}`, () => update({ reference: null, row: null, seed: null }));
  const boxes = Object.entries(OVERLAYS).map(([name, text]) => ({
    name,
    text,
    box: checkbox((on) => toggle("overlays", name, on)),
  }));
  const overlays = html(
    "fieldset",
    {},
    html("legend", {}, "Overlays"),
    ...boxes.map(({ text, box }) => labelled(text, box)),
  );
  const [frame, notes, details, title] = [
    html("div", { class: "frame" }),
    html("div", { id: "notes" }),
    html("div"),
    html("b"),
  ];
  const seedField = labelled("seed", seed);

  async function refresh() {
    const reference = Boolean(get("reference"));
    [back.disabled, on.disabled, own.hidden] = [
      row() <= 0,
      !reference && row() + 1 >= (about.count ?? Infinity),
      !reference,
    ];
    boxes.forEach(({ name, box }) => (box.checked = getList("overlays").includes(name)));
    const request = {
      set: settings(),
      seed: get("seed") ? Number(get("seed")) : null,
      row: row(),
      reference,
      reference_set: Object.fromEntries(new URLSearchParams(get("reference_set"))),
      overlays: getList("overlays"),
    };
    const found = await lane.askIfNew("level", request);
    if (!found) return;
    const { sample, size, marks, export: file } = found;
    [seed.value, seedField.hidden, overlays.hidden] = [String(sample.seed), sample.seed === null, !size];
    title.textContent = sample.seed === null ? sample.id : "";
    fill(frame, size && sample.picture ? marked(sample.picture, size, marks, found.annotated) : picture(sample));
    // A platformer level would be a thin line if it had to fit, so it scrolls instead.
    frame.classList.toggle("long", Boolean(size) && size[0] > 5 * size[1]);
    fill(notes, ...marks.notes.map((/** @type {string} */ note) => html("p", { class: "hint" }, note)));
    const download =
      file &&
      html(
        "a",
        { href: file.url, download: `${sample.seed ?? sample.id}.${file.extension}` },
        `Download .${file.extension}`,
      );
    fill(
      details,
      verdict(sample),
      tileKey(found.key),
      player(file),
      html("h2", {}, "Metrics"),
      metricFacts(sample),
      download,
    );
    showCommand(found.command);
  }

  const stage = html(
    "div",
    { class: "stage" },
    html("div", { class: "tools" }, back, on, seedField, title, own),
    frame,
  );
  const element = html("div", { class: "split" }, stage, html("div", { class: "panel" }, overlays, notes, details));
  return { element, update: refresh, leave: () => lane.cancel() };
}
