/** What `bindings/check` has made for these tests. */

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

export function given(name: "INSTALLED" | "SHADERS" | "EXPECTED" | "SITE"): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set: run bindings/check`);
  return value;
}

/** A file of the package as it was installed from its tarball. */
export function installed(specifier: string): string {
  return createRequire(join(given("INSTALLED"), "package.json")).resolve(specifier);
}

export const api: typeof import("shaderlith") = await import(pathToFileURL(installed("shaderlith")).href);

export function sample(name: string): Buffer {
  return readFileSync(new URL(`../../playground/samples/${name}`, import.meta.url));
}

export const TEXTURED = `ps_5_0
dcl_constantbuffer cb0[1], immediateIndexed
dcl_sampler s0, mode_default
dcl_resource_texture2d (float,float,float,float) t0
dcl_input_ps linear v1.xy
dcl_output o0.xyzw
dcl_temps 1
sample r0.xyzw, v1.xyxx, t0.xyzw, s0
mul o0.xyzw, r0.xyzw, cb0[0].xyzw
ret
`;
