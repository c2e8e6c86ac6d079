// Asking the server, with progress, errors and cancelling. No answer is given out that has outlived its question.

import { byId, html } from "./dom.js";
import { report, withdraw } from "./notices.js";
import { about, status } from "./state.js";

/** Work that ends sooner than this is never announced. */
const QUIET_MS = 250;

/** Those whose answers are of one version of the sources. @type {Lane[]} */
const lanesOfSources = [];

/** @param {number} ms */
export function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Only the view that is shown calls this, with the answer that it draws. @param {string} command */
export function showCommand(command) {
  byId("command").textContent = command;
}

/**
 * The last line of the answer, which has a `result` unless it is `outdated`.
 * @param {string} route
 * @param {object} body
 * @param {AbortSignal} [signal]
 * @param {(done: number, total: number) => void} [onprogress]
 * @returns {Promise<{result: any, version?: number, outdated?: boolean}>}
 */
export async function request(route, body, signal, onprogress) {
  const response = await fetch(`api/${route}`, { method: "POST", body: JSON.stringify(body), signal }).catch(() => {
    throw new Error("pcgkit does not answer. Is `pcgkit explore` still running?");
  });
  if (!response.ok || !response.body) throw new Error(await response.text());
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  let answer = /** @type {any} */ ({ error: "The answer broke off." });
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines.map((text) => JSON.parse(text))) {
      if (line.progress) onprogress?.(line.progress[0], line.progress[1]);
      else answer = line;
    }
  }
  if ("error" in answer && !answer.outdated) throw new Error(answer.error);
  return answer;
}

/** Stops all work on the sources, and marks all that they have given as old. */
export function outdateAll() {
  for (const lane of lanesOfSources) {
    lane.cancel();
    lane.markOld(true);
  }
}

/**
 * @typedef {object} LaneOptions
 * @property {number} [patience] For how many ms a request may go on once it is outdated. Without any, a steady drag
 *   would cancel each answer before it is shown.
 * @property {Element[]} [shows] Where its answers are drawn.
 * @property {boolean} [outlastsEdits] Whether its answers hold whatever becomes of the sources.
 * @property {boolean} [isMinor] Whether its errors give way to those of the view.
 * @property {boolean} [isSilent] Whether other work is sure to meet its errors too.
 */

/** One kind of work, of which only the latest request matters. */
export class Lane {
  #turn = 0;
  #asked = "";
  /** @type {{stop: AbortController, done: Promise<unknown>, since: number} | null} */
  #running = null;

  /** @param {string} label What the page calls the work. @param {LaneOptions} [options] */
  constructor(label, options = {}) {
    this.label = label;
    this.options = options;
    if (!options.outlastsEdits) lanesOfSources.push(this);
  }

  /** As `ask`, but does nothing if this is what was asked last. @param {string} route @param {object} body */
  async askIfNew(route, body) {
    return this.#asked === route + JSON.stringify(body) ? undefined : this.ask(route, body);
  }

  /**
   * The result; or undefined if the request was outdated, or failed, which the page then shows.
   * @param {string} route
   * @param {object} body
   * @returns {Promise<any>}
   */
  async ask(route, body) {
    if (!this.options.outlastsEdits && status.phase !== "ready") return undefined;
    const turn = ++this.#turn;
    const earlier = this.#running;
    this.#asked = route + JSON.stringify(body);
    if (earlier) {
      await Promise.race([earlier.done, sleep(earlier.since + (this.options.patience ?? 0) - performance.now())]);
    }
    if (turn !== this.#turn) return undefined;
    this.#running?.stop.abort();
    const stop = new AbortController();
    const running = { stop, done: this.#run(route, body, stop.signal), since: performance.now() };
    this.#running = running;
    const result = await running.done;
    if (this.#running === running) this.#running = null;
    return result;
  }

  cancel() {
    this.#turn += 1;
    this.#asked = "";
    this.#running?.stop.abort();
    withdraw(this);
  }

  /** @param {boolean} isOld */
  markOld(isOld) {
    for (const element of this.options.shows ?? []) element.classList.toggle("old", isOld);
  }

  /** Shows why there is nothing new, above what there was. @param {string} message */
  fail(message) {
    if (!this.options.isSilent) report(this, { label: this.label, message, isMinor: this.options.isMinor });
    this.markOld(true);
  }

  /** @param {string} route @param {object} body @param {AbortSignal} signal */
  async #run(route, body, signal) {
    const progress = html("progress");
    const work = html("span", {}, this.label, progress);
    const announce = setTimeout(() => byId("work").append(work), QUIET_MS);
    try {
      const answer = await request(route, body, signal, (done, total) => {
        progress.max = total;
        progress.value = done;
      });
      const isOfOtherVersion = !this.options.outlastsEdits && answer.version !== about.version;
      if (signal.aborted || answer.outdated || isOfOtherVersion) return undefined;
      withdraw(this);
      this.markOld(false);
      return answer.result;
    } catch (error) {
      if (!signal.aborted) this.fail(error instanceof Error ? error.message : String(error));
      return undefined;
    } finally {
      clearTimeout(announce);
      work.remove();
    }
  }
}

/** Requests that change something, each of which must be made, in order. */
export class Queue {
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();

  /** @param {string} label */
  constructor(label) {
    this.lane = new Lane(label, { outlastsEdits: true });
  }

  /** @param {string} route @param {object} body @returns {Promise<any>} */
  ask(route, body) {
    this.#last = this.#last.then(() => this.lane.ask(route, body));
    return this.#last;
  }
}
