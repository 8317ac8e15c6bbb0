//! Runs one invocation of a small compute module, and panics at anything that SPIR-V leaves undefined.
//!
//! Every value is its 32-bit words, and a pointer is a variable and an offset. Where Vulkan leaves a
//! device a choice, this makes the least helpful: a buffer's byte offsets wrap at 32 bits before they are
//! checked, shared memory starts dirty, and a sine is known only from -π to π.

use std::{collections::HashMap, f32::consts::PI};

use spirv_types::spirv::{Decoration, GlslStd450Op as Glsl, Op, StorageClass};

type Words = Vec<u32>;

#[derive(Default)]
struct Machine<'a> {
    code: Vec<(Op, &'a [u32])>,
    /// Where each label and function is.
    places: HashMap<u32, usize>,
    types: HashMap<u32, (Op, &'a [u32])>,
    values: HashMap<u32, Words>,
    /// Each pointer's variable, offset and pointee.
    pointers: HashMap<u32, (u32, usize, u32)>,
    memory: HashMap<u32, Words>,
    /// The variables that have a binding.
    buffers: Vec<u32>,
}

/// Runs a module that has `constants` at binding 0 and `output` at binding 192, and gives the latter.
pub fn run(spirv: &[u32], constants: &[u32], output: &[u32]) -> Words {
    let mut machine = Machine::default();
    let mut rest = &spirv[5..];
    while let Some(first) = rest.first() {
        let (instruction, after) = rest.split_at((first >> 16) as usize);
        machine
            .code
            .push((Op::from_u32(first & 0xffff).unwrap(), &instruction[1..]));
        rest = after;
    }
    let (mut main, mut output_variable) = (0, None);
    for (at, (op, words)) in machine.code.clone().into_iter().enumerate() {
        match (op, words) {
            (Op::EntryPoint, _) => main = words[1],
            (Op::Label, [id]) | (Op::Function, [_, id, ..]) => drop(machine.places.insert(*id, at)),
            (Op::Decorate, &[variable, decoration, binding]) if decoration == Decoration::Binding as u32 => {
                machine
                    .memory
                    .insert(variable, if binding == 0 { constants } else { output }.to_vec());
                machine.buffers.push(variable);
                output_variable = output_variable.or((binding != 0).then_some(variable));
            }
            _ if op.is_type() => drop(machine.types.insert(words[0], (op, &words[1..]))),
            _ if machine.places.is_empty() && (op.is_constant() || op == Op::Variable) => {
                machine.execute(op, words)
            }
            _ => {}
        }
    }
    machine.call(main);
    output_variable.map_or(output.to_vec(), |variable| machine.memory[&variable].clone())
}

impl Machine<'_> {
    fn size(&self, ty: u32) -> usize {
        match self.types[&ty] {
            (Op::TypeVector, &[_, count]) => count as usize,
            (Op::TypeArray, &[element, length]) => self.size(element) * self.values[&length][0] as usize,
            (Op::TypeStruct, members) => members.iter().map(|&member| self.size(member)).sum(),
            (Op::TypeRuntimeArray, _) => 0,
            _ => 1,
        }
    }

    fn call(&mut self, function: u32) {
        let (mut at, mut label, mut previous) = (self.places[&function] + 1, 0, 0);
        for _ in 0..1_000_000 {
            let (op, words) = self.code[at];
            let value = |at: usize| self.values[&words[at]][0];
            at += 1;
            match op {
                Op::Label => (previous, label) = (label, words[0]),
                Op::Branch => at = self.places[&words[0]],
                Op::BranchConditional => at = self.places[&words[if value(0) != 0 { 1 } else { 2 }]],
                Op::Switch => {
                    at = self.places[&words[2..]
                        .chunks(2)
                        .find(|case| case[0] == value(0))
                        .map_or(words[1], |case| case[1])]
                }
                Op::Phi => self.set(
                    words[1],
                    self.values[&words[2..].chunks(2).find(|edge| edge[1] == previous).unwrap()[0]].clone(),
                ),
                Op::FunctionCall => self.call(words[2]),
                Op::Return => return,
                Op::SelectionMerge | Op::LoopMerge | Op::ControlBarrier => {}
                _ => self.execute(op, words),
            }
        }
        panic!("the module does not end");
    }

    fn set(&mut self, id: u32, value: Words) {
        self.values.insert(id, value);
    }

    fn execute(&mut self, op: Op, words: &[u32]) {
        let joined = |ids: &[u32]| {
            ids.iter()
                .flat_map(|id| self.values[id].clone())
                .collect::<Words>()
        };
        let value = match op {
            Op::Variable => {
                let pointee = self.types[&words[0]].1[1];
                self.pointers.insert(words[1], (words[1], 0, pointee));
                let blank = if words[2] == StorageClass::Input as u32 {
                    0
                } else {
                    0xdead_beef
                };
                let initial = words
                    .get(3)
                    .map_or(vec![blank; self.size(pointee)], |id| self.values[id].clone());
                self.memory.entry(words[1]).or_insert(initial);
                return;
            }
            Op::AccessChain => {
                let pointer = words[3..]
                    .iter()
                    .fold(self.pointers[&words[2]], |pointer, index| {
                        self.step(pointer, self.values[index][0])
                    });
                self.pointers.insert(words[1], pointer);
                return;
            }
            Op::Store => {
                let ((variable, offset, _), value) = (self.pointers[&words[0]], &self.values[&words[1]]);
                let place = self
                    .memory
                    .get_mut(&variable)
                    .unwrap()
                    .get_mut(offset..offset + value.len());
                return place.map_or((), |place| place.copy_from_slice(value));
            }
            Op::Load => {
                let (variable, offset, pointee) = self.pointers[&words[2]];
                let word = |at| self.memory[&variable].get(at).copied().unwrap_or(0);
                (offset..offset + self.size(pointee)).map(word).collect()
            }
            Op::ArrayLength => {
                let (variable, _, block) = self.pointers[&words[2]];
                vec![
                    (self.memory[&variable].len() / self.size(self.types[&self.types[&block].1[0]].1[0]))
                        as u32,
                ]
            }
            Op::Constant => words[2..].to_vec(),
            Op::ConstantTrue => vec![1],
            Op::ConstantFalse | Op::ConstantNull => vec![0; self.size(words[0])],
            Op::ConstantComposite | Op::CompositeConstruct | Op::Bitcast => joined(&words[2..]),
            Op::CompositeExtract => vec![self.values[&words[2]][words[3] as usize]],
            Op::CompositeInsert => {
                let mut vector = self.values[&words[3]].clone();
                vector[words[4] as usize] = self.values[&words[2]][0];
                vector
            }
            Op::VectorShuffle => words[4..]
                .iter()
                .map(|&at| joined(&words[2..4])[at as usize])
                .collect(),
            Op::ExtInst => self.each_lane(words, 4, |lanes| {
                function(Glsl::from_u32(words[3]).unwrap(), lanes)
            }),
            _ => self.each_lane(words, 2, |lanes| operation(op, lanes)),
        };
        assert_eq!(value.len(), self.size(words[0]), "{op:?} {words:?}");
        self.set(words[1], value);
    }

    fn step(&self, (variable, offset, ty): (u32, usize, u32), index: u32) -> (u32, usize, u32) {
        let (op, operands) = self.types[&ty];
        let (element, within) = match op {
            Op::TypeStruct => (
                operands[index as usize],
                operands[..index as usize].iter().map(|&ty| self.size(ty)).sum(),
            ),
            _ => (operands[0], index as usize * self.size(operands[0])),
        };
        assert!(
            self.buffers.contains(&variable) || within < self.size(ty),
            "index {index} is out of range"
        );
        (variable, (offset + within) % (1 << 30), element)
    }

    fn each_lane(&self, words: &[u32], first: usize, compute: impl Fn(&[u32]) -> u32) -> Words {
        let lanes = |lane: usize| {
            words[first..]
                .iter()
                .map(|id| &self.values[id])
                .map(|value| value[lane % value.len()])
                .collect::<Words>()
        };
        (0..self.size(words[0]))
            .map(|lane| compute(&lanes(lane)))
            .collect()
    }
}

fn operation(op: Op, lanes: &[u32]) -> u32 {
    let float = f32::from_bits;
    match (op, lanes) {
        (Op::IAdd, &[a, b]) => a.wrapping_add(b),
        (Op::ISub, &[a, b]) => a.wrapping_sub(b),
        (Op::IMul, &[a, b]) => a.wrapping_mul(b),
        (Op::UDiv, &[a, b]) => a / b,
        (Op::UMod, &[a, b]) => a % b,
        (Op::SNegate, &[a]) => a.wrapping_neg(),
        (Op::BitwiseAnd | Op::LogicalAnd, &[a, b]) => a & b,
        (Op::BitwiseOr | Op::LogicalOr, &[a, b]) => a | b,
        (Op::BitwiseXor | Op::LogicalNotEqual, &[a, b]) => a ^ b,
        (Op::ShiftLeftLogical, &[a, b]) => a.checked_shl(b).unwrap(),
        (Op::ShiftRightLogical, &[a, b]) => a.checked_shr(b).unwrap(),
        (Op::ShiftRightArithmetic, &[a, b]) => (a as i32).checked_shr(b).unwrap() as u32,
        (Op::IEqual, &[a, b]) => (a == b).into(),
        (Op::INotEqual, &[a, b]) => (a != b).into(),
        (Op::ULessThan, &[a, b]) => (a < b).into(),
        (Op::UGreaterThan, &[a, b]) => (a > b).into(),
        (Op::SLessThan, &[a, b]) => ((a as i32) < b as i32).into(),
        (Op::Select, &[condition, yes, no]) => {
            if condition != 0 {
                yes
            } else {
                no
            }
        }
        (Op::FMul, &[a, b]) => (float(a) * float(b)).to_bits(),
        (Op::FOrdEqual, &[a, b]) => (float(a) == float(b)).into(),
        (Op::FNegate, &[a]) => a ^ 1 << 31,
        (Op::IsNan, &[a]) => float(a).is_nan().into(),
        (Op::FOrdGreaterThanEqual, &[a, b]) => (float(a) >= float(b)).into(),
        (Op::ConvertFToU, &[a]) if (0.0..2_f32.powi(32)).contains(&float(a)) => float(a) as u32,
        (Op::ConvertFToS, &[a]) if (-(2_f32.powi(31))..2_f32.powi(31)).contains(&float(a)) => {
            float(a) as i32 as u32
        }
        _ => panic!("{op:?} of {lanes:x?} is undefined, or not known here"),
    }
}

fn function(function: Glsl, lanes: &[u32]) -> u32 {
    let floats: Vec<f32> = lanes.iter().copied().map(f32::from_bits).collect();
    match (function, &floats[..]) {
        (Glsl::SClamp, _) => (lanes[0] as i32).clamp(lanes[1] as i32, lanes[2] as i32) as u32,
        (Glsl::UMin, _) => lanes[0].min(lanes[1]),
        // Undefined, and so something that no test expects.
        (Glsl::FMin | Glsl::FMax | Glsl::FClamp, _) if floats.iter().any(|value| value.is_nan()) => {
            0xdead_beef
        }
        (Glsl::FAbs, &[a]) => a.abs().to_bits(),
        (Glsl::Fract, &[a]) => (a - a.floor()).to_bits(),
        (Glsl::RoundEven, &[a]) => a.round_ties_even().to_bits(),
        (Glsl::Fma, &[a, b, c]) => (a * b + c).to_bits(),
        (Glsl::Sin, &[a]) => a.clamp(-PI, PI).sin().to_bits(),
        (Glsl::Cos, &[a]) => a.clamp(-PI, PI).cos().to_bits(),
        (Glsl::NMin | Glsl::FMin, &[a, b]) => a.min(b).to_bits(),
        (Glsl::NMax | Glsl::FMax, &[a, b]) => a.max(b).to_bits(),
        (Glsl::NClamp | Glsl::FClamp, &[a, low, high]) => a.max(low).min(high).to_bits(),
        _ => panic!("{function:?} is not known here"),
    }
}
