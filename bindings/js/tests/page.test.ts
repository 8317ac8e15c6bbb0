/** Drives the playground in Chromium, as a new user would. With SCREENSHOTS set, it saves pictures there. */

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { chromium, type Page } from "playwright-core";
import { preview } from "vite";
import { api, given, sample, TEXTURED } from "./setup.js";

const FLAGS = [
  "--enable-unsafe-webgpu",
  "--use-webgpu-adapter=swiftshader",
  "--disable-dawn-features=allow_unsafe_apis",
  "--disable-gpu-watchdog",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

function findChromium(): string {
  const candidates = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const found = process.env.CHROMIUM ?? candidates.find((path) => existsSync(path));
  if (!found) throw new Error("chromium is not on the PATH: install it, or name it in CHROMIUM");
  return found;
}

const shaderlith = await api.load();
const server = await preview({
  logLevel: "error",
  build: { outDir: given("SITE") },
  preview: { host: "127.0.0.1", port: 0 },
});
const address = server.resolvedUrls?.local[0] ?? "";
const browser = await chromium.launch({ executablePath: findChromium(), args: FLAGS });
after(() => Promise.all([browser.close(), server.close()]));

/** A test on a fresh page, which must log no error and ask for nothing but its own files. */
function onPage(
  name: string,
  body: (page: Page) => Promise<void>,
  { webgpu = true, width = 1280 } = {},
): void {
  test(name, async () => {
    const context = await browser.newContext({ viewport: { width, height: 760 } });
    await context.grantPermissions(["clipboard-read", "clipboard-write"]);
    const page = await context.newPage();
    page.setDefaultTimeout(90_000);

    const trouble: string[] = [];
    page.on("pageerror", (error) => trouble.push(error.message));
    page.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
    page.on(
      "request",
      (it) => /^(blob|data):/.test(it.url()) || it.url().startsWith(address) || trouble.push(it.url()),
    );
    if (!webgpu) await page.addInitScript("delete Navigator.prototype.gpu");

    try {
      await page.goto(address);
      await settled(page);
      await body(page);
      assert.deepEqual(trouble, []);
    } finally {
      await context.close();
    }
  });
}

async function settled(page: Page): Promise<void> {
  await page.waitForFunction(
    () =>
      document.querySelector("#status")?.textContent &&
      !document.querySelector('[aria-busy="true"]:not([hidden])'),
  );
}

async function open(page: Page, name: string, contents: string | Uint8Array): Promise<void> {
  await page.setInputFiles("#file", {
    name,
    mimeType: "application/octet-stream",
    buffer: Buffer.from(contents),
  });
  await settled(page);
}

async function tab(page: Page, name: string): Promise<string> {
  await page.getByRole("tab", { name }).click();
  await settled(page);
  return page.getByRole("tabpanel").innerText();
}

/** The colour at a fraction of the picture's width and height. */
function colourAt(page: Page, u: number, v: number): Promise<number[]> {
  const read = (canvas: HTMLCanvasElement, [x = 0, y = 0]: number[]): number[] => [
    ...(canvas
      .getContext("2d")
      ?.getImageData(x * canvas.width, y * canvas.height, 1, 1)
      .data.slice(0, 3) ?? []),
  ];
  return page.locator("#picture").evaluate(read, [u, v]);
}

function assertNear(actual: number[], expected: number[]): void {
  assert.ok(
    expected.every((lane, index) => Math.abs(lane - (actual[index] ?? -9)) <= 3),
    `${actual} is not ${expected}`,
  );
}

async function screenshot(page: Page, name: string): Promise<void> {
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: join(process.env.SCREENSHOTS, name), fullPage: true });
}

async function replaceLine(page: Page, text: string, replacement: string): Promise<void> {
  await page.locator("#editor .cm-line", { hasText: text }).click();
  await page.keyboard.press("End");
  await page.keyboard.press("Shift+Home");
  await page.keyboard.insertText(replacement);
  await settled(page);
}

onPage("the first sample shows every view", async (page) => {
  assert.match(await tab(page, "Summary"), /ps_5_0.*TEXCOORD.*SV_Target/s);
  assert.match(await tab(page, "Bindings"), /Julia\s+b0\s+1\s+0\s+uniform_buffer/);
  assert.match(await tab(page, "Layouts"), /16\s+12\s+tint\s+float3/);
  assert.match(await tab(page, "SPIR-V"), /OpEntryPoint Fragment/);

  const [file] = await Promise.all([page.waitForEvent("download"), page.locator("#download").click()]);
  const expected = shaderlith.translate(shaderlith.build(sample("julia.json")).bytes).spirv;
  assert.equal(file.suggestedFilename(), "julia.spv");
  assert.deepEqual(readFileSync(await file.path()), Buffer.from(expected.buffer));

  await tab(page, "WGSL");
  await page.locator("#copy").click();
  await page.getByRole("button", { name: "Copied" }).waitFor();
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /@fragment/);

  assert.match(await tab(page, "HLSL"), /cbuffer Julia/);
  assert.ok((await page.locator("#output .tok-keyword").count()) > 0);
  await screenshot(page, "playground.png");
});

onPage("each sample is sound, and each pixel shader is drawn", async (page) => {
  for (const label of (await page.locator("#samples option").allInnerTexts()).slice(1)) {
    await page.selectOption("#samples", { label });
    await settled(page);
    assert.equal(await page.locator("#status").innerText(), "No problems", label);
    assert.equal(await page.locator("#preview").isVisible(), /pixel|fragment/.test(label), label);
    if (/pixel|fragment/.test(label))
      assert.match(await page.locator("#drawn-by").innerText(), /^Drawn/, label);
    await screenshot(page, `${label.replace(/\W+/g, "-")}.png`);
  }
});

const GRADIENT = `ps_5_0
dcl_constantbuffer cb0[1], immediateIndexed
dcl_input_ps linear v1.xy
dcl_output o0.xyzw
mul o0.xy, v1.xyxx, cb0[0].xyxx
mov o0.zw, l(0, 0, 0.2, 1.0)
ret
`;

for (const webgpu of [true, false]) {
  const body = async (page: Page): Promise<void> => {
    await open(page, "gradient.cso", shaderlith.assemble(GRADIENT).bytes);
    assert.match(await page.locator("#drawn-by").innerText(), webgpu ? /by WebGPU/ : /on the CPU/);
    assertNear(await colourAt(page, 0.75, 0.25), [191, 64, 51]);

    await page.getByLabel("b0[0].x").fill("0.5");
    await settled(page);
    assertNear(await colourAt(page, 0.75, 0.25), [96, 64, 51]);

    await replaceLine(page, "mov o0.zw", "mov o0.zw, l(1.0)");
    assertNear(await colourAt(page, 0.75, 0.25), [96, 64, 255]);

    // The middle of the first square of the checkerboard.
    await open(page, "textured.asm", TEXTURED);
    assertNear(await colourAt(page, 1 / 16, 1 / 16), [250, 165, 240]);
  };
  onPage(`the picture follows constants and edits, ${webgpu ? "with" : "without"} WebGPU`, body, { webgpu });
}

onPage("an error is shown at its line, and goes when it is mended", async (page) => {
  await open(page, "gradient.asm", GRADIENT);
  await replaceLine(page, "mov o0.zw", "frobnicate");
  assert.match(await page.locator("#diagnostics").innerText(), /line 6.*frobnicate/s);
  assert.equal(await page.locator("#editor .cm-lintRange-error").innerText(), "frobnicate");
  await screenshot(page, "error.png");

  await replaceLine(page, "frobnicate", "mov o0.zw, l(0.625)");
  assert.equal(await page.locator("#status").innerText(), "No problems");
  await tab(page, "WGSL");
  await page.locator("#copy").click();
  await page.getByRole("button", { name: "Copied" }).waitFor();
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /0\.625/);
});

onPage("a file is dropped or pasted, and one of many shaders lists them", async (page) => {
  const archive = [
    7,
    ...shaderlith.assemble(TEXTURED).bytes,
    7,
    ...shaderlith.assemble(sample("sum.asm")).bytes,
  ];
  const dataTransfer = await page.evaluateHandle((bytes) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], "cache.bin"));
    return transfer;
  }, archive);
  await page.dispatchEvent("#editor .cm-content", "drop", { dataTransfer });
  await settled(page);
  assert.equal(await page.locator("#members option").count(), 2);
  await page.selectOption("#members", { index: 1 });
  await settled(page);
  assert.match(await tab(page, "Summary"), /64 x 1 x 1/);

  await page.evaluate((text) => navigator.clipboard.writeText(text), sample("vignette.tgsi").toString());
  await page.keyboard.press("ControlOrMeta+V");
  await page.getByRole("heading", { name: "pasted" }).waitFor();
  await settled(page);
  assert.match(await tab(page, "Summary"), /tgsi/);

  await open(page, "photo.png", new Uint8Array([137, 80, 78, 71, 0, 0]));
  assert.match(await page.locator("#diagnostics").innerText(), /this is not/);
});

onPage("names from a file stay text", async (page) => {
  const name = "<img src=x onerror=alert(1)>";
  const shader = shaderlith.build(
    sample("julia.json")
      .toString()
      .replaceAll(/"(Julia|tint)"/g, `"${name}"`),
  ).bytes;
  await open(page, `${name}.cso`, shader);
  for (const view of ["Bindings", "Layouts"]) assert.ok((await tab(page, view)).includes(name));
  assert.ok((await page.locator("#constants").innerText()).includes(name));
  assert.equal(await page.locator("img").count(), 0);
});

onPage("an endless shader and a long one leave the page working", async (page) => {
  await open(page, "endless.asm", GRADIENT.replace("ret", "loop\nendloop\nret"));
  assert.match(await page.locator("#drawn-by").innerText(), /may never end/);

  const long = `cs_5_0\ndcl_temps 1\ndcl_thread_group 1, 1, 1\n${"iadd r0.x, r0.x, l(1)\n".repeat(100_000)}ret\n`;
  await open(page, "long.asm", long);
  assert.equal(await page.locator("#status").innerText(), "No problems");
  assert.ok((await page.locator("#editor .cm-line").count()) < 500);

  await open(page, "gradient.asm", GRADIENT);
  assertNear(await colourAt(page, 0.75, 0.25), [191, 64, 51]);
});

onPage(
  "the keyboard reaches every view in a narrow window",
  async (page) => {
    const isTabFocused = (): Promise<boolean> => page.evaluate(() => document.activeElement?.role === "tab");
    for (let presses = 0; presses < 40 && !(await isTabFocused()); presses++)
      await page.keyboard.press("Tab");
    await page.keyboard.press("ArrowLeft");
    await settled(page);
    assert.match(await page.getByRole("tabpanel").innerText(), /OpCapability/);

    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    await screenshot(page, "narrow.png");
  },
  { width: 360 },
);
