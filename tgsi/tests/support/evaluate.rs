//! A small interpreter of the modern opcodes that rewrites emit, to judge their meaning.
//! The conformance suite for upgrades uses it too.

use std::collections::HashMap;

use tgsi::{File, Instruction, Opcode, Program, Register, Src};

type Lanes = [u32; 4];

/// `OUT[0]` for these rows of constant buffer 0, or None if the fragment is discarded.
pub fn evaluate(program: &Program, constants: &[Lanes]) -> Result<Option<[f32; 4]>, String> {
    let mut machine = Machine::default();
    machine.registers.extend(
        (0..)
            .zip(constants)
            .map(|(row, &lanes)| ((File::CONST, row), lanes)),
    );
    machine.registers.extend(
        (0..)
            .zip(program.immediates())
            .map(|(n, (item, _))| ((File::IMM, n), item.lanes())),
    );
    let code: Vec<_> = program.instructions().map(|(item, _)| item).collect();
    let (mut at, mut returns) = (0, Vec::new());
    for _ in 0..100_000 {
        let item = code.get(at).ok_or("ran past the end")?;
        let first = || machine.read(&item.src[0]);
        let (forward, back) = (at + 1..code.len(), (0..at).rev());
        match item.op.opcode {
            Opcode::KILL => return Ok(None),
            Opcode::KILL_IF if first().iter().any(|&lane| f32::from_bits(lane) < 0.0) => return Ok(None),
            Opcode::IF if f32::from_bits(first()[0]) == 0.0 => {
                at = find(&code, forward, Opcode::IF, Opcode::ENDIF)?
            }
            Opcode::UIF if first()[0] == 0 => at = find(&code, forward, Opcode::IF, Opcode::ENDIF)?,
            Opcode::ELSE => at = find(&code, forward, Opcode::IF, Opcode::ENDIF)?,
            Opcode::BRK => at = find(&code, forward, Opcode::BGNLOOP, Opcode::ENDLOOP)?,
            Opcode::ENDLOOP | Opcode::CONT => at = find(&code, back, Opcode::ENDLOOP, Opcode::BGNLOOP)?,
            Opcode::CAL => returns.push(std::mem::replace(
                &mut at,
                item.op.label.ok_or("no label")? as usize,
            )),
            Opcode::RET | Opcode::ENDSUB | Opcode::END => match returns.pop() {
                Some(caller) => at = caller,
                None => {
                    return Ok(Some(
                        machine
                            .read(&Register::new(File::OUT, 0).src())
                            .map(f32::from_bits),
                    ));
                }
            },
            Opcode::KILL_IF | Opcode::IF | Opcode::UIF | Opcode::ENDIF | Opcode::BGNLOOP | Opcode::NOP => {}
            _ => machine.compute(item)?,
        }
        at += 1;
    }
    Err("the program does not end".into())
}

/// The `closer` at this level. An `ELSE` also closes an `IF`.
fn find(
    code: &[Instruction<'_>],
    mut way: impl Iterator<Item = usize>,
    opener: Opcode,
    closer: Opcode,
) -> Result<usize, String> {
    let mut depth = 0;
    let found = way.find(|&at| {
        let opcode = if code[at].op.opcode == Opcode::UIF {
            Opcode::IF
        } else {
            code[at].op.opcode
        };
        depth += i32::from(opcode == opener) - i32::from(opcode == closer);
        depth < 0 || depth == 0 && (opener, opcode) == (Opcode::IF, Opcode::ELSE)
    });
    found.ok_or_else(|| format!("no {closer}"))
}

#[derive(Default)]
struct Machine {
    registers: HashMap<(File, i16), Lanes>,
}

impl Machine {
    fn key(&self, register: &Register) -> (File, i16) {
        let address = register.indirect.map_or(0, |at| {
            self.read(&Register::new(at.file, at.index).src())[at.lane.index()]
        });
        (register.file, register.index.wrapping_add(address as i16))
    }

    fn read(&self, src: &Src) -> Lanes {
        let lanes = self
            .registers
            .get(&self.key(&src.register))
            .copied()
            .unwrap_or_default();
        let (clear, flip) = (u32::from(src.absolute) << 31, u32::from(src.negate) << 31);
        src.swizzle
            .lanes()
            .map(|lane| lanes[usize::from(lane)] & !clear ^ flip)
    }

    fn compute(&mut self, item: &Instruction<'_>) -> Result<(), String> {
        let sources =
            std::array::from_fn(|position| item.src.get(position).map_or([0; 4], |src| self.read(src)));
        let dst = item
            .dst
            .first()
            .ok_or_else(|| format!("{} is not interpreted", item.op.opcode))?;
        let key = self.key(&dst.register);
        for lane in dst.mask.lanes().map(usize::from) {
            let bits = result(item.op.opcode, sources, lane)?;
            let bits = if item.op.saturate {
                f32::from_bits(bits).clamp(0.0, 1.0).to_bits()
            } else {
                bits
            };
            self.registers.entry(key).or_default()[lane] = bits;
        }
        Ok(())
    }
}

fn result(opcode: Opcode, sources: [Lanes; 3], lane: usize) -> Result<u32, String> {
    let [first, second, _] = sources.map(|lanes| lanes.map(f32::from_bits));
    let bits = sources.map(|lanes| lanes[lane]);
    let [a, b, c] = bits.map(f32::from_bits);
    let dot = |lanes: usize| (0..lanes).map(|lane| first[lane] * second[lane]).sum();
    let truth = |holds: bool| Ok(if holds { !0 } else { 0 });
    let value: f32 = match opcode {
        Opcode::MOV | Opcode::UARL => return Ok(bits[0]),
        Opcode::UCMP => return Ok(if bits[0] != 0 { bits[1] } else { bits[2] }),
        Opcode::CMP => return Ok(if a < 0.0 { bits[1] } else { bits[2] }),
        Opcode::ARL => return Ok(a.floor() as i32 as u32),
        Opcode::F2I => return Ok(a as i32 as u32),
        Opcode::FSLT => return truth(a < b),
        Opcode::FSGE => return truth(a >= b),
        Opcode::FSEQ => return truth(a == b),
        Opcode::FSNE => return truth(a != b),
        Opcode::I2F => bits[0] as i32 as f32,
        Opcode::ADD => a + b,
        Opcode::MUL => a * b,
        Opcode::DIV => a / b,
        Opcode::MAD => a * b + c,
        Opcode::LRP => a * b + (1.0 - a) * c,
        Opcode::MIN => a.min(b),
        Opcode::MAX => a.max(b),
        Opcode::FLR => a.floor(),
        Opcode::FRC => a - a.floor(),
        Opcode::SSG => f32::from(a > 0.0) - f32::from(a < 0.0),
        Opcode::SEQ => f32::from(a == b),
        Opcode::SGE => f32::from(a >= b),
        Opcode::SGT => f32::from(a > b),
        Opcode::SLT => f32::from(a < b),
        Opcode::DP2 => dot(2),
        Opcode::DP3 => dot(3),
        Opcode::DP4 => dot(4),
        Opcode::DST => [1.0, a * b, a, b][lane],
        Opcode::RCP => first[0].recip(),
        Opcode::RSQ => first[0].sqrt().recip(),
        Opcode::SIN => first[0].sin(),
        Opcode::COS => first[0].cos(),
        _ => return Err(format!("{opcode} is not interpreted")),
    };
    Ok(value.to_bits())
}
