// The sliders, which keep their curves up to date and light each other up.

import { Lane, showCommand, sleep } from "./api.js";
import { button, html, labelled, menu, short } from "./dom.js";
import { Slider } from "./slider.js";
import { metric, setting, settings, update, valueOf } from "./state.js";

/** Curves wait for a pause in the dragging, which leaves the cores to the samples. */
const PAUSE_MS = 180;
/** Moves of one slider that are closer than this are one gesture. */
const GESTURE_MS = 1200;

/** @param {import("./state.js").About} about @returns {import("./state.js").View} */
export function sidebar(about) {
  const [curves, highlights] = [new Lane("Curves"), new Lane("Highlighting", 400)];
  const sliders = about.params.map((param) => new Slider(param, highlight, showCommand));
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
    const found = await highlights.ask("highlight", { set: settings(), param: name, metric: metric(about), from, to });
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
    const request = { set, param: slider.param.name, metric: metric(about) };
    return { request, key: JSON.stringify([request, slider.wantsSmoothing]) };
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
      if (!found) continue;
      drawn.set(slider, key);
      if (isSmoothed) slider.showSmoothed(found);
      else slider.showCurve(found);
      if (isSmoothed && document.activeElement === slider.switch) showCommand(found.command);
    }
  }

  const metrics = menu(
    about.metrics.map(({ name }) => name),
    (name) => update({ metric: name }),
  );
  const reset = button("Reset", () => {
    update(setting(Object.fromEntries(Object.keys(settings()).map((name) => [name, null]))));
  });
  const [free, fixed] = [false, true].map((isFixed) => sliders.filter(({ param }) => param.fixed === isFixed));
  const element = html(
    "div",
    {},
    html("div", { class: "tools" }, labelled("Curves of", metrics), reset),
    ...free.map((slider) => slider.element),
    fixed.length > 0 &&
      html("details", {}, html("summary", {}, "Fixed parameters"), ...fixed.map((one) => one.element)),
  );
  return {
    element,
    update() {
      metrics.value = metric(about);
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
