// A worker with markup in its names, which fails at the top of its range.

import { createInterface } from "node:readline";

console.log(JSON.stringify({ pcgkit: 1, params: [{ name: "fill", type: "float", min: 0, max: 1, default: 0.5 }] }));
for await (const line of createInterface(process.stdin)) {
  const { id, params } = JSON.parse(line);
  const made = { rows: ["#.", ".."], metrics: { "<i>tall</i>": params.fill } };
  console.log(JSON.stringify({ id, ...(params.fill === 1 ? { error: "<b>too full</b>" } : made) }));
}
