// All that the page shows follows from the sources and from the address after `#`, which can be reloaded and bookmarked.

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
 * @property {number} version
 * @property {string} source
 * @property {"generator" | "corpus" | "table"} kind
 * @property {number | null} count
 * @property {Param[]} params
 * @property {{name: string, definition: string, default: boolean}[]} metrics
 * @property {string | null} reference
 * @property {number | null} reference_count
 * @property {string[]} presets
 */

/**
 * @typedef {object} Status
 * @property {number} version
 * @property {"ready" | "starting" | "broken"} phase
 * @property {string | null} error
 * @property {string} changed The files whose edit gave this version.
 * @property {string[]} notes
 * @property {string[]} warnings
 * @property {number | null} before
 * @property {boolean} pinned
 */

/** @typedef {Record<string, string>} Settings */
/** @typedef {{element: HTMLElement, update: () => unknown, leave?: () => void}} View */

/** The latest version of the sources that started. Nothing is drawn before there is one. @type {About} */
export let about;
/** @type {Status} */
export let status;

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

/** The address may be older than the generator, so a value is held to its range. @param {Param} param */
export function valueOf({ name, type, min = -Infinity, max = Infinity, values = ["false", "true"], value }) {
  const text = state.get(PREFIX + name);
  if (text === null) return String(value);
  if (type === "bool" || type === "choice") return values.includes(text) ? text : String(value);
  if (!Number.isFinite(Number(text))) return String(value);
  const within = Math.min(max, Math.max(min, type === "int" ? Math.round(Number(text)) : Number(text)));
  return within === Number(text) ? text : String(within);
}

/** The parameters that the page has changed. @returns {Settings} */
export function settings() {
  const changed = about.params.filter((param) => valueOf(param) !== String(param.value));
  return Object.fromEntries(changed.map((param) => [param.name, valueOf(param)]));
}

/** The chosen metric if there still is one of its name, or else the default one at `place`. @param {string} [key] */
export function metric(key = "metric", place = 0) {
  if (about.metrics.some(({ name }) => name === get(key))) return get(key);
  const usual = about.metrics.filter((one) => one.default);
  return usual[Math.min(place, usual.length - 1)].name;
}

/** @param {About} described @param {Status} latest */
export function setSources(described, latest) {
  about = described;
  status = latest;
  tell();
}

/** Changes the state; an empty or null value removes its key. @param {Record<string, string | number | null>} changes */
export function update(changes) {
  for (const [name, value] of Object.entries(changes)) {
    if (value === null || value === "") state.delete(name);
    else state.set(name, String(value));
  }
  // Browsers refuse more than a few changes of address a second.
  clearTimeout(writing);
  writing = window.setTimeout(() => history.replaceState(null, "", `#${state}`), 150);
  tell();
}

/** As `update`, for a change that Back takes back. @param {Record<string, string | number | null>} changes */
export function step(changes) {
  history.replaceState(null, "", `#${state}`);
  history.pushState(null, "", `#${state}`);
  update(changes);
  history.replaceState(null, "", `#${state}`);
}

function tell() {
  if (about) listeners.forEach((listener) => listener());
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
  tell();
});
