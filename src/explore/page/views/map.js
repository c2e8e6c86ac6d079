// The map of a world, on which settlements are dragged, or moved by the arrow keys.

import { fill, svg } from "../dom.js";

/**
 * @typedef {object} Settlement
 * @property {number} id
 * @property {string} name
 * @property {number} x
 * @property {number} y
 * @property {boolean} pinned
 * @property {number | null} territory
 * @property {number[]} districts
 * @property {{kind: string, to: number, attitude: string}[]} relations
 * @property {number} fitness
 * @property {Record<string, number>} terms
 * @property {string[]} why
 */

/**
 * @typedef {object} Stage
 * @property {string} picture
 * @property {number[]} extent
 * @property {string} design
 * @property {{name: string, colour: number[]}[]} districts
 * @property {string[]} prototypes
 */

/** A press that moves fewer pixels is a click. */
const DRAG = 5;

/** One district's share of a disc. @param {number} index @param {number} count @param {number} radius */
function slice(index, count, radius) {
  const corner = (/** @type {number} */ turn) =>
    `${radius * Math.sin(2 * Math.PI * turn)} ${-radius * Math.cos(2 * Math.PI * turn)}`;
  const arc = (/** @type {number} */ turn) => `A${radius} ${radius} 0 0 1 ${corner(turn / count)}`;
  return `M0 0L${corner(index / count)}${arc(index + 0.5)}${arc(index + 1)}Z`;
}

export class WorldMap {
  element = svg("svg", { class: "map", role: "group", "aria-label": "Map" });
  #ground = svg("image", { preserveAspectRatio: "none" });
  #links = svg("g");
  #towns = svg("g");
  /** Kept from one drawing to the next, so that they keep the focus and the pointer. @type {Map<number, SVGGElement>} */
  #marks = new Map();
  /** @type {Stage | null} */
  #stage = null;

  /**
   * @param {(id: number) => void} onselect
   * @param {(id: number, x: number, y: number) => void} onmove
   * @param {(id: number) => void} onpin
   */
  constructor(onselect, onmove, onpin) {
    this.onselect = onselect;
    this.onmove = onmove;
    this.onpin = onpin;
    fill(this.element, this.#ground, this.#links, this.#towns);
  }

  /** @param {Stage} stage */
  setStage(stage) {
    const [width, height] = stage.extent;
    this.#stage = stage;
    this.element.setAttribute("viewBox", `0 0 ${width} ${height}`);
    Object.entries({ href: stage.picture, width, height }).forEach(([name, value]) =>
      this.#ground.setAttribute(name, String(value)),
    );
  }

  /** @param {Settlement[]} settlements @param {number} selected */
  draw(settlements, selected) {
    if (!this.#stage) return;
    const { districts, extent } = this.#stage;
    const size = (Math.max(...extent) / 640) * Math.min(9, Math.max(3.5, 55 / Math.sqrt(settlements.length)));
    const byId = new Map(settlements.map((one) => [one.id, one]));
    const links = settlements.flatMap((one) => [
      one.territory !== null && svg("circle", { class: "territory", cx: one.x, cy: one.y, r: one.territory }),
      ...one.relations.map(({ to, attitude }) => {
        const emphasis = one.id === selected || to === selected ? " selected" : "";
        return svg("line", {
          class: `relation ${attitude}${emphasis}`,
          x1: one.x,
          y1: one.y,
          x2: byId.get(to)?.x,
          y2: byId.get(to)?.y,
        });
      }),
    ]);
    fill(this.#links, ...links);
    [...this.#marks].filter(([id]) => !byId.has(id)).forEach(([id, mark]) => (mark.remove(), this.#marks.delete(id)));
    for (const one of settlements) {
      const [mark, radius] = [
        this.#marks.get(one.id) ?? this.#newMark(one.id),
        one.territory === null ? size : 1.4 * size,
      ];
      const pie = one.districts.map((district, index) =>
        svg("path", { d: slice(index, one.districts.length, radius), fill: `rgb(${districts[district].colour})` }),
      );
      const pin =
        one.pinned && svg("rect", { x: -1.4 * radius, y: -1.4 * radius, width: 2.8 * radius, height: 2.8 * radius });
      fill(mark, svg("title", {}, one.name), pin, ...pie, svg("circle", { r: radius }));
      mark.classList.toggle("selected", one.id === selected);
      mark.classList.toggle("pinned", one.pinned);
      // Tab stops at one settlement, so that going on to the buttons selects no other.
      mark.tabIndex = (byId.has(selected) ? one.id === selected : one === settlements[0]) ? 0 : -1;
      mark.setAttribute("aria-label", `${one.name}, fitness ${one.fitness.toFixed(2)}${one.pinned ? ", pinned" : ""}`);
      if (!mark.classList.contains("dragged")) this.#place(mark, one.x, one.y);
    }
  }

  /** Returns where it went, which is within the map. @param {SVGGElement} mark @param {number} x @param {number} y */
  #place(mark, x, y) {
    const [left, top] = [x, y].map((value, axis) =>
      Math.min(Math.max(value, 0), (this.#stage?.extent[axis] ?? 0) * 0.9999),
    );
    [mark.dataset.x, mark.dataset.y] = [String(left), String(top)];
    mark.setAttribute("transform", `translate(${left} ${top})`);
    return [left, top];
  }

  /** @param {number} id */
  #newMark(id) {
    const mark = svg("g", { class: "settlement", role: "button", "data-id": id });
    const move = (/** @type {number} */ x, /** @type {number} */ y) => {
      if (mark.classList.contains("pinned")) return;
      const [left, top] = this.#place(mark, x, y);
      this.onmove(id, left, top);
    };
    mark.addEventListener("focus", () => this.onselect(id));
    let pressed = { x: 0, y: 0 };
    mark.addEventListener("pointerdown", (event) => {
      pressed = { x: event.clientX, y: event.clientY };
      mark.setPointerCapture(event.pointerId);
      mark.focus();
    });
    mark.addEventListener("pointermove", (event) => {
      if (!mark.hasPointerCapture(event.pointerId)) return;
      const distance = Math.hypot(event.clientX - pressed.x, event.clientY - pressed.y);
      if (distance < DRAG && !mark.classList.contains("dragged")) return;
      mark.classList.add("dragged");
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(
        this.element.getScreenCTM()?.inverse(),
      );
      move(x, y);
    });
    mark.addEventListener("lostpointercapture", () => mark.classList.remove("dragged"));
    mark.addEventListener("keydown", (event) => {
      if (event.key === "p") return this.onpin(id);
      const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
      if (!way) return;
      event.preventDefault();
      const step = Math.max(...(this.#stage?.extent ?? [])) / (event.shiftKey ? 20 : 100);
      move(Number(mark.dataset.x) + way[0] * step, Number(mark.dataset.y) + way[1] * step);
    });
    this.#marks.set(id, mark);
    this.#towns.append(mark);
    return mark;
  }
}
