/** The JSON of the `shaderlith` command, as types. The keys keep their spelling. */

/** A file's bytes. A string stands for its UTF-8. */
export type Input = ArrayBuffer | ArrayBufferView | string;

export type Location =
  | "unknown"
  | { byte: { offset: number } }
  | { instruction: { offset: number; index: number } }
  | { text: { line: number; column: number } };

export interface Diagnostic {
  /** The stable name of the rule, such as `range-overlap`. */
  code: string;
  severity: "warning" | "error";
  location: Location;
  message: string;
}

/** These spellings, or one that a later release adds. */
type Open<Known extends string> = Known | (string & {});

export type Stage = Open<
  "vertex" | "hull" | "domain" | "geometry" | "pixel" | "compute" | "mesh" | "amplification" | "kernel"
>;
export type Scalar = "bool" | `${"i" | "u"}${8 | 16 | 32 | 64}` | `f${16 | 32 | 64}`;
export type Format = Open<
  "dxbc" | "dxil" | "d3d9" | "d3d9_effect" | "root_signature" | "spirv" | "tgsi" | "pack" | "c_header"
>;
export type ChecksumState = "valid" | "zero" | "bypass" | "wrong";

export interface Register {
  class: "b" | "t" | "s" | "u" | "counter" | "driver" | "heap";
  index: number;
  space?: number;
}

export interface Binding {
  name: string | null;
  /** Where the source has it. SPIR-V has no registers. */
  register: Register | null;
  /** Null in a shader that is not translated. */
  set: number | null;
  binding: number | null;
  kind: Open<
    | "uniform_buffer"
    | "storage_buffer"
    | "sampler"
    | "sampled_image"
    | "combined_image_sampler"
    | "storage_image"
    | "uniform_texel_buffer"
    | "storage_texel_buffer"
    | "input_attachment"
    | "acceleration_structure"
  >;
  /** Null for an unbounded array. */
  count: number | null;
  used: boolean;
  /** A block's size in bytes, with a runtime array counted as empty. */
  size: number | null;
  dimension: "1d" | "2d" | "3d" | "cube" | "buffer" | null;
  arrayed: boolean | null;
  multisampled: boolean | null;
  sample_type: "float" | "sint" | "uint" | "depth" | null;
  comparison: boolean | null;
  /** GLSL's name of the format that the view must have. */
  format: string | null;
  access: "read" | "write" | "read_write" | null;
}

export interface Varying {
  name: string | null;
  semantic: string | null;
  semantic_index: number | null;
  /** The source's register. */
  register: number | null;
  /** Null for a built-in. */
  location: number | null;
  component: number | null;
  components: number;
  type: Scalar;
  /** SPIR-V's name. */
  builtin: string | null;
  interpolation: "perspective" | "linear" | "flat" | null;
  sampling: "centroid" | "sample" | null;
  patch: boolean;
  stream: number;
  per_primitive: boolean;
}

/** A value that the caller writes into the buffer whose register class is `driver`. */
export interface DriverValue {
  name: string;
  offset: number;
  register: Register | null;
  slot: number | null;
}

/** One entry point, seen from outside: all that a pipeline needs to know. */
export interface Interface {
  stage: Stage;
  entry_point: string;
  workgroup_size: [number, number, number] | null;
  push_constants: { offset: number; size: number } | null;
  bindings: Binding[];
  inputs: Varying[];
  outputs: Varying[];
  driver_values: DriverValue[];
  specialization_constants: { name: string | null; id: number; type: Scalar; default: number }[];
  /** Vulkan's names of the features and extensions that the device needs. */
  features: string[];
  /** Which textures are sampled with which samplers, as positions in `bindings`. */
  sampled_pairs: { image: number; sampler: number }[];
  subgroup_size: { min: number; max: number; preferred: number | null } | null;
  mesh: { max_vertices: number; max_primitives: number; topology: string } | null;
  payload_size: number | null;
  /** Where a translation cannot keep the source's meaning on its target. */
  warnings: Diagnostic[];
}

/** What `--options` takes. The usual keys are typed here; an unknown key is an error when it is used. */
export interface Options {
  target?: "vulkan1.1" | "vulkan1.3" | "wgpu";
  ignore_checksum?: boolean;
  strip?: boolean;
  flip_y?: boolean;
  linked?: boolean;
  bounds?: "auto" | "device" | "code";
  bindings?: { register: Register; stage?: Stage; set: number; binding: number }[];
  formats?: { register: Register; format: string }[];
  /** Text, a container or `RTS0` data; or the model that `inspect` gives. */
  root_signature?: Input | object | null;
  /** The shader that reads this one's outputs, or its Interface. */
  next_stage?: Input | Interface | null;
  /** The mesh shader whose outputs this one reads, or its Interface. */
  previous_stage?: Input | Interface | null;
  limits?: Record<string, number>;
  [key: string]: unknown;
}

export interface SpirvTranslation {
  spirv: Uint32Array<ArrayBuffer>;
  readonly interface: Interface;
}

export interface TextTranslation {
  text: string;
  readonly interface: Interface;
}

/** A buffer that a Direct3D compiler has described. Members follow their struct, one level deeper. */
export interface BufferLayout {
  name: string;
  kind: string;
  size: number;
  fields: {
    depth: number;
    name: string;
    type: string;
    elements: number | null;
    offset: number;
    size: number;
    used: boolean;
  }[];
}

/** A block of a SPIR-V module. A row with no name is padding. */
export interface BlockLayout {
  name: string;
  kind: string;
  set: number | null;
  binding: number | null;
  size: number | null;
  rows: {
    depth: number;
    name: string | null;
    path: string | null;
    type: string | null;
    offset: number;
    size: number;
  }[];
}

export interface Layouts {
  buffers?: BufferLayout[];
  blocks?: BlockLayout[];
}

/** An entry of a Direct3D 9 shader's constant table. */
export interface Constant {
  name: string;
  set: string;
  index: number;
  count: number;
  class: string;
  type: string;
  rows: number;
  columns: number;
}

/** What a file is. Beyond `format` and `interfaces`, the keys depend on the format. */
export interface Inspection extends Layouts {
  format: Format;
  interfaces: Interface[];
  profile?: string | null;
  checksum?: ChecksumState;
  compiler?: string | null;
  parts?: { tag: string; offset: number; size: number }[];
  spirv_version?: string;
  constants?: Constant[];
  entries?: { name: string; size: number }[];
  [key: string]: unknown;
}

export interface Verdict {
  /** Whether no diagnostic is an error. */
  valid: boolean;
  diagnostics: Diagnostic[];
}

export interface DisassembleOptions {
  as?: "source" | "vsir" | "blocks" | "dot";
  hex_floats?: boolean;
  /** Adds the names of constants, resources and semantics as comments. */
  names?: boolean;
  translation?: Options;
}

export interface RootSignatureOptions {
  version?: "1.0" | "1.1" | "1.2";
  /** The macro that holds it, if the text has several. */
  define?: string;
  /** Give the `RTS0` data alone, without a container. */
  raw?: boolean;
  /** Values by name, as a compiler's `-D` gives them. */
  macros?: Record<string, string>;
  /** What `#include` finds: texts by path. */
  includes?: Record<string, string>;
}

export interface LayoutOptions {
  rule?: "std140" | "std430" | "scalar" | "opencl";
  block?: string;
}

export interface TextOutput {
  text: string;
  warnings: Diagnostic[];
}

export interface BinaryOutput {
  bytes: Uint8Array<ArrayBuffer>;
  warnings: Diagnostic[];
}

/** Some neighbouring lines, of which at least one changed. */
export interface Hunk {
  /** In code, the line of each shader's listing at which it starts. */
  start: [number, number] | null;
  lines: ({ same: string } | { removed: string } | { added: string })[];
}

/** Each list is empty if that side of two shaders is the same. */
export interface Difference {
  interface: Hunk[];
  layouts: Hunk[];
  code: Hunk[];
}

/** A shader inside another file. */
export interface Find {
  offset: number;
  size: number;
  format: Format;
  stage: string | null;
  checksum: ChecksumState | null;
  /** The MD5 of its bytes. */
  hash: string;
  bytes: Uint8Array<ArrayBuffer>;
}

/** What a shader is run with: its `resources`, `inputs`, `dispatch` or `target`, as in a job file. */
export type Job = Record<string, unknown>;

export interface RunOptions {
  /** The most instructions of one invocation. */
  max_steps?: number;
  /** False turns off the reports of races, stray accesses, unwritten values and NaNs. */
  checks?: boolean;
  /** For a shader that is not SPIR-V. */
  translation?: Options;
}

/** A number that is not finite is given as its bits, such as `0x7fc00000`. */
export type Value = number | string;

export interface RunResult {
  stage: Stage;
  steps: number;
  /** All that the shader may write, by key and then by type. */
  resources: Record<string, Partial<Record<Scalar, Value[]>>>;
  /** By semantic and then by type: the components for each vertex or pixel, or null if it was discarded. */
  outputs: Record<string, Partial<Record<Scalar, (Value[] | null)[]>>>;
  reports: { kind: string; severity: "warning" | "error"; line: number | null; message: string }[];
}
