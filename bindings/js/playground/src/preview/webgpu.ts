/** Draws a pixel shader with WebGPU, around its Interface alone. */

import {
  type Binding,
  type Interface,
  type LayoutEntry,
  type TextTranslation,
  webGpuLayouts,
} from "shaderlith";
import { keyOf } from "./constants.js";
import { type Buffers, CHECKERBOARD, SIZE, TEXTURE_SIZE } from "./scene.js";

/** The values of `GPUBufferUsage`, `GPUTextureUsage` and `GPUMapMode`. */
const BUFFER = { MAP_READ: 0x1, COPY_DST: 0x8, UNIFORM: 0x40, STORAGE: 0x80 };
const TEXTURE = { COPY_SRC: 0x1, COPY_DST: 0x2, TEXTURE_BINDING: 0x4, RENDER_ATTACHMENT: 0x10 };
const MAP_READ = 0x1;

const TEXEL_FORMATS = { f32: "rgba8unorm", u32: "rgba8uint", i32: "rgba8sint" } as const;
const STORAGE_BYTES = 4096;

let device: Promise<GPUDevice | undefined> | undefined;

/** The device, if this browser has one. */
export function gpu(): Promise<GPUDevice | undefined> {
  const request = async (): Promise<GPUDevice | undefined> => {
    const found = await (await navigator.gpu?.requestAdapter())?.requestDevice();
    void found?.lost.then(() => {
      device = undefined;
    });
    return found;
  };
  device ??= request().catch(() => undefined);
  return device;
}

/** A triangle that covers the target, with an output for each of the pixel shader's inputs. */
function vertexShader({ inputs }: Interface): string {
  const byLocation = new Map(inputs.filter((it) => it.location !== null).map((it) => [it.location, it]));
  const members: string[] = [];
  const values: string[] = [];
  for (const { location, type, components, interpolation, sampling } of byLocation.values()) {
    const vector = components === 1 ? type : `vec${components}<${type}>`;
    const mode =
      type !== "f32" || interpolation === "flat"
        ? "flat"
        : `${interpolation ?? "perspective"}, ${sampling ?? "center"}`;
    members.push(`@location(${location}) @interpolate(${mode}) v${location}: ${vector},`);
    values.push(`${vector}(uv.${"xyzw".slice(0, components)}),`);
  }
  return `struct Out { @builtin(position) position: vec4f, ${members.join(" ")} }
    @vertex fn main(@builtin(vertex_index) index: u32) -> Out {
      let uv = vec4f(f32(index & 1) * 2, f32(index & 2), 0, 1);
      return Out(vec4f(uv.x * 2 - 1, 1 - uv.y * 2, 0.5, 1), ${values.join(" ")});
    }`;
}

function driverValues({ driver_values }: Interface, size: number): Uint32Array<ArrayBuffer> {
  const words = new Uint32Array(Math.ceil(size / 4));
  for (const { name, offset } of driver_values) {
    if (/_(width|height)$/.test(name)) new Float32Array(words.buffer)[offset / 4] = SIZE;
    if (/_(count|layers)$/.test(name)) words[offset / 4] = 1;
  }
  return words;
}

export class GpuPainter {
  /** What one picture has made on the device. */
  #temporaries: (GPUBuffer | GPUTexture)[] = [];

  private constructor(
    private readonly device: GPUDevice,
    private readonly shader: Interface,
    private readonly pipeline: GPURenderPipeline,
    private readonly format: GPUTextureFormat,
  ) {}

  /** Fails for a shader that needs more than a colour target, buffers and plain textures. */
  static async create(device: GPUDevice, { text, interface: shader }: TextTranslation): Promise<GpuPainter> {
    const colour = shader.outputs.find((it) => it.location === 0);
    if (!colour) throw new Error("it writes no first colour");
    const format = TEXEL_FORMATS[colour.type as keyof typeof TEXEL_FORMATS];

    device.pushErrorScope("validation");
    const bindGroupLayouts = webGpuLayouts([shader]).bindGroupLayouts.map((it) =>
      device.createBindGroupLayout(it),
    );
    const pending = device.createRenderPipelineAsync({
      layout: device.createPipelineLayout({ bindGroupLayouts }),
      vertex: { module: device.createShaderModule({ code: vertexShader(shader) }) },
      fragment: { module: device.createShaderModule({ code: text }), targets: [{ format }] },
      primitive: { frontFace: "cw" },
    });
    const [pipeline] = await Promise.all([pending, throwIfRefused(device)]);
    return new GpuPainter(device, shader, pipeline, format);
  }

  /** The RGBA bytes of the target. */
  async draw(buffers: Buffers): Promise<Uint8ClampedArray<ArrayBuffer>> {
    const { device } = this;
    const readback = device.createBuffer({ size: 4 * SIZE ** 2, usage: BUFFER.MAP_READ | BUFFER.COPY_DST });
    device.pushErrorScope("validation");
    try {
      device.queue.submit([this.#commands(buffers, readback)]);
    } finally {
      for (const temporary of this.#temporaries.splice(0)) temporary.destroy();
      await throwIfRefused(device);
    }

    await readback.mapAsync(MAP_READ);
    const pixels = new Uint8ClampedArray(readback.getMappedRange().slice(0));
    readback.destroy();
    return pixels;
  }

  #commands(buffers: Buffers, readback: GPUBuffer): GPUCommandBuffer {
    const usage = TEXTURE.RENDER_ATTACHMENT | TEXTURE.COPY_SRC;
    const texture = this.#keep(this.device.createTexture({ size: [SIZE, SIZE], format: this.format, usage }));

    const encoder = this.device.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: texture.createView(), loadOp: "clear", storeOp: "store" }],
    });
    pass.setPipeline(this.pipeline);
    for (const [set, layout] of webGpuLayouts([this.shader]).bindGroupLayouts.entries()) {
      const entries = layout.entries.map((entry) => ({
        binding: entry.binding,
        resource: this.#resource(set, entry, buffers),
      }));
      pass.setBindGroup(
        set,
        this.device.createBindGroup({ layout: this.pipeline.getBindGroupLayout(set), entries }),
      );
    }
    pass.draw(3);
    pass.end();

    encoder.copyTextureToBuffer({ texture }, { buffer: readback, bytesPerRow: 4 * SIZE }, [SIZE, SIZE]);
    return encoder.finish();
  }

  #resource(set: number, entry: LayoutEntry, buffers: Buffers): GPUBindingResource {
    const binding = this.shader.bindings.find((it) => it.set === set && it.binding === entry.binding);
    if (entry.buffer && binding) return { buffer: this.#buffer(binding, buffers) };
    if (entry.texture && entry.texture.sampleType !== "depth" && !entry.texture.multisampled) {
      return this.#checkerboard(entry.texture);
    }
    if (entry.sampler?.type === "filtering") {
      const repeating = { addressModeU: "repeat", addressModeV: "repeat", addressModeW: "repeat" } as const;
      return this.device.createSampler({ magFilter: "linear", minFilter: "linear", ...repeating });
    }
    throw new Error("it needs a depth, multisampled or writable texture");
  }

  #buffer(binding: Binding, buffers: Buffers): GPUBuffer {
    const isUniform = binding.kind === "uniform_buffer";
    const size = Math.max(binding.size ?? 0, isUniform ? 16 : STORAGE_BYTES);
    const usage = (isUniform ? BUFFER.UNIFORM : BUFFER.STORAGE) | BUFFER.COPY_DST;
    const buffer = this.#keep(this.device.createBuffer({ size, usage }));

    const words =
      binding.register?.class === "driver" ? driverValues(this.shader, size) : buffers.get(keyOf(binding));
    if (words) this.device.queue.writeBuffer(buffer, 0, words.subarray(0, size / 4));
    return buffer;
  }

  #checkerboard({ sampleType, viewDimension }: NonNullable<LayoutEntry["texture"]>): GPUTextureView {
    const layers = viewDimension.startsWith("cube") ? 6 : 1;
    const texture = this.device.createTexture({
      size: [TEXTURE_SIZE, TEXTURE_SIZE, layers],
      dimension: viewDimension === "3d" ? "3d" : "2d",
      format: TEXEL_FORMATS[sampleType === "uint" ? "u32" : sampleType === "sint" ? "i32" : "f32"],
      usage: TEXTURE.TEXTURE_BINDING | TEXTURE.COPY_DST,
    });
    for (let z = 0; z < layers; z++) {
      const size = [TEXTURE_SIZE, TEXTURE_SIZE];
      this.device.queue.writeTexture(
        { texture, origin: { z } },
        CHECKERBOARD,
        { bytesPerRow: 4 * TEXTURE_SIZE },
        size,
      );
    }
    return this.#keep(texture).createView({ dimension: viewDimension });
  }

  #keep<T extends GPUBuffer | GPUTexture>(temporary: T): T {
    this.#temporaries.push(temporary);
    return temporary;
  }
}

async function throwIfRefused(device: GPUDevice): Promise<void> {
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message.split("\n")[0]);
}
