//! Shader packs, through their public calls and through their bytes.

mod damage;
mod forged;
mod keys;
mod lookup;
mod version_1;

use vsir::{
    Options, Target, Translation,
    pack::{Key, Pack},
};

const VERTEX: &[u8] = b"vs_4_0
dcl_input v0.xy
dcl_input_sgv v1.x, instance_id
dcl_output_siv o0.xyzw, position
dcl_output o1.xy
mov o0.xy, v0.xyxx
utof o0.z, v1.x
mov o0.w, l(1.0)
mov o1.xy, v0.xyxx
ret";

const PIXEL: &[u8] = b"ps_4_0
dcl_constantbuffer cb2[3], immediateIndexed
dcl_sampler s0, mode_default
dcl_resource_texture2d (float,float,float,float) t1
dcl_input_ps linear centroid v1.xy
dcl_output o0.xyzw
dcl_temps 1
sample r0.xyzw, v1.xyxx, t1.xyzw, s0
mul o0.xyzw, r0.xyzw, cb2[2].xyzw
ret";

const COMPUTE: &[u8] = b"cs_5_0
dcl_uav_typed_texture2d (uint,uint,uint,uint) u0
dcl_input vThreadID.xy
dcl_thread_group 8, 4, 1
store_uav_typed u0.xyzw, vThreadID.xyyy, l(7, 7, 7, 7)
ret";

/// In the order of their names.
const SHADERS: [(&str, &[u8]); 3] = [
    ("fill.cs", COMPUTE),
    ("sprite/tint.ps", PIXEL),
    ("sprite/züge.vs", VERTEX),
];

fn options() -> Options {
    Options::new(Target::Wgpu)
}

fn translation_of(source: &[u8]) -> Translation {
    vsir::translate(source, &options()).unwrap()
}

fn key_of(source: &[u8]) -> Key {
    Key::new(source, &options())
}

fn pack_of<'s>(shaders: impl IntoIterator<Item = (&'s str, &'s [u8])>) -> Pack<'static> {
    let mut pack = Pack::new();
    for (name, source) in shaders {
        pack.insert(name, Some(key_of(source)), &translation_of(source));
    }
    pack
}
