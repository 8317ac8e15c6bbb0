/** bench VERB ROUNDS FILE...: prints the nanoseconds of the fastest round of one verb over the files. */

import { readFileSync } from "node:fs";
import { load } from "shaderlith";

const shaderlith = await load();
const verbs: Record<string, (file: Uint8Array) => unknown> = {
  translate: (file) => shaderlith.translate(file),
  wgsl: (file) => shaderlith.translate(file, { to: "wgsl" }),
  hlsl: (file) => shaderlith.translate(file, { to: "hlsl" }),
  inspect: (file) => shaderlith.inspect(file),
  check: (file) => shaderlith.check(file),
  disasm: (file) => shaderlith.disassemble(file),
  asm: (file) => shaderlith.assemble(file),
  dump: (file) => shaderlith.dump(file),
  build: (file) => shaderlith.build(file),
  layout: (file) => shaderlith.layout(file),
  scan: (file) => shaderlith.scan(file),
  run: (file) => shaderlith.run(file),
};

/** The engine optimises a function only after it has run for a while. */
const WARMING_MILLISECONDS = 200;

const [name = "", rounds = "", ...paths] = process.argv.slice(2);
const verb = verbs[name];
if (!verb) throw new Error(`the verbs are ${Object.keys(verbs).join(", ")}`);
const files = paths.map((path) => readFileSync(path));

function round(work: (file: Uint8Array) => unknown): number {
  const start = performance.now();
  for (const file of files) work(file);
  return performance.now() - start;
}

for (let spent = 0; spent < WARMING_MILLISECONDS; ) spent += round(verb);
console.log(Math.round(1e6 * Math.min(...Array.from({ length: Number(rounds) }, () => round(verb)))));
