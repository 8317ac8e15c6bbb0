/** The live picture of a pixel shader: by WebGPU where that can draw it, and otherwise by the CPU. */

import type { Interface, Job } from "shaderlith";
import { byId, element, printable } from "../dom.js";
import { Engine, messageOf } from "../engine.js";
import type { Shader } from "../tasks.js";
import { Constants, keyOf, type Values } from "./constants.js";
import { type Buffers, CHECKERBOARD, SIZE, TEXTURE_SIZE } from "./scene.js";
import { GpuPainter, gpu } from "./webgpu.js";

const CPU_SIZE = 128;
/** Nothing can stop a GPU that is in an endless loop, so a shader that loops first runs on the CPU at this size. */
const TRIAL_SIZE = 8;

interface Subject {
  bytes: Shader["bytes"];
  entryPoint: Interface;
  constants: Constants;
  /** Made for the first picture, and kept while only the constants change. */
  onGpu?: { painter: GpuPainter; loops: boolean } | { refusal: string };
}

interface Picture {
  pixels: Uint8ClampedArray<ArrayBuffer>;
  size: number;
  caption: string;
}

function job({ bindings }: Interface, buffers: Buffers, size: number): Job {
  const resources: Record<string, object> = {};
  for (const [key, words] of buffers) resources[key] = { u32: [...words] };

  const isPlain = ({
    dimension,
    arrayed,
    multisampled,
    sample_type,
    count,
    access,
  }: Interface["bindings"][0]): boolean =>
    dimension === "2d" && sample_type === "float" && count === 1 && !(arrayed || multisampled || access);
  for (const texture of bindings.filter((it) => it.used && isPlain(it))) {
    resources[keyOf(texture)] = {
      u8: [...CHECKERBOARD],
      size: [TEXTURE_SIZE, TEXTURE_SIZE],
      format: "rgba8",
    };
  }
  return { target: [size, size], resources };
}

export class Preview {
  readonly #engine = new Engine();
  #values = new Map<string, number[]>();
  #subject: Subject | undefined;
  /** Counts the requests for a picture, so that a late one is dropped. */
  #turn = 0;

  /** Forgets what was typed for the last file. */
  reset(values: Values): void {
    this.#values = new Map(Object.entries(values));
  }

  show({ bytes, inspection }: Shader, listing: string): void {
    const entryPoint = inspection?.interfaces[0];
    const isDrawable = inspection && entryPoint?.stage === "pixel" && !inspection.entries;
    byId("preview").hidden = !isDrawable;
    this.#subject = undefined;

    if (isDrawable) {
      const constants = new Constants(inspection, listing, this.#values);
      const controls = constants.controls(() => this.#redraw());
      byId("constants").replaceChildren(
        ...(controls.length > 0 ? controls : [element("p", {}, "It has no constants.")]),
      );
      this.#subject = { bytes, entryPoint, constants };
    }
    void this.#redraw();
  }

  async #redraw(): Promise<void> {
    const turn = ++this.#turn;
    this.#engine.cancel();
    if (!this.#subject) return;

    byId("preview").ariaBusy = "true";
    const picture = await this.#draw(this.#subject, () => turn === this.#turn).catch(
      (error): Picture => ({
        pixels: new Uint8ClampedArray(),
        size: 1,
        caption: `Not drawn: ${messageOf(error)}`,
      }),
    );
    if (turn !== this.#turn) return;
    paint(picture);
    byId("preview").ariaBusy = "false";
  }

  /** `isWanted` keeps a request that was overtaken while it waited for the GPU from taking the worker back. */
  async #draw(subject: Subject, isWanted: () => boolean): Promise<Picture> {
    const call: Engine["call"] = (...request) =>
      isWanted() ? this.#engine.call(...request) : new Promise(() => {});
    const buffers = subject.constants.contents();
    const onCpu = async (size: number): Promise<Picture["pixels"]> => {
      const { pixels, endless } = await call("draw", subject.bytes, job(subject.entryPoint, buffers, size));
      if (endless) throw new Error(`it may never end (${endless})`);
      if (pixels.length === 0) throw new Error("it writes no colour");
      return pixels;
    };

    subject.onGpu ??= await prepare(subject, call);
    let refusal = "refusal" in subject.onGpu ? subject.onGpu.refusal : "";
    if ("painter" in subject.onGpu) {
      const { painter, loops } = subject.onGpu;
      if (loops) await onCpu(TRIAL_SIZE);
      try {
        return { pixels: await painter.draw(buffers), size: SIZE, caption: "Drawn by WebGPU" };
      } catch (error) {
        refusal = messageOf(error);
      }
    }
    return { pixels: await onCpu(CPU_SIZE), size: CPU_SIZE, caption: `Drawn on the CPU: ${refusal}` };
  }
}

async function prepare({ bytes }: Subject, call: Engine["call"]): Promise<NonNullable<Subject["onGpu"]>> {
  const device = await gpu();
  if (!device) return { refusal: "this browser has no WebGPU" };
  try {
    const translation = await call("wgsl", bytes);
    return {
      painter: await GpuPainter.create(device, translation),
      loops: /\b(loop|for|while)\b/.test(translation.text),
    };
  } catch (error) {
    return { refusal: messageOf(error) };
  }
}

/** Alpha is left out: many shaders write 0 there. */
function paint({ pixels, size, caption }: Picture): void {
  const image = new ImageData(size, size);
  image.data.set(pixels.subarray(0, image.data.length));
  for (let alpha = 3; alpha < image.data.length; alpha += 4) image.data[alpha] = 255;

  const canvas = byId<HTMLCanvasElement>("picture");
  canvas.width = size;
  canvas.height = size;
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  byId("drawn-by").textContent = printable(caption);
}
