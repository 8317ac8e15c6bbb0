import { readFile } from "node:fs/promises";
import { instantiate, type Shaderlith, type WasmSource } from "./shaderlith.js";

export * from "./api.js";

/** Loads the library. By default its WebAssembly is read from beside this module. */
export async function load(wasm?: WasmSource): Promise<Shaderlith> {
  return instantiate(wasm ?? (await readFile(new URL("./shaderlith.wasm", import.meta.url))));
}
