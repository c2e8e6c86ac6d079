// All that the page shows is in the address after `#`, so that it can be reloaded and bookmarked.

/**
 * @typedef {object} Param
 * @property {string} name
 * @property {"float" | "int" | "bool" | "choice"} type
 * @property {number} [min]
 * @property {number} [max]
 * @property {string} [scale]
 * @property {string[]} [values]
 * @property {number | string | boolean} value
 * @property {boolean} fixed
 * @property {string} doc
 */

/**
 * @typedef {object} About
 * @property {string} source
 * @property {"generator" | "corpus" | "table"} kind
 * @property {number | null} count
 * @property {Param[]} params
 * @property {{name: string, definition: string, default: boolean}[]} metrics
 * @property {string | null} reference
 * @property {string[]} presets
 */

/** @typedef {Record<string, string>} Settings */
/** @typedef {{element: HTMLElement, update: () => unknown, leave?: () => void}} View */

const PREFIX = "set.";
let state = new URLSearchParams(location.hash.slice(1));
let writing = 0;
/** @type {(() => void)[]} */
const listeners = [];

/** @param {string} name @param {string} [otherwise] */
export function get(name, otherwise = "") {
  return state.get(name) ?? otherwise;
}

/** @param {string} name */
export function getList(name) {
  return get(name).split(",").filter(Boolean);
}

/** The parameters that the page has changed. @returns {Settings} */
export function settings() {
  const entries = [...state].filter(([name]) => name.startsWith(PREFIX));
  return Object.fromEntries(entries.map(([name, value]) => [name.slice(PREFIX.length), value]));
}

/** @param {Param} param */
export function valueOf(param) {
  return get(PREFIX + param.name, String(param.value));
}

/** The chosen metric, or else the default one at `place`. @param {About} about @param {string} [key] */
export function metric(about, key = "metric", place = 0) {
  const usual = about.metrics.filter((one) => one.default);
  return get(key, usual[Math.min(place, usual.length - 1)].name);
}

/** Changes the state; an empty or null value removes its key. @param {Record<string, string | number | null>} changes */
export function update(changes) {
  for (const [name, value] of Object.entries(changes)) {
    if (value === null || value === "") state.delete(name);
    else state.set(name, String(value));
  }
  // Browsers refuse more than a few changes of address a second.
  clearTimeout(writing);
  if ("view" in changes) history.pushState(null, "", `#${state}`);
  else writing = window.setTimeout(() => history.replaceState(null, "", `#${state}`), 150);
  listeners.forEach((listener) => listener());
}

/** The changes that give parameters these values. @param {Record<string, string | number | boolean | null>} values */
export function setting(values) {
  const entries = Object.entries(values).map(([name, value]) => [PREFIX + name, value === null ? null : String(value)]);
  return /** @type {Record<string, string | null>} */ (Object.fromEntries(entries));
}

/** Puts `item` into a list of the state, or takes it out. @param {string} name @param {string} item @param {boolean} on */
export function toggle(name, item, on) {
  update({ [name]: [...getList(name).filter((other) => other !== item), ...(on ? [item] : [])].join(",") });
}

/** @param {() => void} listener */
export function watch(listener) {
  listeners.push(listener);
}

addEventListener("popstate", () => {
  clearTimeout(writing);
  state = new URLSearchParams(location.hash.slice(1));
  listeners.forEach((listener) => listener());
});
