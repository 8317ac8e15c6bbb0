// Encodings that no compiler is known to write, and fxc's spare word after samplepos.
ps_4_1  // encoded as 0x00000141
customdata debuginfo, {1, 2, 0xdeadbeef}
dcl_resource_texture2dms(0) (float,float,float,float) t0
dcl_temps 1
samplepos r0.xy, t0.xyxx, l(0)  // encoded as 0x0800006e, 0x00100032, 0, 0x00107046, 0, 0x00004001, 0, 0
// A source with a mask in place of a swizzle.
words 0x05000036, 0x001000f2, 0, 0x001000f2, 0
// An unknown opcode, and a known one with no operands.
words 0x020007ff, 42
words 0x01000036
ret
