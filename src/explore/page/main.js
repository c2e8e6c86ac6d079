// The frame: tabs, the sidebar and the command line. Each view draws itself from the state.

import { Lane, showCommand } from "./api.js";
import { button, byId, fill } from "./dom.js";
import { follow } from "./live.js";
import { sidebar } from "./sidebar.js";
import { about, get, step, watch } from "./state.js";
import { adjectivesView } from "./views/adjectives.js";
import { changesView, sinceEdit } from "./views/changes.js";
import { levelView } from "./views/level.js";
import { parametersView } from "./views/parameters.js";
import { rangeView } from "./views/range.js";
import { worldView } from "./views/world.js";

const isGenerator = () => about.kind === "generator";
const hasContent = () => about.kind !== "table";
const always = () => true;

const tabs = [
  { name: "parameters", title: "Parameters", view: parametersView(), applies: hasContent },
  { name: "changes", title: "Changes", view: changesView(), applies: isGenerator },
  { name: "range", title: "Range", view: rangeView(), applies: always },
  { name: "level", title: "Level", view: levelView(), applies: hasContent },
  { name: "adjectives", title: "Adjectives", view: adjectivesView(), applies: isGenerator },
  { name: "world", title: "World", view: worldView(), applies: always },
].map((tab) => ({ ...tab, button: button(tab.title, () => step({ view: tab.name })) }));
const sliders = sidebar();
const latestEdit = sinceEdit();
/** @type {(typeof tabs)[number] | undefined} */
let shown;

function render() {
  document.title = `${about.source} · pcgkit`;
  byId("source").textContent = about.source;
  byId("source").title = about.source;
  tabs[0].button.textContent = isGenerator() ? "Parameters" : "Levels";
  const offered = tabs.filter((tab) => tab.applies());
  const wanted = offered.find(({ name }) => name === get("view")) ?? offered[0];
  for (const tab of tabs) {
    tab.button.hidden = !offered.includes(tab);
    tab.button.setAttribute("aria-current", String(tab === wanted));
  }
  if (wanted !== shown) {
    shown?.view.leave?.();
    showCommand("");
    shown = wanted;
    fill(byId("view"), wanted.view.element);
  }
  byId("sidebar").hidden = !isGenerator() || wanted.name === "world";
  wanted.view.update();
  if (isGenerator()) latestEdit.update();
  if (!byId("sidebar").hidden) sliders.update();
}

const reloading = new Lane("Reloading", { outlastsEdits: true });
fill(byId("tabs"), ...tabs.map((tab) => tab.button));
fill(byId("sidebar"), sliders.element);
fill(byId("edit"), latestEdit.element);
byId("copy").addEventListener("click", () => navigator.clipboard.writeText(byId("command").textContent ?? ""));
byId("reload").addEventListener("click", () => reloading.ask("reload", {}));
watch(render);
follow();
