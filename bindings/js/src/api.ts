/** What the package has both in Node and in browsers. Each adds its own `load`. */

export { describeLocation, ShaderlithError } from "./error.js";
export type { Language, Shaderlith, WasmSource } from "./shaderlith.js";
export type * from "./types.js";
export * from "./webgpu.js";
