// The text of a world's design, with the numbers of its lines. What the user has typed stays until it is applied.

import { html } from "../dom.js";

export class DesignEditor {
  #field = html("textarea", { spellcheck: "false", wrap: "off", "aria-label": "Design" });
  #numbers = html("pre", { "aria-hidden": "true" });
  /** The design that the world has. */
  #applied = "";
  element = html("div", { class: "editor" }, this.#numbers, this.#field);

  /** @param {() => void} onedit */
  constructor(onedit) {
    this.#field.addEventListener("input", () => {
      this.#drawNumbers();
      onedit();
    });
    this.#field.addEventListener("scroll", () => (this.#numbers.scrollTop = this.#field.scrollTop));
    addEventListener("beforeunload", (event) => this.hasDraft && event.preventDefault());
  }

  get text() {
    return this.#field.value;
  }

  get hasDraft() {
    return this.text !== this.#applied;
  }

  /** Takes the world's design. A draft stays unless it is `replaced`. @param {string} text @param {boolean} replaced */
  take(text, replaced) {
    if (replaced || !this.hasDraft) this.#field.value = text;
    // A field has line feeds alone.
    this.#applied = text.replaceAll("\r\n", "\n");
    this.#drawNumbers();
  }

  #drawNumbers() {
    const numbers = this.text.split("\n").map((_, index) => index + 1);
    this.#numbers.textContent = `${numbers.join("\n")}\n\n\n`;
    this.#numbers.scrollTop = this.#field.scrollTop;
  }
}
