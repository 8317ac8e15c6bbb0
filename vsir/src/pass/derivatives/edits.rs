//! Rewrites the instructions whose derivatives move.

use arrayvec::ArrayVec;
use shader_common::{Dimension, Location};

use super::facts::{Facts, Fixed, has_fixed_indices};
use crate::{
    Target,
    ir::{
        Flags, Image, Instruction, Mask, Op, Operand, Program, Register, ResourceKind, Role, Span, Swizzle,
        TempId,
    },
};

/// How many of the latest hoisted values are searched for one to share.
const SHARED_VALUES: usize = 16;

/// An instruction that takes derivatives where control flow varies.
pub struct Site {
    pub position: usize,
    pub instruction: Instruction,
    pub safe_point: usize,
}

/// The lanes of a source that is the same wherever it is read, by position.
type FixedLanes = [Option<Fixed>; 4];

/// A value that is computed at a safe point.
#[derive(Clone, Copy, Debug)]
struct Hoisted {
    op: Op,
    source: Operand,
    lanes: FixedLanes,
    result: Operand,
    point: usize,
}

/// New instructions, which wait so that positions stay valid during the walk.
#[derive(Debug, Default)]
pub struct Edits {
    /// Each goes before the instruction at its position.
    insertions: Vec<(usize, Instruction)>,
    hoisted: Vec<Hoisted>,
    has_changed: bool,
}

impl Edits {
    pub fn clear(&mut self) {
        self.insertions.clear();
        self.hoisted.clear();
        self.has_changed = false;
    }

    /// Rewrites one instruction, if what it differentiates is fixed.
    pub fn hoist(&mut self, program: &mut Program, facts: &Facts, site: &Site, target: Target) -> Option<()> {
        let Instruction { op, flags, .. } = site.instruction;
        let operands: Operands = site
            .instruction
            .operands
            .of(&program.operands)
            .iter()
            .copied()
            .collect();
        let destination = operands[0];
        let (source, positions) = if op.is_derivative() {
            (operands[1], destination.mask)
        } else {
            (operands[3], Mask::run(0, gradient_axes(program, &operands[1])?))
        };
        let lanes = fixed_lanes(program, facts, &source, positions)?;

        let (op, operands) = if op == Op::Sample {
            let compares = operands.iter().any(|operand| operand.role == Role::Reference);
            if compares && !target.profile().comparison_levels {
                return self.hoist_comparison(program, facts, site, &operands);
            }
            let gradients = [Op::Ddx, Op::Ddy].map(|op| self.derivative(program, site, op, &source, lanes));
            (op, self.with_gradients(program, site, operands, gradients))
        } else if op == Op::QueryLevel {
            if !operands[1..3].iter().all(has_fixed_indices) {
                return None;
            }
            let coordinates = self.gather(program, site, &source, lanes);
            let levels = self.compute(
                program,
                site.safe_point,
                site,
                op,
                Mask::ALL,
                &[operands[1], operands[2], coordinates],
            );
            (Op::Mov, Operands::from_iter([destination, levels]))
        } else {
            let result = self.derivative(program, site, op, &source, lanes);
            (Op::Mov, Operands::from_iter([destination, result]))
        };
        self.replace(program, site, op, flags, &operands);
        Some(())
    }

    /// Where a comparison takes no gradients, all of it moves, if all that it reads is fixed.
    fn hoist_comparison(
        &mut self,
        program: &mut Program,
        facts: &Facts,
        site: &Site,
        operands: &[Operand],
    ) -> Option<()> {
        let [destination, image, sampler, values @ ..] = operands else {
            return None;
        };
        if ![image, sampler].into_iter().all(has_fixed_indices) {
            return None;
        }

        let mut all_lanes = ArrayVec::<FixedLanes, MOST_OPERANDS>::new();
        for value in values {
            let count = match value.role {
                Role::Fixed => gradient_axes(program, image)? + u8::from(is_arrayed(program, image)),
                Role::Offset => gradient_axes(program, image)?,
                Role::Reference | Role::Bias | Role::MinLevel => 1,
                Role::Level | Role::GradientX | Role::GradientY | Role::Sample | Role::Status => return None,
            };
            all_lanes.push(fixed_lanes(program, facts, value, Mask::run(0, count))?);
        }

        let mut sources = Operands::from_iter([*image, *sampler]);
        for (value, lanes) in values.iter().zip(all_lanes) {
            sources.push(self.gather(program, site, value, lanes));
        }
        let result = self.compute(program, site.safe_point, site, Op::Sample, Mask::ALL, &sources);
        self.replace(
            program,
            site,
            Op::Mov,
            site.instruction.flags,
            &[*destination, result],
        );
        Some(())
    }

    /// A sample's operands with gradients. A bias of one level is the same as gradients twice as long.
    fn with_gradients(
        &mut self,
        program: &mut Program,
        site: &Site,
        mut operands: Operands,
        mut gradients: [Operand; 2],
    ) -> Operands {
        if let Some(at) = operands.iter().position(|operand| operand.role == Role::Bias) {
            let bias = operands.remove(at).with_role(Role::Fixed);
            let scale = self
                .compute(program, site.position, site, Op::Exp2, Mask::X, &[bias])
                .splat(0);
            gradients = gradients.map(|gradient| {
                self.compute(
                    program,
                    site.position,
                    site,
                    Op::FMul,
                    Mask::XYZ,
                    &[gradient, scale],
                )
            });
        }
        operands.push(gradients[0].with_role(Role::GradientX));
        operands.push(gradients[1].with_role(Role::GradientY));
        operands
    }

    /// A derivative at the safe point, or an equal one that is there or earlier already.
    fn derivative(
        &mut self,
        program: &mut Program,
        site: &Site,
        op: Op,
        source: &Operand,
        lanes: FixedLanes,
    ) -> Operand {
        let is_same = |known: &&Hoisted| {
            known.op == op
                && known.lanes == lanes
                && known.source.modifiers == source.modifiers
                && known.point <= site.safe_point
        };
        if let Some(known) = self.hoisted.iter().rev().take(SHARED_VALUES).find(is_same) {
            return known.result;
        }

        let source = self.gather(program, site, source, lanes);
        let mask = (0..4)
            .filter(|&lane| lanes[usize::from(lane)].is_some())
            .fold(Mask::NONE, |all, lane| all | Mask::lane(lane));
        let result = self.compute(program, site.safe_point, site, op, mask, &[source]);
        self.hoisted.push(Hoisted {
            op,
            source,
            lanes,
            result,
            point: site.safe_point,
        });
        result
    }

    /// A source that can be read at the safe point, and has the same value as `source` has at the site.
    fn gather(&mut self, program: &mut Program, site: &Site, source: &Operand, lanes: FixedLanes) -> Operand {
        if !matches!(source.register, Register::Temp(_)) {
            return *source;
        }
        let copy = new_temp(program);
        for (position, lane) in (0..).zip(lanes) {
            if let Some(Fixed { lane, is_reciprocal }) = lane {
                let op = if is_reciprocal { Op::Rcp } else { Op::Mov };
                let operands = [copy.masked(Mask::lane(position)), lane];
                self.insert(program, site.safe_point, site.instruction.location, op, &operands);
            }
        }
        Operand {
            register: copy.register,
            swizzle: Swizzle::IDENTITY,
            ..*source
        }
    }

    /// Computes a new temporary before the instruction at `point`.
    fn compute(
        &mut self,
        program: &mut Program,
        point: usize,
        site: &Site,
        op: Op,
        mask: Mask,
        sources: &[Operand],
    ) -> Operand {
        let result = new_temp(program);
        let operands: Operands = [result.masked(mask)].iter().chain(sources).copied().collect();
        self.insert(program, point, site.instruction.location, op, &operands);
        result
    }

    fn insert(
        &mut self,
        program: &mut Program,
        point: usize,
        location: Location,
        op: Op,
        operands: &[Operand],
    ) {
        let instruction = Instruction {
            op,
            flags: Flags::empty(),
            operands: add_to_pool(program, operands),
            location,
        };
        self.insertions.push((point, instruction));
    }

    fn replace(&mut self, program: &mut Program, site: &Site, op: Op, flags: Flags, operands: &[Operand]) {
        program.instructions[site.position] = Instruction {
            op,
            flags,
            operands: add_to_pool(program, operands),
            ..site.instruction
        };
        self.has_changed = true;
    }

    /// Puts the new instructions in their places, in one sweep, and says whether anything changed.
    pub fn apply(&mut self, program: &mut Program) -> bool {
        if !self.has_changed {
            return false;
        }
        // A stable sort, since a value must stay after those that it is computed from.
        self.insertions.sort_by_key(|&(point, _)| point);

        let old = std::mem::take(&mut program.instructions);
        program.instructions.reserve(old.len() + self.insertions.len());
        for function in &mut program.functions {
            let start = program.instructions.len();
            let first = self
                .insertions
                .partition_point(|&(point, _)| point < function.range().start);
            let mut waiting = self.insertions[first..].iter().peekable();
            for position in function.range() {
                while let Some((_, new)) = waiting.next_if(|(point, _)| *point == position) {
                    program.instructions.push(*new);
                }
                program.instructions.push(old[position]);
            }
            *function = Span::new(start, program.instructions.len());
        }
        true
    }
}

/// A sample's destination, its three sources and all its optional operands.
const MOST_OPERANDS: usize = 16;
type Operands = ArrayVec<Operand, MOST_OPERANDS>;

fn fixed_lanes(program: &Program, facts: &Facts, source: &Operand, positions: Mask) -> Option<FixedLanes> {
    let mut lanes = [None; 4];
    for position in positions.lanes() {
        lanes[usize::from(position)] = Some(facts.fixed(&program.operands, source, position)?);
    }
    Some(lanes)
}

fn new_temp(program: &mut Program) -> Operand {
    let temp = TempId(program.declarations.temps);
    program.declarations.temps += 1;
    Operand::temp(temp)
}

fn add_to_pool(program: &mut Program, operands: &[Operand]) -> Span {
    let start = program.operands.len();
    program.operands.extend_from_slice(operands);
    Span::new(start, program.operands.len())
}

fn image_of(program: &Program, object: &Operand) -> Option<Image> {
    if let Register::Resource(id, _) = object.register
        && let ResourceKind::Image(image) = program.declarations.resources[id.index()].kind
    {
        return Some(image);
    }
    None
}

/// How many of an image's coordinates have derivatives. The layer has none.
fn gradient_axes(program: &Program, object: &Operand) -> Option<u8> {
    let image = image_of(program, object)?;
    Some(if image.dimension == Dimension::Cube {
        3
    } else {
        image.axes()
    })
}

fn is_arrayed(program: &Program, object: &Operand) -> bool {
    image_of(program, object).is_some_and(|image| image.arrayed)
}
