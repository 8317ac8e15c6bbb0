import { ShaderlithError } from "./error.js";
import { type Fallible, Instance, isInput, type Pointer } from "./instance.js";
import type {
  BinaryOutput,
  Difference,
  DisassembleOptions,
  Find,
  Input,
  Inspection,
  Interface,
  Job,
  LayoutOptions,
  Layouts,
  Options,
  RootSignatureOptions,
  RunOptions,
  RunResult,
  SpirvTranslation,
  TextOutput,
  TextTranslation,
  Verdict,
} from "./types.js";

/** The values of `shaderlith_language`. */
const LANGUAGES = { spirv: 1, wgsl: 2, hlsl: 3 } as const;
export type Language = keyof typeof LANGUAGES;

/** The options that may be given as a file. */
const FILE_OPTIONS = ["root_signature", "next_stage", "previous_stage"] as const;

/** The key of the translator that has no options. */
const DEFAULT_KEY = "spirv{}";
const NO_INPUT = [0, 0];

/** The library. Its calls are synchronous, and throw a `ShaderlithError`. Nothing needs freeing. */
export class Shaderlith {
  readonly #module: WebAssembly.Module;
  #instance: Instance;
  /** The latest translator is kept, since one that has its buffers is faster. */
  #translator: { key: string | null; pointer: Pointer } = { key: null, pointer: 0 };

  /** Use `load`. */
  constructor(module: WebAssembly.Module, instance: WebAssembly.Instance) {
    this.#module = module;
    this.#instance = new Instance(instance);
  }

  get version(): string {
    return this.#instance.string(this.#instance.c.version());
  }

  /** Translates a shader, whose format is recognised from its bytes. WGSL implies the target `wgpu`. */
  translate(shader: Input, options?: Options & { to?: "spirv" }): SpirvTranslation;
  translate(shader: Input, options: Options & { to: "wgsl" | "hlsl" }): TextTranslation;
  translate(shader: Input, options?: Options & { to?: Language }): SpirvTranslation | TextTranslation {
    return this.#guarded((wasm) => {
      const { c } = wasm;
      const translator = this.#translatorFor(options);
      const [bytes, size] = wasm.lend(shader);
      const translation = wasm.attempt("translate", translator, bytes, size);
      const packed = this.#output("pack_interface", () => [translation], readBytes);
      const words = wasm.copy((length) => c.translation_spirv(translation, length), 4);
      const code = words ?? wasm.text((length) => c.translation_text(translation, length));
      c.translation_free(translation);

      let described: Interface | undefined;
      const describe = (): Interface => {
        described ??= this.#json<Interface>("unpack_interface", (lender) => lender.lend(packed));
        return described;
      };
      return typeof code === "string"
        ? withInterface({ text: code }, describe)
        : withInterface({ spirv: new Uint32Array(code.buffer) }, describe);
    });
  }

  /** What a file is: its format, entry points, bindings and layouts. */
  inspect(file: Input): Inspection {
    return this.#json("inspect", (wasm) => wasm.lend(file));
  }

  /** Everything that is wrong with a file. A bad file is a verdict here, not an exception. */
  check(file: Input, options: { root_signature?: Input } = {}): Verdict {
    const signature = options.root_signature;
    return this.#json("check", (wasm) => [
      ...wasm.lend(file),
      ...(signature === undefined ? NO_INPUT : wasm.lend(signature)),
    ]);
  }

  /** A file as text: its format's own, or a step of its translation. */
  disassemble(file: Input, options: DisassembleOptions = {}): TextOutput {
    return this.#output("disassemble", withOptions(file, options), readText);
  }

  /** Assembles a text of any format. With `into`, all but the code is taken from that shader. */
  assemble(text: Input, { into }: { into?: Input } = {}): BinaryOutput {
    if (into === undefined) return this.#output("assemble", (wasm) => wasm.lend(text), readBinary);
    return this.#output("assemble_into", (wasm) => [...wasm.lend(text), ...wasm.lend(into)], readBinary);
  }

  /** A root signature as a container, from text or from another binary form. */
  compileRootSignature(source: Input, options: RootSignatureOptions = {}): BinaryOutput {
    return this.#output("compile_root_signature", withOptions(source, options), readBinary);
  }

  /** The offsets and sizes in a shader's buffers. */
  layout(shader: Input, options: LayoutOptions = {}): Layouts {
    return this.#json("layout", withOptions(shader, options));
  }

  /** The shaders inside any bytes: a cache, an archive, an effect, a C header. */
  scan(file: Input): Find[] {
    const readFinds = (wasm: Instance, output: Pointer): Find[] =>
      readJson<Find[]>(wasm, output).map((find, index) => ({
        ...find,
        bytes: wasm.copy((size) => wasm.c.output_shader(output, index, size)) ?? new Uint8Array(),
      }));
    return this.#output("scan", (wasm) => wasm.lend(file), readFinds);
  }

  /** What changed between two shaders. */
  diff(before: Input, after: Input): Difference {
    return this.#json("diff", (wasm) => [...wasm.lend(before), ...wasm.lend(after)]);
  }

  /** A file's whole model as JSON text. */
  dump(file: Input): TextOutput {
    return this.#output("dump", (wasm) => wasm.lend(file), readText);
  }

  /** The file that a dump describes. */
  build(dump: Input): BinaryOutput {
    return this.#output("build", (wasm) => wasm.lend(dump), readBinary);
  }

  /** Runs a shader on the CPU. What goes wrong inside it is among the result's `reports`. */
  run(shader: Input, job: Job = {}, options: RunOptions = {}): RunResult {
    const texts = [job, options].map((value) => JSON.stringify(value));
    return this.#json("run", (wasm) => [...wasm.lend(shader), ...texts.map((text) => wasm.lendString(text))]);
  }

  #translatorFor(given: (Options & { to?: Language }) | undefined): Pointer {
    if (given === undefined && this.#translator.key === DEFAULT_KEY) return this.#translator.pointer;
    const { to = "spirv", ...options } = given ?? {};
    const wasm = this.#instance;
    const files = FILE_OPTIONS.filter((name) => isInput(options[name]));
    const json = JSON.stringify(
      files.length === 0 ? options : { ...options, ...Object.fromEntries(files.map((name) => [name, null])) },
    );

    // A file's bytes may have changed since the last call, so a translator that has one is not used again.
    const key = files.length === 0 ? to + json : null;
    if (key !== null && key === this.#translator.key) return this.#translator.pointer;

    const pointer = wasm.attempt("translator_new_for", LANGUAGES[to], wasm.lendString(json));
    wasm.c.translator_free(this.#translator.pointer);
    this.#translator = { key, pointer };
    for (const name of files)
      wasm.attempt(`translator_set_${name}`, pointer, ...wasm.lend(options[name] as Input));
    return pointer;
  }

  #json<T>(name: Fallible, parameters: Lender): T {
    return this.#output(name, parameters, readJson<T>);
  }

  #output<T>(name: Fallible, parameters: Lender, read: (wasm: Instance, output: Pointer) => T): T {
    return this.#guarded((wasm) => {
      const output = wasm.attempt(name, ...parameters(wasm));
      const result = read(wasm, output);
      wasm.c.output_free(output);
      return result;
    });
  }

  /** A trap, as when memory runs out, leaves the instance in no known state. Later calls get a new one. */
  #guarded<T>(call: (wasm: Instance) => T): T {
    try {
      return call(this.#instance);
    } catch (cause) {
      if (!(cause instanceof WebAssembly.RuntimeError || cause instanceof RangeError)) throw cause;
      this.#instance = new Instance(new WebAssembly.Instance(this.#module));
      this.#translator = { key: null, pointer: 0 };
      throw new ShaderlithError("internal", "out of memory, or a fault in Shaderlith itself", "unknown", {
        cause,
      });
    }
  }
}

/** Where a translation keeps what makes its Interface. */
const DESCRIBE = Symbol("describe");

/** One getter for all translations, since an engine is slow to give each object its own. */
const LAZY_INTERFACE: PropertyDescriptor = {
  enumerable: true,
  get(this: { [DESCRIBE]: () => Interface }): Interface {
    return this[DESCRIBE]();
  },
};

/** Making the Interface costs more than a small translation, so that waits until it is read. */
function withInterface<T extends object>(code: T, describe: () => Interface): T & { interface: Interface } {
  Object.defineProperty(code, DESCRIBE, { value: describe });
  return Object.defineProperty(code, "interface", LAZY_INTERFACE) as T & { interface: Interface };
}

/** Copies a call's inputs in, and gives its parameters. */
type Lender = (wasm: Instance) => number[];

function withOptions(file: Input, options: object): Lender {
  const json = JSON.stringify(options);
  return (wasm) => [...wasm.lend(file), wasm.lendString(json)];
}

function readJson<T>(wasm: Instance, output: Pointer): T {
  return JSON.parse(wasm.text((size) => wasm.c.output_bytes(output, size)));
}

function readText(wasm: Instance, output: Pointer): TextOutput {
  return {
    text: wasm.text((size) => wasm.c.output_bytes(output, size)),
    warnings: wasm.json(wasm.c.output_diagnostics_json(output)),
  };
}

function readBytes(wasm: Instance, output: Pointer): Uint8Array<ArrayBuffer> {
  return wasm.copy((size) => wasm.c.output_bytes(output, size)) ?? new Uint8Array();
}

function readBinary(wasm: Instance, output: Pointer): BinaryOutput {
  return {
    bytes: readBytes(wasm, output),
    warnings: wasm.json(wasm.c.output_diagnostics_json(output)),
  };
}

/** The WebAssembly, as bytes or compiled. */
export type WasmSource = BufferSource | WebAssembly.Module;

export async function instantiate(source: WasmSource): Promise<Shaderlith> {
  const module = isInput(source) ? await WebAssembly.compile(source as BufferSource) : source;
  return new Shaderlith(module, await WebAssembly.instantiate(module));
}
