//! Each scalar `convert_` call, lowered and run on the CPU, gives the bits that the table has.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use serde::Deserialize;
use spirv_run::{Data, Job, Shader};
use spirv_types::{Module, builtins};

use crate::conform::{Tally, tools};

#[derive(Deserialize)]
struct Row {
    mangled: String,
    source: String,
    destination: String,
    /// Pairs such as `3e00=1`, in hexadecimal. A result may be `nan`.
    #[serde(rename = "input_bits=result_bits")]
    pairs: String,
}

/// A scalar type of OpenCL C, as SPIR-V has it: without a sign.
#[derive(Clone, Copy)]
struct Scalar {
    id: &'static str,
    bytes: usize,
}

impl Scalar {
    fn named(name: &str) -> Result<Self> {
        let (id, bytes) = match name.strip_prefix('u').unwrap_or(name) {
            "char" => ("char", 1),
            "short" => ("short", 2),
            "int" => ("int", 4),
            "long" => ("long", 8),
            "half" => ("half", 2),
            "float" => ("float", 4),
            "double" => ("double", 8),
            _ => bail!("no type is called {name}"),
        };
        Ok(Self { id, bytes })
    }

    fn stored(self, bits: u64) -> impl Iterator<Item = u8> {
        bits.to_le_bytes().into_iter().take(self.bytes)
    }
}

pub fn run(corpus: &Path) -> Result<Tally> {
    let rows: Vec<Row> = tools::read_tsv(&corpus.join("builtins/convert_values.tsv"))?;
    let results: Vec<_> = rows.par_iter().map(check).collect();

    let mut tally = Tally::default();
    for (row, result) in rows.iter().zip(results) {
        tally.record(&row.mangled, result);
    }
    Ok(tally)
}

fn check(row: &Row) -> Result<()> {
    let from = Scalar::named(&row.source)?;
    let to = Scalar::named(&row.destination)?;
    let lowered = builtins::lower(&Module::assemble(&kernel(&row.mangled, from, to))?)?;
    let shader = Shader::new(lowered.words())?;

    for pair in row.pairs.split(' ') {
        let (input, expected) = pair.split_once('=').context("a pair has no `=`")?;
        let input: Data = from.stored(u64::from_str_radix(input, 16)?).collect();

        let mut job = Job::new()
            .resource("arg0", input)
            .resource("arg1", Data::zeros::<u8>(to.bytes));
        job.global = Some(vec![1]);
        job.local = Some(vec![1]);
        let outcome = shader.run(&job)?;
        let found = outcome
            .resource("arg1")
            .context("nothing was stored")?
            .to_vec::<u8>();
        let is_right = match expected {
            "nan" => is_nan(&found),
            bits => to
                .stored(u64::from_str_radix(bits, 16)?)
                .eq(found.iter().copied()),
        };
        ensure!(is_right, "{pair}: the result's bytes are {found:02x?}");
    }
    Ok(())
}

fn is_nan(bytes: &[u8]) -> bool {
    match *bytes {
        [low, high] => u16::from_le_bytes([low, high]) & 0x7fff > 0x7c00,
        [a, b, c, d] => f32::from_le_bytes([a, b, c, d]).is_nan(),
        _ => bytes
            .try_into()
            .is_ok_and(|bytes| f64::from_le_bytes(bytes).is_nan()),
    }
}

/// Converts what its first argument points to, and stores it through its second.
fn kernel(mangled: &str, Scalar { id: from, .. }: Scalar, Scalar { id: to, .. }: Scalar) -> String {
    let capabilities = [
        "Kernel",
        "Addresses",
        "Linkage",
        "Int8",
        "Int16",
        "Int64",
        "Float16",
        "Float64",
    ];
    let capabilities = capabilities.map(|name| format!("OpCapability {name}\n")).concat();
    format!(
        r#"{capabilities}
        OpMemoryModel Physical64 OpenCL
        OpEntryPoint Kernel %main "main"
        OpDecorate %convert LinkageAttributes "{mangled}" Import
        %void = OpTypeVoid
        %char = OpTypeInt 8 0
        %short = OpTypeInt 16 0
        %int = OpTypeInt 32 0
        %long = OpTypeInt 64 0
        %half = OpTypeFloat 16
        %float = OpTypeFloat 32
        %double = OpTypeFloat 64
        %source = OpTypePointer CrossWorkgroup %{from}
        %destination = OpTypePointer CrossWorkgroup %{to}
        %convert_type = OpTypeFunction %{to} %{from}
        %main_type = OpTypeFunction %void %source %destination

        %convert = OpFunction %{to} None %convert_type
        %parameter = OpFunctionParameter %{from}
        OpFunctionEnd

        %main = OpFunction %void None %main_type
        %input = OpFunctionParameter %source
        %output = OpFunctionParameter %destination
        %entry = OpLabel
        %value = OpLoad %{from} %input
        %result = OpFunctionCall %{to} %convert %value
        OpStore %output %result
        OpReturn
        OpFunctionEnd"#
    )
}
