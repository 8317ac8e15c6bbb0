/** One instance of the C library, built for WebAssembly: its memory, and the way that its calls fail. */

import { ShaderlithError } from "./error.js";
import type { Input, Location } from "./types.js";

export type Pointer = number;

/** The functions of `shaderlith.h`, without their prefix. */
type Name =
  | Fallible
  | "allocate"
  | "deallocate"
  | "version"
  | `error_${"json" | "free"}`
  | `output_${"bytes" | "diagnostics_json" | "shader" | "free"}`
  | `translation_${"spirv" | "text" | "free"}`
  | "translator_free";

/** Those whose last parameter is the place for an error. */
export type Fallible =
  | "assemble"
  | "assemble_into"
  | "build"
  | "check"
  | "compile_root_signature"
  | "diff"
  | "disassemble"
  | "dump"
  | "inspect"
  | "layout"
  | "pack_interface"
  | "run"
  | "scan"
  | "translate"
  | "translator_new_for"
  | "unpack_interface"
  | `translator_set_${"root_signature" | "next_stage" | "previous_stage"}`;

type Functions = Record<Name, (...parameters: number[]) => number>;

const WORD_BYTES = 4;
const encoder = new TextEncoder();
const decoder = new TextDecoder();

export function isInput(value: unknown): value is Input {
  // `instanceof` would miss a buffer from another frame or context.
  const isBuffer = Object.prototype.toString.call(value).endsWith("ArrayBuffer]");
  return typeof value === "string" || ArrayBuffer.isView(value) || isBuffer;
}

function toBytes(input: Input): Uint8Array {
  if (input instanceof Uint8Array) return input;
  if (typeof input === "string") return encoder.encode(input);
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  if (isInput(input)) return new Uint8Array(input);
  throw new TypeError("the input must be an ArrayBuffer, a view of one, or a string");
}

export class Instance {
  readonly c: Functions;
  readonly #memory: WebAssembly.Memory;
  /** Where a call stores its error or a length. */
  readonly #slot: Pointer;
  #view: Uint8Array;
  /** What the current call has copied in. */
  #lent: [Pointer, number][] = [];

  constructor(instance: WebAssembly.Instance) {
    const named = Object.entries(instance.exports).map(([name, it]) => [name.replace("shaderlith_", ""), it]);
    this.c = Object.fromEntries(named);
    this.#memory = instance.exports.memory as WebAssembly.Memory;
    this.#slot = this.c.allocate(WORD_BYTES) >>> 0;
    this.#view = new Uint8Array(this.#memory.buffer);
  }

  /** Growing the memory empties every view of it. */
  get #bytes(): Uint8Array {
    if (this.#view.length === 0) this.#view = new Uint8Array(this.#memory.buffer);
    return this.#view;
  }

  get #stored(): number {
    const bytes = this.#bytes;
    let word = 0;
    for (let at = this.#slot + WORD_BYTES - 1; at >= this.#slot; at--) word = 256 * word + (bytes[at] ?? 0);
    return word;
  }

  /** Copies bytes in, until the next `attempt` has ended. */
  lend(input: Input): [Pointer, number] {
    const bytes = toBytes(input);
    const pointer = this.c.allocate(bytes.length) >>> 0;
    if (pointer === 0) throw new ShaderlithError("limit-exceeded", "the input does not fit in memory");

    this.#bytes.set(bytes, pointer);
    this.#lent.push([pointer, bytes.length]);
    return [pointer, bytes.length];
  }

  lendString(text: string): Pointer {
    return this.lend(`${text}\0`)[0];
  }

  /** Calls a function that can fail, and throws its error. */
  attempt(name: Fallible, ...parameters: number[]): Pointer {
    const result = this.c[name](...parameters, this.#slot);
    for (let lent = this.#lent.pop(); lent; lent = this.#lent.pop()) this.c.deallocate(lent[0], lent[1]);
    if (result !== 0) return result;

    const error = this.#stored;
    const said = this.json<{ code: string; message: string; location: Location }>(this.c.error_json(error));
    this.c.error_free(error);
    throw new ShaderlithError(said.code, said.message, said.location);
  }

  /** A copy of an array whose getter stores its length, or null. */
  copy(get: (length: Pointer) => Pointer, itemBytes = 1): Uint8Array<ArrayBuffer> | null {
    const start = get(this.#slot) >>> 0;
    return start === 0 ? null : this.#bytes.slice(start, start + this.#stored * itemBytes);
  }

  /** The text whose getter stores its length. */
  text(get: (length: Pointer) => Pointer): string {
    const start = get(this.#slot) >>> 0;
    return decoder.decode(this.#bytes.subarray(start, start + this.#stored));
  }

  string(pointer: Pointer): string {
    const start = pointer >>> 0;
    return decoder.decode(this.#bytes.subarray(start, this.#bytes.indexOf(0, start)));
  }

  json<T>(pointer: Pointer): T {
    return JSON.parse(this.string(pointer));
  }
}
