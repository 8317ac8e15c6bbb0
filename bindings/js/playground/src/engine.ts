/** The page's side of a worker. No call of the library runs on the page's thread, so no shader can hold it up. */

import type { Shaderlith } from "shaderlith";
import wasmUrl from "shaderlith/shaderlith.wasm?url";
import type { tasks } from "./tasks.js";

type Tasks = typeof tasks;
type Rest<Task> = Task extends (library: Shaderlith, ...rest: infer Others) => unknown ? Others : never;

export interface Request {
  id: number;
  name: keyof Tasks;
  parameters: unknown[];
}
export type Reply = { id: number; value: unknown } | { id: number; failure: string };

/** A call that has run for this long is ended when a newer one comes. A shorter one is cheaper to wait for. */
const PATIENCE_MILLISECONDS = 500;

const compiled = fetch(wasmUrl)
  .then((response) => response.arrayBuffer())
  .then((bytes) => WebAssembly.compile(bytes));

/** Only its latest call matters: the promise of an earlier one never settles. */
export class Engine {
  #worker: Worker | undefined;
  #latest = 0;
  #settle: (reply: Reply) => void = () => {};
  #watchdog: number | undefined;
  #isBusy = false;
  /** What waits for the worker. */
  #next: (() => void) | undefined;

  async call<Name extends keyof Tasks>(
    name: Name,
    ...parameters: Rest<Tasks[Name]>
  ): Promise<ReturnType<Tasks[Name]>> {
    const id = ++this.#latest;
    const module = await compiled;

    return new Promise((resolve, reject) => {
      if (id !== this.#latest) return;
      this.#settle = (reply) =>
        "failure" in reply
          ? reject(new Error(reply.failure))
          : resolve(reply.value as ReturnType<Tasks[Name]>);

      const send = (): void => {
        this.#worker ??= this.#start(module);
        this.#worker.postMessage({ id, name, parameters } satisfies Request);
        this.#isBusy = true;
      };
      this.#whenFree(send);
    });
  }

  /** Drops the latest call. */
  cancel(): void {
    this.#latest++;
    this.#whenFree(() => {});
  }

  #whenFree(next: () => void): void {
    this.#next = next;
    if (!this.#isBusy) {
      this.#proceed();
      return;
    }
    this.#watchdog ??= window.setTimeout(() => {
      this.#worker?.terminate();
      this.#worker = undefined;
      this.#proceed();
    }, PATIENCE_MILLISECONDS);
  }

  #proceed(): void {
    const next = this.#next;
    window.clearTimeout(this.#watchdog);
    this.#watchdog = undefined;
    this.#next = undefined;
    this.#isBusy = false;
    next?.();
  }

  #start(module: WebAssembly.Module): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.postMessage(module);
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if (data.id === this.#latest) this.#settle(data);
      this.#proceed();
    };
    worker.onerror = () => {
      this.#settle({ id: this.#latest, failure: "the page's worker has failed" });
      this.#worker = undefined;
      this.#proceed();
    };
    return worker;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
