/** What the page asks of the library. These run in a worker. */

import {
  type Diagnostic,
  type Find,
  type Inspection,
  type Job,
  type Shaderlith,
  ShaderlithError,
} from "shaderlith";

type Bytes = Uint8Array<ArrayBuffer>;

/** A shader as the page holds it. */
export interface Shader {
  /** Its binary form, or its text if it has none. */
  bytes: Bytes;
  /** Null if it cannot be read. */
  inspection: Inspection | null;
  diagnostics: Diagnostic[];
}

export interface Opened extends Shader {
  listing: string;
  isEditable: boolean;
}

export type Output = "hlsl" | "wgsl" | "spirv";

/** `check` reports a wrong checksum, and the page shows the shader all the same. */
const LENIENT = { ignore_checksum: true };
/** The formats whose listing is not assembled again. */
const READ_ONLY = ["pack", "d3d9_effect"];
/** Enough for any pixel shader that is meant to end. */
const MOST_STEPS = 200_000;

function orNull<T>(call: () => T): T | null {
  try {
    return call();
  } catch (error) {
    if (error instanceof ShaderlithError) return null;
    throw error;
  }
}

function asText(bytes: Bytes): string | null {
  const isUtf16 = bytes[0] === 0xff && bytes[1] === 0xfe;
  const text = new TextDecoder(isUtf16 ? "utf-16le" : "utf-8").decode(bytes).replace(/\0+$/, "");
  return text.includes("\0") ? null : text;
}

function asDiagnostic(error: unknown): Diagnostic {
  if (!(error instanceof ShaderlithError)) throw error;
  return { code: error.code, severity: "error", location: error.location, message: error.reason };
}

/** What `check` finds, and then what a translation adds. */
function diagnose(library: Shaderlith, source: Bytes | string): Diagnostic[] {
  const { valid, diagnostics } = library.check(source);
  return valid ? [...diagnostics, ...diagnoseTranslation(library, source)] : diagnostics;
}

function diagnoseTranslation(library: Shaderlith, source: Bytes | string): Diagnostic[] {
  try {
    return library.translate(source, LENIENT).interface.warnings;
  } catch (error) {
    return [asDiagnostic(error)].filter((it) => it.code !== "wrong-format");
  }
}

/** A text is checked as it is, which gives lines. Only the assembler reads DXIL's text. */
function diagnoseText(library: Shaderlith, text: string): Diagnostic[] {
  if (!/^target triple = "dxil/m.test(text)) return diagnose(library, text);
  try {
    // The text has only the code, so the checks of a whole container do not apply.
    return diagnoseTranslation(library, library.assemble(text).bytes);
  } catch (error) {
    return [asDiagnostic(error)];
  }
}

/** The comments that describe a listing's signatures, and its version line. */
function head(listing: string): string {
  const end = /^[ \t]*[^\s/;].*$/m.exec(listing);
  return end ? listing.slice(0, end.index + end[0].length) : listing;
}

export const tasks = {
  /** The shaders inside a file. None if it is one shader itself, or holds none. */
  members(library: Shaderlith, file: Bytes): Find[] {
    const finds = library.scan(file);
    const isItself =
      finds.length === 1 && finds[0]?.offset === 0 && orNull(() => library.inspect(file)) !== null;
    return isItself ? [] : finds;
  },

  open(library: Shaderlith, file: Bytes): Opened {
    // A dump stands for the file that it builds.
    const isJson = asText(file.subarray(0, 64))?.trimStart().startsWith("{");
    const source = (isJson && orNull(() => library.build(file).bytes)) || file;

    const text = asText(source);
    const bytes = (text !== null && orNull(() => library.assemble(source).bytes)) || source;
    const inspection = orNull(() => library.inspect(bytes));
    const listing = text ?? orNull(() => library.disassemble(source).text);
    return {
      bytes,
      inspection,
      diagnostics: text === null ? diagnose(library, source) : diagnoseText(library, text),
      listing: listing ?? "",
      isEditable: !READ_ONLY.includes(inspection?.format ?? ""),
    };
  },

  /** The shader after an edit. It keeps the original's names and layouts, unless the text is of another shader. */
  edit(library: Shaderlith, text: string, original: Pick<Opened, "bytes" | "listing">): Shader {
    const isSame = head(text) === head(original.listing);
    const assembled =
      (isSame && orNull(() => library.assemble(text, { into: original.bytes }))) ||
      orNull(() => library.assemble(text));

    const bytes = assembled?.bytes ?? new TextEncoder().encode(text);
    return {
      bytes,
      inspection: orNull(() => library.inspect(bytes)),
      diagnostics: diagnoseText(library, text),
    };
  },

  /** The text to show, and the file to download. */
  output(library: Shaderlith, shader: Bytes, to: Output): { text: string; file: BlobPart } {
    if (to !== "spirv") {
      const { text } = library.translate(shader, { ...LENIENT, to });
      return { text, file: text };
    }
    const file =
      library.inspect(shader).format === "spirv" ? shader : library.translate(shader, LENIENT).spirv;
    return { text: library.disassemble(file).text, file };
  },

  /** The entry point with its sets and bindings. */
  translated(library: Shaderlith, shader: Bytes) {
    return orNull(() => library.translate(shader, LENIENT).interface);
  },

  wgsl(library: Shaderlith, shader: Bytes) {
    return library.translate(shader, { ...LENIENT, to: "wgsl" });
  },

  /** The first colour output as RGBA bytes, or the report that ended the run. */
  draw(
    library: Shaderlith,
    shader: Bytes,
    job: Job,
  ): { pixels: Uint8ClampedArray<ArrayBuffer>; endless?: string } {
    const { outputs, reports } = library.run(shader, job, {
      translation: LENIENT,
      checks: false,
      max_steps: MOST_STEPS,
    });
    const colour = Object.entries(outputs).find(([name]) => /^((SV_Target|COLOR)\d*|\d+)$/i.test(name));
    const [type, texels] = Object.entries(colour?.[1] ?? {})[0] ?? ["f32", []];

    const scale = type.startsWith("f") ? 255 : 1;
    const pixels = new Uint8ClampedArray(4 * texels.length);
    for (const [index, texel] of texels.entries()) {
      pixels.set(
        (texel ?? []).map((lane) => (typeof lane === "number" ? lane * scale : 0)),
        4 * index,
      );
    }
    return { pixels, endless: reports.find((report) => report.kind === "step_limit")?.message };
  },
};
