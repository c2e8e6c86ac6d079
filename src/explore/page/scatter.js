// A scatter plot on a canvas, in which a point can be picked and a box dragged.

import { html, SETS } from "./dom.js";

/** @typedef {{x: number, y: number, row: number, id: string, seed: number | null, set: Record<string, string>}} Dot */
/** @typedef {[[number, number], [number, number]]} Box The ends in x, then in y. */

const [LEFT, RIGHT, TOP, BOTTOM] = [62, 16, 12, 44];
/** A press that moves fewer pixels is a click. */
const DRAG = 6;

/** Round values between two ends. @param {number[]} ends @param {number} most */
function ticks([low, high], most) {
  const power = 10 ** Math.floor(Math.log10((high - low) / most));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((size) => (high - low) / size <= most) ?? power;
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) =>
    Number(((first + index) * step).toPrecision(12)),
  );
}

export class Scatter {
  /** The source's points, then the reference's. @type {Dot[][]} */
  sets = [];
  names = ["", ""];
  /** @type {Box | null} */
  box = null;
  /** @type {Dot | null} */
  picked = null;
  /** @type {number[][]} */
  #limits = [];

  /** @param {(dot: Dot, isReference: boolean) => void} onpick @param {(box: Box) => void} onbox */
  constructor(onpick, onbox) {
    const label = "Expressive range. The arrow keys move from point to point.";
    this.canvas = html("canvas", { tabindex: 0, role: "application", "aria-label": label });
    /** @type {number[] | null} */
    let start = null;
    const place = (/** @type {PointerEvent} */ event) => [event.offsetX, event.offsetY];
    const boxTo = (/** @type {number[]} */ end) => {
      if (!start || Math.min(Math.abs(end[0] - start[0]), Math.abs(end[1] - start[1])) < DRAG) return null;
      const corners = [start, end];
      return /** @type {Box} */ (
        [0, 1].map((axis) => corners.map((at) => this.#value(axis, at[axis])).sort((a, b) => a - b))
      );
    };
    const pick = (/** @type {Dot | undefined} */ dot) => dot && onpick(dot, !this.sets[0].includes(dot));
    this.canvas.addEventListener("pointerdown", (event) => {
      start = this.#limits.length > 0 ? place(event) : null;
      this.canvas.setPointerCapture(event.pointerId);
    });
    this.canvas.addEventListener("pointermove", (event) => {
      if (!start) return;
      this.box = boxTo(place(event)) ?? this.box;
      this.draw();
    });
    this.canvas.addEventListener("pointerup", (event) => {
      const box = boxTo(place(event));
      if (box) onbox(box);
      else if (start) pick(this.#nearest(place(event), () => true));
      start = null;
    });
    this.canvas.addEventListener("keydown", (event) => {
      const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
      if (!way) return;
      event.preventDefault();
      const from = this.picked ? this.#place(this.picked) : [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2];
      pick(this.#nearest(from, (dx, dy) => !this.picked || dx * way[0] + dy * way[1] > (event.shiftKey ? 40 : DRAG)));
    });
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  /** Takes new points, and widens the axes to hold them. @param {Dot[][]} sets @param {string[]} names */
  show(sets, names) {
    const isSamePlane = names.join() === this.names.join();
    [this.sets, this.names, this.picked] = [sets, names, null];
    this.#limits = [0, 1].map((axis) => {
      const values = [...sets.flat().map((dot) => (axis ? dot.y : dot.x)), ...(this.box?.[axis] ?? [])];
      const [low, high] = values.reduce(
        ([a, b], value) => [Math.min(a, value), Math.max(b, value)],
        [Infinity, -Infinity],
      );
      // Axes that only grow show how the cloud moves with a slider.
      const [from, to] = (isSamePlane && this.#limits[axis]) || [Infinity, -Infinity];
      const room = 0.15 * (high - low) || 0.5;
      const ends = [low < from ? low - room : from, high > to ? high + room : to];
      return ends[0] < ends[1] ? ends : [0, 1];
    });
    this.draw();
  }

  draw() {
    const [{ clientWidth: width, clientHeight: height }, pen] = [this.canvas, this.canvas.getContext("2d")];
    if (!pen || width === 0 || this.#limits.length === 0) return;
    [this.canvas.width, this.canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    pen.scale(devicePixelRatio, devicePixelRatio);
    this.#drawAxes(pen, width, height);
    const disc = (/** @type {Dot} */ dot, /** @type {number} */ radius) => {
      const [x, y] = this.#place(dot);
      pen.beginPath();
      pen.arc(x, y, radius, 0, 2 * Math.PI);
    };
    this.sets.forEach((dots, index) => {
      [pen.fillStyle, pen.globalAlpha] = [SETS[index], dots.length > 300 ? 0.35 : 0.8];
      for (const dot of dots) {
        disc(dot, dots.length > 300 ? 2.4 : 3.6);
        pen.fill();
      }
    });
    [pen.globalAlpha, pen.lineWidth, pen.strokeStyle, pen.fillStyle] = [1, 2, SETS[2], `${SETS[2]}22`];
    if (this.box) {
      const [[left, right], [bottom, top]] = this.box.map((ends, axis) => ends.map((end) => this.#pixel(axis, end)));
      pen.fillRect(left, top, right - left, bottom - top);
      pen.strokeRect(left, top, right - left, bottom - top);
    }
    if (this.picked) {
      pen.strokeStyle = "#111";
      disc(this.picked, 6);
      pen.stroke();
    }
  }

  /** @param {CanvasRenderingContext2D} pen @param {number} width @param {number} height */
  #drawAxes(pen, width, height) {
    [pen.font, pen.textBaseline] = ["13px system-ui, sans-serif", "middle"];
    for (const axis of [0, 1]) {
      pen.textAlign = axis ? "right" : "center";
      for (const value of ticks(this.#limits[axis], Math.max(3, (axis ? height : width) / 70))) {
        const at = Math.round(this.#pixel(axis, value));
        pen.fillStyle = "#e8e8e8";
        if (axis) pen.fillRect(LEFT, at, width - LEFT - RIGHT, 1);
        else pen.fillRect(at, TOP, 1, height - TOP - BOTTOM);
        pen.fillStyle = "#555";
        pen.fillText(String(value), axis ? LEFT - 6 : at, axis ? at : height - BOTTOM + 12);
      }
    }
    [pen.textAlign, pen.fillStyle] = ["center", "#222"];
    pen.fillText(this.names[0], (LEFT + width - RIGHT) / 2, height - 12);
    pen.save();
    pen.rotate(-Math.PI / 2);
    pen.fillText(this.names[1], -(TOP + height - BOTTOM) / 2, 12);
    pen.restore();
  }

  /** The pixels of an axis's two ends. @param {number} axis */
  #span(axis) {
    return axis ? [this.canvas.clientHeight - BOTTOM, TOP] : [LEFT, this.canvas.clientWidth - RIGHT];
  }

  /** @param {number} axis @param {number} value */
  #pixel(axis, value) {
    const [[from, to], [low, high]] = [this.#span(axis), this.#limits[axis]];
    return from + ((value - low) / (high - low)) * (to - from);
  }

  /** Rounded to about a pixel. @param {number} axis @param {number} pixel */
  #value(axis, pixel) {
    const [[from, to], [low, high]] = [this.#span(axis), this.#limits[axis]];
    const step = 10 ** Math.floor(Math.log10((high - low) / 200));
    return Number((Math.round((low + ((pixel - from) / (to - from)) * (high - low)) / step) * step).toPrecision(12));
  }

  /** @param {Dot} dot */
  #place(dot) {
    return [this.#pixel(0, dot.x), this.#pixel(1, dot.y)];
  }

  /** @param {number[]} from @param {(dx: number, dy: number) => boolean} isAllowed */
  #nearest(from, isAllowed) {
    const offsets = this.sets.flat().map((dot) => {
      const [x, y] = this.#place(dot);
      return { dot, dx: x - from[0], dy: y - from[1] };
    });
    const allowed = offsets.filter(({ dx, dy }) => isAllowed(dx, dy));
    return allowed.sort((a, b) => Math.hypot(a.dx, a.dy) - Math.hypot(b.dx, b.dy))[0]?.dot;
  }
}
