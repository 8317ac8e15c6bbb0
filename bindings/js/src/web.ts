import { instantiate, type Shaderlith, type WasmSource } from "./shaderlith.js";

export * from "./api.js";

/** Loads the library. By default its WebAssembly is fetched from beside this module. */
export async function load(wasm?: WasmSource): Promise<Shaderlith> {
  if (wasm) return instantiate(wasm);

  const response = await fetch(new URL("./shaderlith.wasm", import.meta.url));
  if (!response.ok) throw new Error(`${response.url} cannot be fetched: status ${response.status}`);
  return instantiate(await response.arrayBuffer());
}
