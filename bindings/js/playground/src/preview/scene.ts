/** What a pixel shader is drawn with, on the GPU and on the CPU alike. Each input is (u, v, 0, 1). */

export const SIZE = 256;
export const TEXTURE_SIZE = 32;

/** The RGBA bytes of every texture: a checkerboard whose tint shows which way is up. */
export const CHECKERBOARD = Uint8Array.from({ length: 4 * TEXTURE_SIZE ** 2 }, (_, index) => {
  const x = (index >> 2) % TEXTURE_SIZE;
  const y = Math.floor((index >> 2) / TEXTURE_SIZE);
  const light = ((x ^ y) & 4) === 0 ? 1 : 0.35;
  return [light * (255 - 3 * y), light * (160 + 3 * x), light * 240, 255][index & 3] ?? 0;
});

/** The words of each constant buffer, by its key. */
export type Buffers = Map<string, Uint32Array<ArrayBuffer>>;
