import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { api, given, installed, sample, TEXTURED } from "./setup.js";

const { load, ShaderlithError, webGpuLayouts } = api;
const shaderlith = await load();

const VERTEX = `vs_5_0
dcl_input v0.xyz
dcl_input v1.xy
dcl_output_siv o0.xyzw, position
dcl_output o1.xy
mov o0.xyzw, v0.xyzz
mov o1.xy, v1.xyxx
ret
`;

test("the corpus translates to the command's bytes", (context) => {
  let same = 0;
  for (const entry of readdirSync(given("SHADERS"), { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const path = join(entry.parentPath, entry.name);
    const expected = join(given("EXPECTED"), `${relative(given("SHADERS"), path)}.spv`);
    const translate = (): Buffer => Buffer.from(shaderlith.translate(readFileSync(path)).spirv.buffer);

    if (existsSync(expected)) {
      assert.ok(translate().equals(readFileSync(expected)), path);
      same++;
    } else {
      assert.throws(
        translate,
        (error) => error instanceof ShaderlithError && error.code !== "internal",
        path,
      );
    }
  }
  assert.ok(same > 0);
  context.diagnostic(`${same} modules are the command's`);
});

test("the WebAssembly stays under 2.3 MB gzipped, and is of the package's version", (context) => {
  const wasm = installed("shaderlith/shaderlith.wasm");
  const size = gzipSync(readFileSync(wasm)).length;
  context.diagnostic(`${size} bytes gzipped`);
  assert.ok(size < 2_300_000);
  assert.equal(
    shaderlith.version,
    JSON.parse(readFileSync(join(wasm, "../../package.json"), "utf8")).version,
  );
});

test("every kind of input gives one result", () => {
  const { bytes } = shaderlith.assemble(TEXTURED);
  const padded = new Uint8Array([0, ...bytes, 0]);
  const expected = shaderlith.translate(TEXTURED).spirv;
  for (const input of [
    bytes,
    bytes.buffer,
    padded.subarray(1, -1),
    new DataView(padded.buffer, 1, bytes.length),
  ]) {
    assert.deepEqual(shaderlith.translate(input).spirv, expected);
  }
  assert.throws(() => shaderlith.translate(null as never), TypeError);
});

test("a result outlives later calls, also when the memory grows", () => {
  const { spirv } = shaderlith.translate(TEXTURED);
  const before = [...spirv];
  assert.equal(shaderlith.scan(new Uint8Array(40 << 20)).length, 0);
  assert.deepEqual([...spirv], before);
  assert.deepEqual([...shaderlith.translate(TEXTURED).spirv], before);
});

test("options hold for one call", () => {
  const version = (options = {}): number | undefined => shaderlith.translate(TEXTURED, options).spirv[1];
  assert.deepEqual([version({ target: "vulkan1.3" }), version()], [0x10600, 0x10300]);

  const root_signature = "CBV(b0), DescriptorTable(SRV(t0)), StaticSampler(s0)";
  const set = (options = {}): unknown => shaderlith.translate(TEXTURED, options).interface.bindings[0]?.set;
  const compiled = shaderlith.compileRootSignature(root_signature, { raw: true }).bytes;
  assert.deepEqual([set({ root_signature }), set(), set({ root_signature: compiled })], [0, 1, 0]);

  assert.throws(() => version({ targte: "wgpu" }), { code: "invalid-argument", message: /targte/ });
  assert.throws(() => version({ to: "metal" }), { code: "invalid-argument", message: /language/ });
});

test("an error has its place", () => {
  assert.throws(() => shaderlith.translate("ps_5_0\n  frobnicate\n"), {
    name: "ShaderlithError",
    message: /frobnicate.*\(at line 2, column 3\)/,
    location: { text: { line: 2, column: 3 } },
  });
  const cut = shaderlith.assemble(TEXTURED).bytes.subarray(0, 100);
  assert.throws(() => shaderlith.inspect(cut), { code: "unreadable", location: { byte: { offset: 24 } } });
  assert.equal(shaderlith.check(cut).valid, false);
});

test("the other verbs agree with one another", () => {
  const { bytes } = shaderlith.build(sample("julia.json"));
  assert.equal(shaderlith.inspect(bytes).interfaces[0]?.bindings[0]?.name, "Julia");
  assert.equal(shaderlith.layout(bytes).buffers?.[0]?.fields[3]?.offset, 16);
  assert.deepEqual(shaderlith.build(shaderlith.dump(bytes).text).bytes, bytes);
  assert.deepEqual(shaderlith.assemble(shaderlith.disassemble(bytes).text, { into: bytes }).bytes, bytes);
  assert.equal(shaderlith.check(bytes, { root_signature: "CBV(b0)" }).valid, true);
  assert.equal(shaderlith.check(bytes, { root_signature: "CBV(b1)" }).valid, false);

  const [find] = shaderlith.scan(new Uint8Array([1, 2, 3, ...bytes]));
  assert.deepEqual([find?.offset, find?.stage, find?.bytes], [3, "ps_5_0", bytes]);
});

test("a root signature takes macros and includes", () => {
  const text = '#include "table.hlsli"\n#define RS "DescriptorTable(" TABLE ")"';
  const includes = { "table.hlsli": '#if COUNT > 4\n#define TABLE "SRV(t8)"\n#endif' };
  const compiled = shaderlith.compileRootSignature(text, { macros: { COUNT: "8" }, includes });
  assert.deepEqual(compiled, shaderlith.compileRootSignature("DescriptorTable(SRV(t8))"));
});

test("a difference names the changed line", () => {
  const { code } = shaderlith.diff(TEXTURED, TEXTURED.replace("mul", "add"));
  assert.match(JSON.stringify(code), /"removed":"mul .*"added":"add /);
});

test("HLSL has the shader's names", () => {
  const { bytes } = shaderlith.build(sample("julia.json"));
  assert.match(shaderlith.translate(bytes, { to: "hlsl" }).text, /cbuffer Julia.*iterations/s);
});

test("a shader runs on the CPU", () => {
  const result = shaderlith.run(sample("sum.asm"), {
    resources: { t0: { u32: 1, step: 1, count: 64 }, u0: { u32: [0] } },
  });
  assert.deepEqual(result.resources.u0?.u32, [(64 * 65) / 2]);

  const endless = shaderlith.run(
    "cs_5_0\ndcl_thread_group 1, 1, 1\nloop\nendloop\nret",
    {},
    { max_steps: 100 },
  );
  assert.equal(endless.reports[0]?.kind, "step_limit");
});

test("layouts for WebGPU follow the Interfaces", () => {
  const pixel = shaderlith.translate(TEXTURED, { to: "wgsl" });
  const vertex = shaderlith.translate(VERTEX, { to: "wgsl", next_stage: pixel.interface });
  assert.equal(shaderlith.translate(VERTEX, { to: "wgsl", next_stage: TEXTURED }).text, vertex.text);

  const layouts = webGpuLayouts([vertex.interface, pixel.interface]);
  const groups: GPUBindGroupLayoutDescriptor[] = layouts.bindGroupLayouts;
  const buffer: GPUVertexBufferLayout | null = layouts.vertexBuffer;
  const texture = { sampleType: "float", viewDimension: "2d", multisampled: false };
  assert.deepEqual(groups, [
    { entries: [] },
    {
      entries: [
        { binding: 0, visibility: 2, buffer: { type: "uniform" } },
        { binding: 32, visibility: 2, sampler: { type: "filtering" } },
        { binding: 64, visibility: 2, texture },
      ],
    },
  ]);
  assert.deepEqual(
    buffer?.attributes.map((it) => it.shaderLocation),
    [0, 1],
  );
  assert.throws(() => webGpuLayouts(shaderlith.inspect(TEXTURED).interfaces), /not that of a translation/);
});

test("a storage texture's format gets WebGPU's name", () => {
  const store = (type: string): string =>
    `cs_5_0\ndcl_uav_typed_texture2d (${Array(4).fill(type)}) u0\ndcl_thread_group 1, 1, 1\nstore_uav_typed u0.xyzw, l(0), l(0)\nret`;
  const cases = {
    rgba8unorm: "float",
    rgba8snorm: "float",
    rg32float: "float",
    rgba16sint: "sint",
    r32uint: "uint",
  };
  for (const [format, type] of Object.entries(cases)) {
    const formats = [{ register: { class: "u" as const, index: 0 }, format }];
    const translation = shaderlith.translate(store(type), { to: "wgsl", formats });
    const entry = webGpuLayouts([translation.interface]).bindGroupLayouts[0]?.entries[0];
    assert.equal(entry?.storageTexture?.format, format);
  }
});
