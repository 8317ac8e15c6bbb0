/** WebGPU's layouts from Interfaces. The types are WebGPU's in shape, so that its own are not needed here. */

import { ShaderlithError } from "./error.js";
import type { Binding, Interface, Varying } from "./types.js";

export type ViewDimension = "2d" | "2d-array" | "3d" | "cube" | "cube-array";
type Channels = "r" | "rg" | "rgba";
export type StorageFormat =
  | `${Channels}8${"unorm" | "snorm" | "uint" | "sint"}`
  | `${Channels}16${"unorm" | "snorm" | "uint" | "sint" | "float"}`
  | `${Channels}32${"uint" | "sint" | "float"}`
  | "rgb10a2unorm"
  | "rgb10a2uint"
  | "rg11b10ufloat";

/** A `GPUBindGroupLayoutEntry`. */
export interface LayoutEntry {
  binding: number;
  visibility: number;
  buffer?: { type: "uniform" | "storage" | "read-only-storage" };
  sampler?: { type: "filtering" | "comparison" };
  texture?: {
    sampleType: "float" | "unfilterable-float" | "depth" | "sint" | "uint";
    viewDimension: ViewDimension;
    multisampled: boolean;
  };
  storageTexture?: {
    access: "read-only" | "write-only" | "read-write";
    format: StorageFormat;
    viewDimension: ViewDimension;
  };
}

/** A `GPUVertexAttribute`. */
export interface VertexAttribute {
  shaderLocation: number;
  offset: number;
  format: `${"float" | "uint" | "sint"}32${"" | "x2" | "x3" | "x4"}`;
}

export interface WebGpuLayouts {
  /** For `createBindGroupLayout`, one for each group up to the last that is used. */
  bindGroupLayouts: { entries: LayoutEntry[] }[];
  /** A `GPUVertexBufferLayout` that holds the vertex shader's inputs one after another, if it has any. */
  vertexBuffer: { arrayStride: number; attributes: VertexAttribute[] } | null;
}

/** The values of `GPUShaderStage`. */
const VISIBILITY: Record<string, number> = { vertex: 1, pixel: 2, compute: 4 };
const ACCESS = { read: "read-only", write: "write-only", read_write: "read-write" } as const;

/** The layouts of a pipeline whose stages were translated to WGSL, or for the target `wgpu`. */
export function webGpuLayouts(stages: Interface[]): WebGpuLayouts {
  const groups: LayoutEntry[][] = [];
  for (const stage of stages) {
    const visibility = VISIBILITY[stage.stage] ?? refuse(`WebGPU has no ${stage.stage} stage`);
    const sampled = new Set(stage.sampled_pairs.map((pair) => pair.image));

    for (const [position, binding] of stage.bindings.entries()) {
      if (!binding.used) continue;
      if (binding.set === null || binding.binding === null)
        refuse("the Interface is not that of a translation");

      while (groups.length <= binding.set) groups.push([]);
      const entry = { binding: binding.binding, visibility, ...resource(binding, sampled.has(position)) };
      merge(groups[binding.set] ?? [], entry);
    }
  }

  const vertex = stages.find((stage) => stage.stage === "vertex");
  return {
    bindGroupLayouts: groups.map((entries) => ({ entries })),
    vertexBuffer: vertexBuffer(vertex?.inputs ?? []),
  };
}

function refuse(reason: string): never {
  throw new ShaderlithError("invalid-argument", reason);
}

/** Under a root signature or the caller's own bindings, stages share entries. */
function merge(entries: LayoutEntry[], entry: LayoutEntry): void {
  const known = entries.find((it) => it.binding === entry.binding);
  if (!known) {
    entries.push(entry);
    return;
  }

  // One stage may filter a texture that the other only fetches from.
  if (known.texture && entry.texture) {
    const types = [known.texture.sampleType, entry.texture.sampleType];
    if (types.includes("float") && types.includes("unfilterable-float")) {
      known.texture.sampleType = "float";
      entry.texture.sampleType = "float";
    }
  }

  known.visibility |= entry.visibility;
  if (JSON.stringify(known) !== JSON.stringify({ ...entry, visibility: known.visibility })) {
    refuse(`two stages have different resources at binding ${entry.binding} of one group`);
  }
}

function resource(binding: Binding, isSampled: boolean): Omit<LayoutEntry, "binding" | "visibility"> {
  if (binding.count !== 1) refuse("WebGPU has no arrays of resources");

  switch (binding.kind) {
    case "uniform_buffer":
      return { buffer: { type: "uniform" } };
    case "storage_buffer":
      return { buffer: { type: binding.access === "read" ? "read-only-storage" : "storage" } };
    case "sampler":
      return { sampler: { type: binding.comparison ? "comparison" : "filtering" } };
    case "sampled_image": {
      // A texture that is only fetched from then takes 32-bit floats and depths too.
      const declared = binding.sample_type ?? "float";
      const sampleType = declared === "float" && !isSampled ? "unfilterable-float" : declared;
      const multisampled = binding.multisampled ?? false;
      return { texture: { sampleType, viewDimension: viewDimension(binding), multisampled } };
    }
    case "storage_image": {
      const access = ACCESS[binding.access ?? "read_write"];
      return {
        storageTexture: { access, format: storageFormat(binding), viewDimension: viewDimension(binding) },
      };
    }
    default:
      return refuse(`WebGPU has no ${binding.kind}: translate for the target wgpu`);
  }
}

function viewDimension({ dimension, arrayed }: Binding): ViewDimension {
  if (dimension === "3d") return dimension;
  if (dimension === "2d" || dimension === "cube") return arrayed ? `${dimension}-array` : dimension;
  return refuse(`WebGPU has no ${dimension} view: translate for the target wgpu`);
}

/** From GLSL's name to WebGPU's. */
function storageFormat({ format }: Binding): StorageFormat {
  if (format === "r11f_g11f_b10f") return "rg11b10ufloat";

  const suffixes: Record<string, string> = { "": "unorm", snorm: "snorm", f: "float", i: "sint", ui: "uint" };
  const [, channels, suffix] = format?.replaceAll("_", "").match(/^(.*\d)(\D*)$/) ?? [];
  if (suffix === undefined) refuse("a storage texture has no format: translate for the target wgpu");
  return `${channels}${suffixes[suffix]}` as StorageFormat;
}

function vertexBuffer(inputs: Varying[]): WebGpuLayouts["vertexBuffer"] {
  const attributes: VertexAttribute[] = [];
  let offset = 0;
  for (const { location, type, components } of inputs) {
    // Elements that share a register share its variable.
    if (location === null || attributes.some((it) => it.shaderLocation === location)) continue;

    const scalar = type.startsWith("f") ? "float" : type.startsWith("u") ? "uint" : "sint";
    const format = `${scalar}32${components === 1 ? "" : `x${components}`}` as VertexAttribute["format"];
    attributes.push({ shaderLocation: location, offset, format });
    offset += 4 * components;
  }
  return attributes.length === 0 ? null : { arrayStride: offset, attributes };
}
