// Labelling samples by keyboard, and training on the labels. The server keeps the labels and the order of the words.

import { Lane, Queue, showCommand } from "../api.js";
import { button, fill, html, labelled, picture, player, short } from "../dom.js";

/** Each press of a word's key takes it to the next of these; null is unsaid. */
const DEGREES = [null, "", "very ", "not "];
const MOST_WORDS = 9;

/** @typedef {{set: Record<string, string>, seed: number, description?: string}} ToLabel */

/** @param {string} list */
function itemsOf(list) {
  return list
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);
}

/** @param {(model: string) => void} ontrained @returns {import("../state.js").View} */
export function labelling(ontrained) {
  const field = html("input", { placeholder: "open, cramped, winding", class: "grow" });
  const more = html("input", { placeholder: "slightly eerie", class: "grow" });
  const frame = html("div", { class: "frame", tabindex: 0, id: "labelled", "aria-label": "The sample to label" });
  const chips = html("div", { class: "chips" });
  const count = html("p", { class: "hint", id: "label-count" });
  const skills = html("div", { id: "skills" });
  const sound = html("div");
  const queue = new Queue("Labelling");
  const content = new Lane("Sampling", { shows: [frame] });
  const training = new Lane("Training", { outlastsEdits: true });
  /** @type {ToLabel | null} */
  let current = null;
  /** @type {string[]} */
  let words = [];
  /** @type {Map<string, number>} */
  const degrees = new Map();
  let skipped = 0;
  let isBusy = false;

  function drawChips() {
    const chip = (/** @type {string} */ word, /** @type {number} */ index) => {
      const degree = degrees.get(word) ?? 0;
      const element = button("", () => cycle(word), { "data-degree": degree });
      return fill(element, html("kbd", {}, String(index + 1)), (DEGREES[degree] ?? "") + word);
    };
    fill(chips, ...words.map(chip));
  }

  /** The picture takes the focus after everything, or Enter would press the last button again. @param {string} word */
  function cycle(word) {
    degrees.set(word, ((degrees.get(word) ?? 0) + 1) % DEGREES.length);
    drawChips();
    frame.focus();
  }

  /** @param {string} description */
  function fillIn(description) {
    degrees.clear();
    const others = itemsOf(description).filter((item) => {
      const word = words.find((known) => DEGREES.some((degree) => degree !== null && degree + known === item));
      if (word) degrees.set(word, DEGREES.indexOf(item.slice(0, -word.length)));
      return !word;
    });
    more.value = others.join(", ");
    drawChips();
  }

  async function showSample() {
    if (!current) return;
    const shown = await content.askIfNew("level", { set: current.set, seed: current.seed });
    if (!shown) return;
    fill(frame, picture(shown.sample));
    fill(sound, player(shown.export));
    showCommand(shown.command);
  }

  /**
   * Does something, and on success shows the sample that it gives, or else the next. Keys do nothing meanwhile, or
   * they would label the wrong one.
   * @param {() => Promise<Partial<ToLabel> | undefined>} act
   */
  async function advance(act) {
    if (isBusy) return;
    isBusy = true;
    const done = await act();
    const next = done && (await queue.ask("next-label", { skipped }));
    if (done && next) {
      current = done.set ? /** @type {ToLabel} */ (done) : next;
      if (document.activeElement !== field) takeWords(next.words);
      fillIn(done.description ?? "");
      content.cancel();
      await showSample();
      count.textContent = `${next.labelled} labelled, in ${next.file}`;
    }
    isBusy = false;
  }

  /** @param {string[]} list */
  function takeWords(list) {
    words = list.slice(0, MOST_WORDS);
    field.value = words.join(", ");
    drawChips();
  }

  function save() {
    frame.focus();
    const said = words.flatMap((word) => (degrees.get(word) ? [DEGREES[degrees.get(word) ?? 0] + word] : []));
    const description = [...said, more.value.trim()].filter(Boolean).join(", ");
    // What is in the frame is then not the sample that would be labelled.
    if (!description || !current || frame.classList.contains("old")) return;
    const label = { set: current.set, seed: current.seed, description };
    advance(() => queue.ask("label", label));
  }

  function skip() {
    frame.focus();
    advance(async () => {
      skipped += 1;
      return {};
    });
  }

  function undo() {
    frame.focus();
    advance(() => queue.ask("undo-label", {}));
  }

  async function train() {
    frame.focus();
    const found = await training.ask("train", {});
    if (!found) return;
    const row = (/** @type {{adjective: string, skill: number | null, learnt: boolean}} */ word) =>
      html("p", {}, `${word.adjective}: skill ${short(word.skill)}${word.learnt ? "" : ", not learnt"}`);
    fill(
      skills,
      html("h2", {}, `Trained on ${found.examples}`),
      button("Generate from words", () => ontrained(found.model)),
      ...found.warnings.map((/** @type {string} */ text) => html("p", { class: "note" }, text)),
      ...found.adjectives.map(row),
      html("code", {}, found.command),
    );
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.key === "Enter" && (event.target === frame || event.target === more)) return save();
    if (event.target instanceof HTMLInputElement || isBusy || event.ctrlKey || event.metaKey || event.altKey) return;
    const word = words[Number(event.key) - 1];
    if (word) cycle(word);
    else if (event.key === "s") skip();
    else if (event.key === "u") undo();
  }

  field.addEventListener("change", () => {
    takeWords(itemsOf(field.value));
    frame.focus();
    queue.ask("next-label", { skipped, words });
  });
  const keys =
    "On the picture: a word's digit cycles through yes, very, not and unsaid. Enter saves, S skips, U undoes.";
  const actions = [button("Save", save, { class: "primary" }), button("Skip", skip), button("Undo", undo)];
  const panel = html(
    "div",
    { class: "panel" },
    labelled("Words", field),
    chips,
    labelled("Also", more),
    html("div", { class: "tools" }, ...actions, button("Train", train)),
    html("p", { class: "hint" }, keys),
    sound,
    count,
    skills,
  );
  return {
    element: html("div", { class: "split", onkeydown }, html("div", { class: "stage" }, frame), panel),
    update: () => (current ? showSample() : advance(async () => ({}))),
    leave: () => content.cancel(),
  };
}
