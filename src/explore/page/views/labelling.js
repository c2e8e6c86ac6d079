// Labelling samples by keyboard, and training on the labels.

import { Lane, Queue, showCommand } from "../api.js";
import { button, fill, html, labelled, picture, player, short } from "../dom.js";
import { get, update } from "../state.js";

/** Each press of a word's key takes it to the next of these; null is unsaid. */
const DEGREES = [null, "", "very ", "not "];
const MOST_WORDS = 9;

/** @param {() => void} ontrained @returns {import("../state.js").View} */
export function labelling(ontrained) {
  const [queue, training] = [new Queue("Labelling"), new Lane("Training")];
  /** @type {{set: Record<string, string>, seed: number} | null} */
  let current = null;
  /** @type {Map<string, number>} */
  const degrees = new Map();
  let [skipped, isBusy, known] = [0, false, /** @type {string[]} */ ([])];
  const words = () =>
    (get("labels") ? get("labels").split(",") : known)
      .map((word) => word.trim())
      .filter(Boolean)
      .slice(0, MOST_WORDS);
  const field = html("input", { placeholder: "open, cramped, winding", class: "grow" });
  const more = html("input", { placeholder: "slightly eerie", class: "grow" });
  const frame = html("div", { class: "frame", tabindex: 0, id: "labelled", "aria-label": "The sample to label" });
  const [chips, count, skills] = [
    html("div", { class: "chips" }),
    html("p", { class: "hint", id: "label-count" }),
    html("div", { id: "skills" }),
  ];
  const sound = html("div");
  field.addEventListener("change", () => (update({ labels: field.value }), frame.focus()));

  function drawChips() {
    const focused = [...chips.children].findIndex((chip) => chip === document.activeElement);
    const chip = (/** @type {string} */ word, /** @type {number} */ index) => {
      const degree = degrees.get(word) ?? 0;
      return fill(
        button("", () => cycle(word), { "data-degree": degree }),
        html("kbd", {}, String(index + 1)),
        (DEGREES[degree] ?? "") + word,
      );
    };
    fill(chips, ...words().map(chip));
    /** @type {HTMLElement | undefined} */ (chips.children[focused])?.focus();
  }

  /** @param {string} word */
  function cycle(word) {
    degrees.set(word, ((degrees.get(word) ?? 0) + 1) % DEGREES.length);
    drawChips();
  }

  /** Does something, and on success shows the next sample. Keys do nothing meanwhile, or they would label the wrong one. @param {() => Promise<unknown>} act */
  async function advance(act) {
    if (isBusy) return;
    isBusy = true;
    const next = (await act()) && (await queue.ask("next-label", { skipped }));
    const shown = next && (await queue.ask("level", { set: next.set, seed: next.seed }));
    isBusy = false;
    if (!shown) return;
    [current, known, more.value] = [next, next.words, ""];
    degrees.clear();
    fill(frame, picture(shown.sample));
    fill(sound, player(shown.export));
    count.textContent = `${next.labelled} labelled, in ${next.file}`;
    field.value = words().join(", ");
    drawChips();
    showCommand(shown.command);
  }

  function save() {
    const said = words().flatMap((word) => (degrees.get(word) ? [DEGREES[degrees.get(word) ?? 0] + word] : []));
    const description = [...said, more.value.trim()].filter(Boolean).join(", ");
    if (!description || !current) return;
    const label = { set: current.set, seed: current.seed, description };
    advance(() => queue.ask("label", label));
  }

  const skip = () => advance(async () => ++skipped);
  const undo = () => advance(() => queue.ask("undo-label", {}));

  async function train() {
    const found = await training.ask("train", {});
    if (!found) return;
    const row = (/** @type {{adjective: string, skill: number | null, learnt: boolean}} */ word) =>
      html("p", {}, `${word.adjective}: skill ${short(word.skill)}${word.learnt ? "" : ", not learnt"}`);
    const warnings = found.warnings.map((/** @type {string} */ text) => html("p", { class: "hint" }, text));
    fill(
      skills,
      html("h2", {}, `Trained on ${found.examples}`),
      ...found.adjectives.map(row),
      ...warnings,
      button("Generate from words", ontrained),
    );
    showCommand(found.command);
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const isTyping = event.target instanceof HTMLInputElement;
    if (event.key === "Enter" && (event.target === frame || event.target === more)) return save();
    if (isTyping || isBusy || event.ctrlKey || event.metaKey || event.altKey) return;
    const word = words()[Number(event.key) - 1];
    if (word) cycle(word);
    else if (event.key === "s") skip();
    else if (event.key === "u") undo();
  }

  const keys = html(
    "p",
    { class: "hint" },
    "On the picture: a word's digit cycles through yes, very, not and unsaid. Enter saves, S skips, U undoes.",
  );
  const actions = html(
    "div",
    { class: "tools" },
    button("Save", save, { class: "primary" }),
    button("Skip", skip),
    button("Undo", undo),
  );
  const panel = html(
    "div",
    { class: "panel" },
    labelled("Words", field),
    chips,
    labelled("Also", more),
    actions,
    keys,
    sound,
    count,
    button("Train", train),
    skills,
  );
  const element = html("div", { class: "split", onkeydown }, html("div", { class: "stage" }, frame), panel);
  return { element, update: () => (current ? drawChips() : advance(async () => true)) };
}
