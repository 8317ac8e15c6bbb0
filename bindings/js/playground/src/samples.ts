/** One small file of each format. */

import type { Values } from "./preview/constants.js";

export interface Sample {
  label: string;
  name: string;
  url: URL;
  constants?: Values;
}

export const SAMPLES: Sample[] = [
  {
    label: "DXBC: a pixel shader with names",
    name: "julia",
    url: new URL("../samples/julia.json", import.meta.url),
    constants: { seed: [-0.79, 0.16], zoom: [2.6], iterations: [90], tint: [0.4, 0.9, 1.7] },
  },
  { label: "DXBC: a compute shader", name: "sum", url: new URL("../samples/sum.asm", import.meta.url) },
  {
    label: "DXIL: a pixel shader",
    name: "tinted",
    url: new URL("../../../../dxil/tests/inputs/tinted.ll", import.meta.url),
    constants: { tint: [1, 0.8, 0.5, 1], edge: [0.1] },
  },
  {
    label: "Direct3D 9: a pixel shader",
    name: "ripple",
    url: new URL("../samples/ripple.asm", import.meta.url),
    constants: { "b0[0]": [0.5, 0.5, 7, 0.03], "b0[1]": [0.3, 0.7, 1, 1] },
  },
  {
    label: "TGSI: a fragment shader",
    name: "vignette",
    url: new URL("../samples/vignette.tgsi", import.meta.url),
    constants: { "b0[0]": [1, 0.6, 0.2, 2] },
  },
  {
    label: "SPIR-V: a fragment shader",
    name: "gradient",
    url: new URL("../samples/gradient.spvasm", import.meta.url),
  },
  {
    label: "A root signature",
    name: "signature",
    url: new URL("../samples/signature.hlsl", import.meta.url),
  },
];
