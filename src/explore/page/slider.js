// One parameter's control: its value, a raw or smoothed slider, and its curve beneath.

import { button, checkbox, fill, html, labelled, menu, SETS, svg } from "./dom.js";
import { getList, setting, toggle, update, valueOf } from "./state.js";

/** @typedef {{low: number, high: number}} Interval */
/** @typedef {{value: number | string | boolean, mean: number | null, band: Interval | null}} Point */
/** @typedef {{curve: {finding: string, points: Point[]}, command: string}} Curve */
/**
 * @typedef {object} Smoothed
 * @property {string} finding
 * @property {{label: string, positions: Interval}[]} segments
 * @property {number[]} values
 * @property {number[]} expected
 * @property {string} command
 */

const STEPS = 200;

export class Slider {
  /** @type {Smoothed | null} */
  #smoothed = null;
  #plot = svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" });

  /**
   * @param {import("./state.js").Param} param
   * @param {(slider: Slider, from: string) => void} onmove Called after each move, with the value before it.
   */
  constructor(param, onmove) {
    this.param = param;
    this.explanation = html("p", { class: "hint", hidden: true });
    this.isNumber = param.type === "float" || param.type === "int";
    const set = (/** @type {string} */ value) => {
      const from = valueOf(param);
      if (value === from) return;
      update(setting({ [param.name]: value === String(param.value) ? null : value }));
      onmove(this, from);
    };
    const step = param.type === "int" ? 1 : "any";
    this.field = this.isNumber
      ? html("input", { type: "number", min: param.min, max: param.max, step })
      : menu(param.values ?? ["false", "true"], set);
    this.field.setAttribute("aria-label", `${param.name}, value`);
    if (this.isNumber) {
      this.field.addEventListener(
        "change",
        () => this.field.value && this.field.reportValidity() && set(this.field.value),
      );
    }
    this.range = html("input", { type: "range", min: 0, "aria-label": param.name });
    this.range.addEventListener("input", () => set(this.#valueAt(this.range.valueAsNumber / Number(this.range.max))));
    this.switch = checkbox((on) => toggle("smooth", param.name, on));
    this.switch.setAttribute("aria-label", `Smooth ${param.name}`);
    this.name = html("b", { title: param.doc }, param.name);
    this.figure = button("", () => (this.explanation.hidden = !this.explanation.hidden), {
      class: "curve",
      hidden: param.fixed,
    });
    this.figure.append(this.#plot);
    this.note = html("p", { class: "hint" });
    const head = html(
      "div",
      {},
      this.name,
      this.isNumber && !param.fixed && labelled("smooth", this.switch),
      this.field,
    );
    const parts = [head, this.isNumber && this.range, this.figure, this.note, this.explanation];
    this.element = html("section", { class: "slider", "data-param": param.name }, ...parts);
  }

  get wantsSmoothing() {
    return this.isNumber && getList("smooth").includes(this.param.name);
  }

  /** Shows the state's value. */
  update() {
    const [value, { min = 0, max = 1, type }] = [valueOf(this.param), this.param];
    if (!this.wantsSmoothing) this.#smoothed = null;
    this.switch.checked = this.wantsSmoothing;
    this.field.value = value;
    if (!this.isNumber) return;
    const steps = type === "int" && !this.#smoothed ? Math.min(max - min, 4096) : STEPS;
    const isInPlace = this.range.max === String(steps) && this.#valueAt(this.range.valueAsNumber / steps) === value;
    this.range.max = String(steps);
    // Several positions may give one value, and the thumb must not jump back among them while it is moved.
    if (!isInPlace) this.range.valueAsNumber = steps * this.#positionOf(Number(value));
    this.range.setAttribute("aria-valuetext", value);
  }

  /** @param {number} strength From 0 to 1. @param {string} why */
  light(strength, why) {
    this.name.style.background = `rgb(230 159 0 / ${0.75 * strength})`;
    this.name.dataset.lit = strength.toFixed(2);
    this.name.title = why || this.param.doc;
  }

  markOutdated() {
    this.figure.classList.add("outdated");
  }

  /** @param {Curve} found */
  showCurve({ curve: { points, finding }, command }) {
    this.#smoothed = null;
    const at = (/** @type {Point} */ point, /** @type {number} */ index) =>
      this.isNumber ? this.#positionOf(Number(point.value)) : (index + 0.5) / points.length;
    const height = heights(points.flatMap(({ mean, band }) => [mean, band?.low, band?.high]));
    const marks = points.flatMap((point, index) => {
      const [x, next] = [100 * at(point, index), points[index + 1]];
      if (point.mean === null) return [];
      if (!this.isNumber || next?.mean == null) {
        const half = this.isNumber ? 0.4 : 35 / points.length;
        return [svg("path", { class: "mean", d: `M${x - half} ${height(point.mean)}h${2 * half}` })];
      }
      const nextX = 100 * at(next, index + 1);
      const [a, b] = [point, next].map(({ band, mean }) => [height(band?.low ?? mean), height(band?.high ?? mean)]);
      return [
        svg("path", { class: "band", d: `M${x} ${a[0]}L${nextX} ${b[0]}V${b[1]}L${x} ${a[1]}Z` }),
        svg("path", { class: "mean", d: `M${x} ${height(point.mean)}L${nextX} ${height(next.mean)}` }),
      ];
    });
    this.#show(marks, finding, command, "");
  }

  /** @param {Smoothed} found */
  showSmoothed(found) {
    this.#smoothed = found.values.length > 0 ? found : null;
    const [height, last] = [heights(found.expected), found.expected.length - 1];
    const marks = found.segments.flatMap(({ positions: { low, high } }, index) => {
      const inside = found.expected.flatMap((mean, step) =>
        step / last >= low && step / last <= high ? [`${(100 * step) / last},${height(mean)}`] : [],
      );
      const colour = SETS[index % SETS.length];
      return [
        svg("rect", { class: "segment", x: 100 * low, width: 100 * (high - low), height: 100, fill: colour }),
        svg("polyline", { points: inside.join(" "), stroke: colour }),
      ];
    });
    const labels = found.segments.map((segment) => segment.label).join(", then ");
    this.#show(marks, found.finding, found.command, this.#smoothed ? `smoothed: ${labels}` : found.finding);
  }

  /** @param {SVGElement[]} marks @param {string} finding @param {string} command @param {string} note */
  #show(marks, finding, command, note) {
    fill(this.#plot, ...marks);
    this.figure.title = finding;
    this.figure.ariaLabel = finding;
    this.note.textContent = note;
    fill(this.explanation, finding, html("code", {}, command));
    this.figure.classList.remove("outdated");
    this.update();
  }

  /** @param {number} position */
  #valueAt(position) {
    const { min = 0, max = 1, scale, type } = this.param;
    const raw = scale === "log" ? min * (max / min) ** position : min + position * (max - min);
    const value = this.#smoothed?.values[Math.round(position * (this.#smoothed.values.length - 1))] ?? raw;
    const digits = 4 + Math.max(0, Math.ceil(Math.log10(Math.abs(value) / (max - min))));
    const rounded = type === "int" ? Math.round(value) : Number(value.toPrecision(Math.min(digits, 17)));
    return String(Math.min(max, Math.max(min, rounded)));
  }

  /** @param {number} value */
  #positionOf(value) {
    const { min = 0, max = 1, scale } = this.param;
    if (!this.#smoothed)
      return scale === "log" ? Math.log(value / min) / Math.log(max / min) : (value - min) / (max - min);
    const distances = this.#smoothed.values.map((stop) => Math.abs(stop - value));
    const least = Math.min(...distances);
    return (distances.indexOf(least) + distances.lastIndexOf(least)) / 2 / (distances.length - 1);
  }
}

/** Maps values onto the plot's height. @param {(number | null | undefined)[]} values */
function heights(values) {
  const numbers = values.flatMap((value) => (value == null ? [] : [value]));
  const [low, high] = [Math.min(...numbers), Math.max(...numbers)];
  return (/** @type {number | null} */ value) => (high > low ? 92 - (84 * ((value ?? low) - low)) / (high - low) : 50);
}
