//! Runs one op.

use spirv_types::spirv::GroupOperation;

use super::{Batch, Space};
use crate::{
    code::{Action, Op, Scan},
    image::{Coordinates, Request, Sampling, Source, Texel},
    kernel::{Kernel, NO_VALUE, Widths, integer::OUTSIDE, ones},
    lanes::{self, LANES, Lanes, Mask, Slot},
};

/// What an op sees beside its batch.
pub(super) struct Surroundings<'a> {
    pub space: Space<'a>,
    pub subgroup_size: usize,
    /// What each invocation of the workgroup has published.
    pub published: &'a mut [u64],
}

/// The lanes that run a block.
#[derive(Clone, Copy)]
pub(super) struct Active {
    pub lanes: Mask,
    /// In a pixel shader, their whole quads. Values are computed there too, so that a derivative in a branch
    /// gives what a GPU's gives.
    pub reach: Mask,
}

impl Surroundings<'_> {
    /// Gives lanes in which SPIR-V leaves the result open. For [`Action::AllLanes`] that is all or none.
    #[inline(always)]
    pub fn execute(&mut self, op: &Op, batch: &mut Batch, active: Active) -> Mask {
        let slots = self.space.program.code.slots(op);
        match op.action {
            Action::AllLanes(all_lanes, _) => {
                return Mask::from(all_lanes(&mut batch.slots, slots)).wrapping_neg();
            }
            Action::Move { .. } => batch.move_value(slots[0], slots[1], active.lanes),
            Action::Copy => batch.move_value(slots[0], slots[1], batch.launched),
            Action::Decide => {}
            _ => return self.execute_rare(op, batch, active),
        }
        0
    }

    #[inline(never)]
    fn execute_rare(&mut self, op: &Op, batch: &mut Batch, Active { lanes, reach }: Active) -> Mask {
        let space = self.space;
        let (results, operands) = space.program.code.results_and_operands(op);
        match &op.action {
            Action::EachLane(kernel, widths) => {
                return each_lane(&mut batch.slots, kernel, *widths, results, operands, reach);
            }
            Action::Load(parts) => space.load(batch, parts, results, [operands[0], operands[1]], reach),
            Action::Store(parts) => {
                space.store(batch, parts, &operands[2..], [operands[0], operands[1]], lanes)
            }
            Action::Atomic(kernel, widths) => space.atomic(batch, *kernel, *widths, results, operands, lanes),
            Action::RegionBytes => map(batch, results, operands, reach, |[region]| {
                [space.place(region).bytes()]
            }),
            Action::TexelOffset => map(
                batch,
                results,
                operands,
                reach,
                |[region, x, y, z, level, sample]| {
                    [space
                        .object(region)
                        .and_then(|object| object.image.as_ref()?.offset([x, y, z], level, sample))
                        .unwrap_or(OUTSIDE)]
                },
            ),
            Action::ReadTexel => map(batch, results, operands, reach, |[offset, region]| {
                space
                    .object(region)
                    .and_then(|object| Some(object.image.as_ref()?.format.read(&object.memory, offset)))
                    .unwrap_or_default()
            }),
            Action::WriteTexel => map(
                batch,
                results,
                operands,
                lanes & !batch.helpers,
                |[offset, region, texel @ ..]: [u32; 6]| {
                    if let Some((object, image)) = space
                        .object(region)
                        .and_then(|object| Some((object, object.image.as_ref()?)))
                    {
                        image.format.write(&object.memory, offset, texel);
                    }
                    []
                },
            ),
            Action::Sample(sampling) => map(batch, results, operands, reach, |words| {
                sample(space, *sampling, words)
            }),
            Action::ImageSize(coordinates) => {
                map(batch, results, operands, reach, |[region, level]| {
                    size(space, *coordinates, region, level)
                });
                return batch.slots[results[0].index()].which(|width| width == NO_VALUE as u32);
            }
            Action::Scan(scan) => self.scan(batch, scan, results, operands, lanes),
            Action::Shuffle => return self.shuffle(batch, results[0], [operands[0], operands[1]], lanes),
            &Action::QuadPick { keep, set } => {
                let (result, [value]) = lanes::split(&mut batch.slots, results[0], [operands[0]]);
                let picks = [0, 1, 2, 3].map(|lane: u8| usize::from((lane & keep | set) % 4));
                for (to, from) in result
                    .0
                    .as_chunks_mut::<4>()
                    .0
                    .iter_mut()
                    .zip(value.0.as_chunks::<4>().0)
                {
                    *to = picks.map(|pick| from[pick]);
                }
            }
            Action::Publish => {
                for lane in lanes::each(lanes) {
                    self.published[batch.first as usize + lane] =
                        lanes::wide(&batch.slots, operands[0], operands[1], lane);
                }
            }
            Action::Demote => batch.helpers |= lanes,
            Action::IsHelper => {
                batch.slots[results[0].index()] = Lanes(Lanes::of_mask(batch.helpers).0.map(|bits| bits & 1))
            }
            Action::Clock => lanes::each(reach)
                .for_each(|lane| lanes::set_wide(&mut batch.slots, results, lane, batch.steps)),
            Action::AllLanes(..) | Action::Move { .. } | Action::Copy | Action::Decide => {}
            Action::SubgroupBarrier | Action::Line { .. } | Action::Stored(_) => {}
        }
        0
    }

    fn scan(&self, batch: &mut Batch, scan: &Scan, results: &[Slot], operands: &[Slot], active: Mask) {
        let Some(size) = scan.cluster.map(|size| size as usize) else {
            let combined = combine(scan, self.published.iter().copied());
            return lanes::each(active).for_each(|lane| {
                lanes::set_wide(
                    &mut batch.slots,
                    results,
                    lane,
                    combined[batch.first as usize + lane],
                )
            });
        };
        for members in (0..LANES)
            .step_by(size)
            .map(|first| active & lanes::first(size) << first)
            .filter(|&members| members != 0)
        {
            let values =
                lanes::each(members).map(|lane| lanes::wide(&batch.slots, operands[0], operands[1], lane));
            for (lane, value) in lanes::each(members).zip(combine(scan, values)) {
                lanes::set_wide(&mut batch.slots, results, lane, value);
            }
        }
    }

    fn shuffle(&self, batch: &mut Batch, result: Slot, operands: [Slot; 2], active: Mask) -> Mask {
        let (result, [values, sources]) = lanes::split(&mut batch.slots, result, operands);
        lanes::filter(active, |lane| {
            let source = shuffle_source(lane, sources.0[lane], self.subgroup_size)
                .filter(|&source| lanes::has(active, source));
            result.0[lane] = source.map_or(NO_VALUE as u32, |source| values.0[source]);
            source.is_none()
        })
    }
}

/// The lane of the batch that is lane `wanted` of this one's subgroup.
pub(crate) fn shuffle_source(lane: usize, wanted: u32, subgroup_size: usize) -> Option<usize> {
    ((wanted as usize) < subgroup_size).then(|| lane - lane % subgroup_size + wanted as usize)
}

/// A scan's result for each of the values.
fn combine(scan: &Scan, values: impl Iterator<Item = u64>) -> Vec<u64> {
    let mut results = vec![scan.identity];
    for value in values {
        let so_far = results[1..]
            .last()
            .and_then(|&all| scan.kernel.apply([all, value, 0, 0], Widths::both(scan.bits)));
        results.push(so_far.unwrap_or(value));
    }
    match scan.operation {
        GroupOperation::ExclusiveScan => results,
        GroupOperation::InclusiveScan => results.split_off(1),
        _ => vec![results[results.len() - 1]; results.len()],
    }
}

fn each_lane(
    slots: &mut [Lanes],
    kernel: &Kernel,
    widths: Widths,
    results: &[Slot],
    operands: &[Slot],
    active: Mask,
) -> Mask {
    lanes::filter(active, |lane| {
        let mut values = [0; 4];
        for (value, &[low, high]) in values.iter_mut().zip(operands.as_chunks().0) {
            *value = lanes::wide(slots, low, high, lane);
        }
        let result = kernel.apply(values, widths);
        lanes::set_wide(
            slots,
            results,
            lane,
            result.unwrap_or(NO_VALUE & ones(widths.result)),
        );
        result.is_none()
    })
}

/// Computes each lane's results from its operands.
#[inline]
fn map<const IN: usize, const OUT: usize>(
    batch: &mut Batch,
    results: &[Slot],
    operands: &[Slot],
    active: Mask,
    compute: impl Fn([u32; IN]) -> [u32; OUT],
) {
    let operands = &operands[..IN];
    for lane in lanes::each(active) {
        let values = compute(std::array::from_fn(|index| {
            batch.slots[operands[index].index()].0[lane]
        }));
        for (result, value) in results.iter().zip(values) {
            batch.slots[result.index()].0[lane] = value;
        }
    }
}

fn sample(
    space: Space<'_>,
    sampling: Sampling,
    [image, sampler, request @ ..]: [u32; 2 + Request::WORDS],
) -> Texel {
    let source = || {
        let object = space.object(image)?;
        Some(Source {
            image: object.image.as_ref()?,
            memory: &object.memory,
            sampler: &space.object(sampler)?.sampler,
            sampling,
        })
    };
    source()
        .map(|source| source.sample(&Request::new(request)))
        .unwrap_or_default()
}

fn size(space: Space<'_>, coordinates: Coordinates, region: u32, level: u32) -> [u32; 5] {
    let Some(image) = space.object(region).and_then(|object| object.image.as_ref()) else {
        return [0; 5];
    };
    let [width, height, depth] = match image.levels.get(level as usize).map(|level| level.size) {
        Some([width, height, faces]) if coordinates.is_cube => [width, height, faces / 6],
        size => size.unwrap_or([NO_VALUE as u32; 3]),
    };
    [width, height, depth, image.levels.len() as u32, image.samples]
}
