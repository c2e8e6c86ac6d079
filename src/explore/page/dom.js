// Building elements. Strings only ever become text nodes and attributes, so no name can turn into markup.

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes Those named `onEVENT` are listeners.
 * @param {Child[]} children
 * @returns {E}
 */
function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : String(value));
  }
  return fill(element, ...children);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 * @returns {E}
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function html(tag, attributes = {}, ...children) {
  return dress(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 * @returns {SVGElementTagNameMap[K]}
 */
export function svg(tag, attributes = {}, ...children) {
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} id @returns {HTMLElement} */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} text @param {() => unknown} onclick @param {Attributes} [attributes] */
export function button(text, onclick, attributes = {}) {
  return html("button", { type: "button", onclick, ...attributes }, text);
}

/** @param {string} text @param {HTMLElement} control */
export function labelled(text, control) {
  const isBox = control instanceof HTMLInputElement && control.type === "checkbox";
  return isBox ? html("label", {}, control, text) : html("label", {}, text, control);
}

/** @param {string[]} names @param {(name: string) => unknown} onchange */
export function menu(names, onchange) {
  const select = html("select", {}, ...names.map((name) => html("option", { value: name }, name)));
  select.addEventListener("change", () => onchange(select.value));
  return select;
}

/** Gives a menu these names, unless it has them. @param {HTMLSelectElement} select @param {string[]} names @param {string} chosen */
export function offerIn(select, names, chosen) {
  if (String([...select.options].map((option) => option.value)) !== String(names)) {
    fill(select, ...names.map((name) => html("option", { value: name }, name)));
  }
  select.value = chosen;
}

/** @param {(checked: boolean) => unknown} onchange */
export function checkbox(onchange) {
  const box = html("input", { type: "checkbox" });
  box.addEventListener("change", () => onchange(box.checked));
  return box;
}

/** Three digits, or a word for no value. @param {number | null | undefined} value */
export function short(value) {
  if (value == null) return "undefined";
  return Math.abs(value) >= 1000 ? value.toFixed(0) : String(Number(value.toPrecision(3)));
}

/** @param {[string, Child][]} rows */
export function facts(rows) {
  return html("dl", {}, ...rows.flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]));
}

/** @param {number} share From 0 to 1, or from -1 with `signed`. @param {boolean} [signed] */
export function bar(share, signed = false) {
  const filled = html("span", { class: share < 0 ? "negative" : "" });
  filled.style.width = `${Math.abs(share) * (signed ? 50 : 100)}%`;
  filled.style.marginLeft = signed ? `${50 + 50 * Math.min(share, 0)}%` : "0";
  return html("span", { class: "bar" }, filled);
}

/**
 * @typedef {object} Sample
 * @property {string} id
 * @property {number | null} seed
 * @property {string} status
 * @property {string | null} message
 * @property {Record<string, number | string | boolean>} params
 * @property {Record<string, number | null>} metrics
 * @property {string | null} picture
 * @property {string | null} [reason]
 */

/** A sample's picture, or why there is none. @param {Sample} sample */
export function picture(sample) {
  if (sample.status !== "ok") return html("p", { class: "failure" }, `${sample.status}: ${sample.message ?? ""}`);
  if (!sample.picture) return html("p", { class: "hint" }, "This content has no picture.");
  return image(sample.picture, sample.seed == null ? sample.id : `seed ${sample.seed}`);
}

/** @param {string} src @param {string} alt */
export function image(src, alt) {
  const element = html("img", { src, alt });
  // A picture with a verdict has more pixels than fit, and its lines would break up if some were dropped.
  element.addEventListener("load", () => element.classList.toggle("smooth", element.naturalWidth > element.width));
  return element;
}

/** What the colours and marks of levels mean. @param {{url: string, words: string[], width: number} | null} key */
export function tileKey(key) {
  return key && html("img", { class: "tile-key", src: key.url, width: key.width, alt: `Key: ${key.words.join(", ")}` });
}

/** Why a level is won or lost. @param {Sample} sample */
export function verdict({ reason }) {
  return reason ? html("p", { class: "verdict" }, `${reason[0].toUpperCase()}${reason.slice(1)}.`) : null;
}

/** @param {Sample} sample */
export function metricFacts(sample) {
  return facts(Object.entries(sample.metrics).map(([name, value]) => [name, short(value)]));
}

/** A player for an export that is a sound. @param {{extension: string, url: string} | null} file */
export function player(file) {
  return file?.extension === "wav" && html("audio", { controls: true, src: file.url });
}

/** Okabe and Ito's colours, as in the figures. */
export const SETS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];
