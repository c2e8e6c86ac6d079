// Asking the server, with progress, errors and cancelling.

import { button, byId, fill, html } from "./dom.js";

/** Work that ends sooner than this is never announced. */
const QUIET_MS = 250;

/** @param {number} ms */
export function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** @param {string | null | undefined} command */
export function showCommand(command) {
  if (command) byId("command").textContent = command;
}

/**
 * @param {string} route
 * @param {string} body
 * @param {AbortSignal} signal
 * @param {(done: number, total: number) => void} onprogress
 * @returns {Promise<any>}
 */
async function request(route, body, signal, onprogress) {
  const response = await fetch(`api/${route}`, { method: "POST", body, signal }).catch(() => {
    throw new Error("pcgkit does not answer. Is `pcgkit explore` still running?");
  });
  if (!response.ok || !response.body) throw new Error(await response.text());
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let [rest, answer] = ["", /** @type {any} */ ({ error: "The answer broke off." })];
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines.map((text) => JSON.parse(text))) {
      if (line.progress) onprogress(line.progress[0], line.progress[1]);
      else answer = line;
    }
  }
  if ("error" in answer) throw new Error(answer.error);
  return answer.result;
}

/** One kind of work, of which only the latest request matters. */
export class Lane {
  #turn = 0;
  #asked = "";
  /** @type {{stop: AbortController, done: Promise<unknown>, since: number} | null} */
  #running = null;
  #error = html("p");

  /**
   * @param {string} label What the page calls the work.
   * @param {number} [patience] For how many ms a request may go on once it is outdated. Without any, a steady drag
   *   would cancel each answer before it is shown.
   */
  constructor(label, patience = 0) {
    this.label = label;
    this.patience = patience;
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
    const [turn, text, earlier] = [++this.#turn, JSON.stringify(body), this.#running];
    this.#asked = route + text;
    if (earlier) await Promise.race([earlier.done, sleep(earlier.since + this.patience - performance.now())]);
    if (turn !== this.#turn) return undefined;
    this.#running?.stop.abort();
    const stop = new AbortController();
    const running = { stop, done: this.#run(route, text, stop.signal), since: performance.now() };
    this.#running = running;
    const result = await running.done;
    if (this.#running === running) this.#running = null;
    return result;
  }

  cancel() {
    [this.#turn, this.#asked] = [this.#turn + 1, ""];
    this.#running?.stop.abort();
    this.#error.remove();
  }

  /** @param {string} route @param {string} body @param {AbortSignal} signal */
  async #run(route, body, signal) {
    const progress = html("progress");
    const status = html("span", {}, this.label, progress);
    const announce = setTimeout(() => byId("work").append(status), QUIET_MS);
    try {
      const result = await request(route, body, signal, (done, total) => {
        [progress.max, progress.value] = [total, done];
      });
      this.#error.remove();
      return signal.aborted ? undefined : result;
    } catch (error) {
      if (signal.aborted) return undefined;
      const dismiss = button("Dismiss", () => this.#error.remove());
      const message = html("span", {}, error instanceof Error ? error.message : String(error));
      byId("errors").append(fill(this.#error, html("b", {}, this.label), message, dismiss));
      return undefined;
    } finally {
      clearTimeout(announce);
      status.remove();
    }
  }
}

/** Requests that change something, each of which must be made, in order. */
export class Queue {
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();

  /** @param {string} label */
  constructor(label) {
    this.lane = new Lane(label);
  }

  /** @param {string} route @param {object} body @returns {Promise<any>} */
  ask(route, body) {
    this.#last = this.#last.then(() => this.lane.ask(route, body));
    return this.#last;
  }
}
