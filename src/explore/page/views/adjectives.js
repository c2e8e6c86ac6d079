// The two modes for adjectives: using a model, and teaching one.

import { showCommand } from "../api.js";
import { button, fill, html } from "../dom.js";
import { get, update } from "../state.js";
import { labelling } from "./labelling.js";
import { wordsView } from "./words.js";

/** @returns {import("../state.js").View} */
export function adjectivesView() {
  const modes = [
    { name: "", title: "From words", view: wordsView() },
    { name: "label", title: "Label and train", view: labelling((model) => update({ mode: null, model })) },
  ].map((mode) => ({ ...mode, tab: button(mode.title, () => update({ mode: mode.name })) }));
  const body = html("div", { class: "body" });
  const tabs = html("nav", { "aria-label": "Modes" }, ...modes.map(({ tab }) => tab));
  const leave = () => modes.forEach(({ view }) => view.leave?.());
  return {
    element: html("div", { class: "stage" }, tabs, body),
    update() {
      const wanted = modes.find(({ name }) => name === get("mode")) ?? modes[0];
      modes.forEach((mode) => mode.tab.setAttribute("aria-current", String(mode === wanted)));
      if (body.firstChild !== wanted.view.element) {
        leave();
        showCommand("");
        fill(body, wanted.view.element);
      }
      return wanted.view.update();
    },
    leave,
  };
}
