// Starting `pcgkit explore` and a headless Chromium on it. PCGKIT names the program, and CHROMIUM the browser.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const DEBUG_BUILD = fileURLToPath(new URL("../../../../target/debug/pcgkit", import.meta.url));
export const PROGRAM = resolve(process.env.PCGKIT ?? DEBUG_BUILD);

export function launch() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("there is no `chromium` on the PATH; install it, or name a browser in CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * A page of laptop size on a new server, which works in an empty folder.
 * @param {import("playwright-core").Browser} browser
 * @param {string[]} words
 * @param {string} [state] What follows `#` in the address.
 * @param {(folder: string) => void} [prepare] Puts files into the folder.
 */
export async function explore(browser, words, state = "", prepare = undefined) {
  const folder = mkdtempSync(join(tmpdir(), "pcgkit-"));
  prepare?.(folder);
  const server = spawn(PROGRAM, ["explore", ...words, "--no-open", "--out", "."], {
    cwd: folder,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const ended = once(server, "exit");
  const failed = ended.then(() => Promise.reject(new Error(`explore ${words.join(" ")} did not start`)));
  const [url] = await Promise.race([once(createInterface(server.stdout), "line"), failed]);
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  await page.goto(`${url}#${state}`);
  async function close() {
    await page.close();
    server.kill();
    await ended;
    rmSync(folder, { recursive: true });
  }
  return { page, url, folder, faults, close };
}
