// The sliders, which keep their curves up to date and light each other up.

import { Lane, sleep } from "./api.js";
import { button, fill, html, labelled, menu, offerIn, short } from "./dom.js";
import { Slider } from "./slider.js";
import { about, metric, setting, settings, status, step, update, valueOf } from "./state.js";

/** Curves wait for a pause in the dragging, which leaves the cores to the samples. */
const PAUSE_MS = 180;
/** Moves of one slider that are closer than this are one gesture. */
const GESTURE_MS = 1200;

/** @returns {import("./state.js").View} */
export function sidebar() {
  const curves = new Lane("Curves", { isMinor: true });
  const highlights = new Lane("Highlighting", { patience: 400, isSilent: true });
  /** @type {Slider[]} */
  let sliders = [];
  /** What each slider's curve was drawn for. @type {Map<Slider, string>} */
  const drawn = new Map();
  let gesture = { name: "", from: "", at: 0 };
  let [round, lastKey] = [0, ""];

  /** Figure 7 of Cook et al. @param {Slider} moved @param {string} before */
  async function highlight(moved, before) {
    const [name, at, to] = [moved.param.name, performance.now(), valueOf(moved.param)];
    gesture = { name, at, from: gesture.name === name && at - gesture.at < GESTURE_MS ? gesture.from : before };
    const { from } = gesture;
    if (from === to) {
      highlights.cancel();
      return sliders.forEach((slider) => slider.light(0, ""));
    }
    const found = await highlights.ask("highlight", { set: settings(), param: name, metric: metric(), from, to });
    if (!found) return;
    for (const slider of sliders) {
      const own = found.highlights.find((/** @type {{param: string}} */ one) => one.param === slider.param.name);
      const share = own?.shift && found.span ? own.shift / found.span : 0;
      const why =
        own &&
        `${name} from ${from} to ${to} moves this curve by ${short(own.shift)}, and its shape by ${short(own.shape)}`;
      slider.light(Math.min(1, Math.sqrt(1.5 * share)), why ?? "");
    }
  }

  /** @param {Slider} slider */
  function wanted(slider) {
    const set = settings();
    delete set[slider.param.name];
    const request = { set, param: slider.param.name, metric: metric() };
    return { request, key: JSON.stringify([request, slider.wantsSmoothing, about.version, status.phase]) };
  }

  async function refresh() {
    const mine = ++round;
    const outdated = sliders.filter((slider) => !slider.param.fixed && drawn.get(slider) !== wanted(slider).key);
    outdated.forEach((slider) => slider.markOutdated());
    outdated.sort((a, b) => Number(b.wantsSmoothing) - Number(a.wantsSmoothing));
    curves.cancel();
    await sleep(PAUSE_MS);
    for (const slider of outdated) {
      if (mine !== round) return;
      const [{ request, key }, isSmoothed] = [wanted(slider), slider.wantsSmoothing];
      const found = await curves.ask(isSmoothed ? "smooth" : "curve", request);
      // The other curves would fail alike, and as slowly.
      if (!found) return;
      drawn.set(slider, key);
      if (isSmoothed) slider.showSmoothed(found);
      else slider.showCurve(found);
    }
  }

  const metrics = menu([], (name) => update({ metric: name }));
  const reset = button("Reset", () => step(setting(Object.fromEntries(about.params.map(({ name }) => [name, null])))));
  const free = html("div");
  const fixed = html("div");
  const folded = html("details", {}, html("summary", {}, "Fixed parameters"), fixed);

  /** An edit may have added, changed or removed parameters. */
  function makeSliders() {
    if (JSON.stringify(sliders.map(({ param }) => param)) === JSON.stringify(about.params)) return;
    sliders = about.params.map((param) => new Slider(param, highlight));
    drawn.clear();
    fill(free, ...sliders.map((slider) => !slider.param.fixed && slider.element));
    fill(fixed, ...sliders.map((slider) => slider.param.fixed && slider.element));
  }

  return {
    element: html("div", {}, html("div", { class: "tools" }, labelled("Curves of", metrics), reset), free, folded),
    update() {
      makeSliders();
      folded.hidden = !fixed.firstChild;
      offerIn(
        metrics,
        about.metrics.map(({ name }) => name),
        metric(),
      );
      metrics.title = about.metrics.find(({ name }) => name === metrics.value)?.definition ?? "";
      sliders.forEach((slider) => slider.update());
      const key = sliders.map((slider) => wanted(slider).key).join();
      if (key !== lastKey) refresh();
      // What one move lit up says nothing of settings that came another way.
      if (key !== lastKey && performance.now() - gesture.at > GESTURE_MS) sliders.forEach((one) => one.light(0, ""));
      lastKey = key;
    },
  };
}
