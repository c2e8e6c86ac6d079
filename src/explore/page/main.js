// The frame: tabs, the sidebar and the command line. Each view draws itself from the state.

import { Lane } from "./api.js";
import { button, byId, fill } from "./dom.js";
import { sidebar } from "./sidebar.js";
import { get, update, watch } from "./state.js";
import { adjectivesView } from "./views/adjectives.js";
import { levelView } from "./views/level.js";
import { parametersView } from "./views/parameters.js";
import { rangeView } from "./views/range.js";
import { worldView } from "./views/world.js";

/** @param {import("./state.js").About} about */
function start(about) {
  const [isGenerator, hasContent] = [about.kind === "generator", about.kind !== "table"];
  const tabs = [
    { name: "parameters", title: isGenerator ? "Parameters" : "Levels", make: parametersView, applies: hasContent },
    { name: "range", title: "Range", make: rangeView, applies: true },
    { name: "level", title: "Level", make: levelView, applies: hasContent },
    { name: "adjectives", title: "Adjectives", make: adjectivesView, applies: isGenerator },
    { name: "world", title: "World", make: worldView, applies: true },
  ].filter((tab) => tab.applies);
  const views = tabs.map((tab) => ({
    name: tab.name,
    view: tab.make(about),
    tab: button(tab.title, () => update({ view: tab.name })),
  }));
  const sliders = sidebar(about);
  /** @type {(typeof views)[number] | undefined} */
  let shown;

  function render() {
    const wanted = views.find(({ name }) => name === get("view")) ?? views[0];
    if (wanted !== shown) {
      shown?.view.leave?.();
      shown = wanted;
      fill(byId("view"), wanted.view.element);
      views.forEach(({ tab }) => tab.setAttribute("aria-current", String(tab === wanted.tab)));
    }
    byId("sidebar").hidden = !isGenerator || wanted.name === "world";
    wanted.view.update();
    if (!byId("sidebar").hidden) sliders.update();
  }

  document.title = `${about.source} · pcgkit`;
  byId("source").textContent = about.source;
  fill(byId("tabs"), ...views.map(({ tab }) => tab));
  fill(byId("sidebar"), sliders.element);
  byId("copy").addEventListener("click", () => navigator.clipboard.writeText(byId("command").textContent ?? ""));
  watch(render);
  render();
}

const about = await new Lane("Starting").ask("about", {});
if (about) start(about);
