//! Texts as long as the limit allows, of one short piece that costs far more than its bytes.
//! Any result will do, within the caps.

use shader_common::Limits;

use super::{Reader, Reader::*};

pub struct Flood {
    head: &'static str,
    pub piece: &'static str,
    pub reader: Reader,
}

#[rustfmt::skip]
pub const FLOODS: &[Flood] = &[
    Flood { reader: RootSignature, head: "#define RS ", piece: "," },
    Flood { reader: RootSignature, head: "#define RS \"CBV(b0)\"\n", piece: "#if 1\n" },
    Flood { reader: RootSignature, head: "#define RS ", piece: "\\\n" },
    Flood { reader: ContainerCheck, head: "ps_5_0\n// Input signature:\n", piece: "// A 0 x 0 NONE float x\n" },
    Flood { reader: ContainerCheck, head: "ps_5_0\ndcl_immediateConstantBuffer {", piece: "{0,0,0,0}," },
    Flood { reader: ContainerCheck, head: "ps_5_0\nmov r0", piece: ",r0" },
    Flood { reader: D3d9Check, head: "vs_3_0\n", piece: "nop\n" },
    Flood { reader: D3d9Check, head: "vs_3_0\nmov r0", piece: ",r0" },
    Flood { reader: DxilCheck, head: "define void @main() {\n", piece: "unreachable\n" },
    Flood { reader: DxilCheck, head: "!0 = !{null", piece: ",null" },
    Flood { reader: DxilCheck, head: "!0 = !{null", piece: ",!{}" },
    Flood { reader: SpirvCheck, head: "", piece: "OpNop\n" },
    Flood { reader: SpirvCheck, head: "OpNop ", piece: "!1 " },
    Flood { reader: TgsiCheck, head: "VERT\n", piece: "NOP\n" },
    Flood { reader: TgsiCheck, head: "VERT\nMOV IN[0]", piece: ",IN[0]" },
    Flood { reader: TgsiCheck, head: "VERT1.1\nMOV IN[0], ", piece: "-(" },
    Flood { reader: Compile, head: "compute\nf0:\n", piece: "return\n" },
    Flood { reader: Compile, head: "compute\nf0:\nmov r0", piece: ",r0" },
    Flood { reader: Compile, head: "compute\nx0 table\n", piece: "(0)\n" },
];

impl Flood {
    pub fn make(&self) -> Vec<u8> {
        let room = Limits::DEFAULT.input_bytes as usize - self.head.len();
        [self.head, &self.piece.repeat(room / self.piece.len())]
            .concat()
            .into()
    }
}
