/** Runs the library off the page's thread. The first message is the compiled module, and each later one a call. */

import { load, type Shaderlith, ShaderlithError } from "shaderlith";
import type { Reply, Request } from "./engine.js";
import { tasks } from "./tasks.js";

let library: Promise<Shaderlith> | undefined;

self.onmessage = async ({ data }: MessageEvent<WebAssembly.Module | Request>) => {
  if (!library) {
    library = load(data);
    return;
  }

  const { id, name, parameters } = data as Request;
  const task = tasks[name] as (library: Shaderlith, ...parameters: unknown[]) => unknown;
  let reply: Reply;
  try {
    reply = { id, value: task(await library, ...parameters) };
  } catch (error) {
    reply = { id, failure: error instanceof ShaderlithError ? error.message : String(error) };
  }
  self.postMessage(reply);
};
