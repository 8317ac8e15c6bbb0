//! What lies around a shader: how invocations are numbered, what they are given and what is kept of them.

mod compute;
mod outputs;
mod raster;
mod varyings;

pub(crate) use compute::Dispatch;
pub(crate) use raster::Raster;
use spirv_types::shader_common::{BuiltIn, Interface, ScalarType};

use self::{
    outputs::Outputs,
    raster::Fragments,
    varyings::{Feed, Feeds},
};
use crate::{
    error::{Error, Result},
    job::{Contents, Data, Job, Number},
    kernel::{convert, ones},
    lanes::{self, LANES, Mask},
    limits,
    machine::{Batch, whole_quads},
    outcome::Output,
    program::Program,
    shape::bits_of,
};

/// Inputs that come from an earlier stage or from the state of a draw. They are 0 unless the job gives them.
const PASSED_ON: [BuiltIn; 11] = [
    BuiltIn::CLIP_DISTANCE,
    BuiltIn::CULL_DISTANCE,
    BuiltIn::LAYER,
    BuiltIn::VIEWPORT_INDEX,
    BuiltIn::VIEW_INDEX,
    BuiltIn::DEVICE_INDEX,
    BuiltIn::SAMPLE_ID,
    BuiltIn::SHADING_RATE_KHR,
    BuiltIn::BASE_VERTEX,
    BuiltIn::BASE_INSTANCE,
    BuiltIn::DRAW_INDEX,
];

#[derive(Clone)]
pub(crate) enum Grid {
    Groups(Dispatch),
    Vertices { vertices: u32, instances: u32 },
    Pixels(Raster),
}

/// Each component of a built-in, in each lane.
type Components = [[u32; LANES]; 4];

pub(crate) struct Stage {
    pub grid: Grid,
    pub subgroup_size: u32,
    /// The inputs that are built-ins which we compute, by port.
    system: Vec<(usize, BuiltIn)>,
    /// For each of those, its values in each batch of the first workgroup.
    first_group: Vec<Vec<Components>>,
    feeds: Vec<Feed>,
    outputs: Outputs,
}

/// One batch of one unit, as its built-ins see it.
enum Launch<'a> {
    Group(&'a Dispatch, [u32; 3]),
    /// The number of the first vertex, and the vertices in an instance.
    Vertices(u32, u32),
    Pixels(&'a Raster, &'a Fragments),
}

impl Launch<'_> {
    #[inline]
    fn builtin(&self, builtin: BuiltIn, local: u32) -> Option<[u32; 4]> {
        match (self, builtin) {
            (Self::Group(dispatch, group), _) => dispatch.builtin(builtin, *group, local),
            (Self::Vertices(first, count), BuiltIn::VERTEX_INDEX | BuiltIn::VERTEX_ID) => {
                Some([(first + local) % count; 4])
            }
            (Self::Vertices(first, count), BuiltIn::INSTANCE_INDEX | BuiltIn::INSTANCE_ID) => {
                Some([(first + local) / count; 4])
            }
            (Self::Vertices(..), _) => None,
            (Self::Pixels(raster, fragments), _) => raster.builtin(builtin, fragments, local),
        }
    }
}

fn subgroup_builtin(builtin: BuiltIn, size: u32, unit_size: u32, local: u32) -> Option<[u32; 4]> {
    let own: Mask = 1 << (local % size);
    let mask = |lanes: Mask| {
        [
            (lanes & ones(size as u8)) as u32,
            ((lanes & ones(size as u8)) >> 32) as u32,
            0,
            0,
        ]
    };
    Some(match builtin {
        BuiltIn::SUBGROUP_SIZE | BuiltIn::SUBGROUP_MAX_SIZE => [size; 4],
        BuiltIn::SUBGROUP_LOCAL_INVOCATION_ID => [local % size; 4],
        BuiltIn::SUBGROUP_ID => [local / size; 4],
        BuiltIn::NUM_SUBGROUPS | BuiltIn::NUM_ENQUEUED_SUBGROUPS => [unit_size.div_ceil(size); 4],
        BuiltIn::SUBGROUP_EQ_MASK => mask(own),
        BuiltIn::SUBGROUP_LT_MASK => mask(own - 1),
        BuiltIn::SUBGROUP_LE_MASK => mask(own | (own - 1)),
        BuiltIn::SUBGROUP_GT_MASK => mask(!(own | (own - 1))),
        BuiltIn::SUBGROUP_GE_MASK => mask(!(own - 1)),
        _ => return None,
    })
}

impl Grid {
    fn has_builtin(&self, builtin: BuiltIn) -> bool {
        subgroup_builtin(builtin, 4, 4, 0).is_some()
            || match self {
                Self::Groups(dispatch) => dispatch.builtin(builtin, [0; 3], 0).is_some(),
                Self::Vertices { .. } => Launch::Vertices(0, 1).builtin(builtin, 0).is_some(),
                Self::Pixels(raster) => raster.has_builtin(builtin),
            }
    }
}

impl Stage {
    /// A draw's count of vertices is settled here, where the job has none. Also gives warnings.
    pub fn new(
        mut grid: Grid,
        subgroup_size: u32,
        program: &Program,
        job: &Job,
        source: Option<&Interface>,
    ) -> Result<(Self, Vec<String>)> {
        let builtins = program
            .inputs
            .iter()
            .enumerate()
            .filter_map(|(port, input)| Some((port, input.wiring.builtin?)));
        let (system, others): (Vec<_>, Vec<_>) =
            builtins.partition(|&(_, builtin)| grid.has_builtin(builtin));
        if let Some((_, builtin)) = others.iter().find(|(_, builtin)| !PASSED_ON.contains(builtin)) {
            return Err(Error::unsupported(format!(
                "the built-in input {builtin} in this stage"
            )));
        }
        let inputs = varyings::elements(&program.inputs, source.map_or(&[], |source| &source.inputs));
        let Feeds {
            feeds,
            counts,
            warnings,
        } = Feeds::new(job, &inputs, |builtin| !PASSED_ON.contains(&builtin))?;

        let (vertices, invocations) = match &mut grid {
            Grid::Groups(_) => (1, 0),
            Grid::Vertices { vertices, instances } => {
                *vertices = job
                    .vertices
                    .unwrap_or(counts.iter().map(|&(_, count)| count as u32).max().unwrap_or(1));
                (*vertices as usize, u64::from(*vertices) * u64::from(*instances))
            }
            Grid::Pixels(raster) => (
                raster.vertices.len(),
                u64::from(raster.target[0]) * u64::from(raster.target[1]),
            ),
        };
        if let Some((key, count)) = counts.iter().find(|&&(_, count)| count < vertices) {
            return Err(Error::job(
                format!("inputs.{key}"),
                format!("it has {count} vertices, but there are {vertices}"),
            ));
        }
        limits::INVOCATIONS.check(invocations)?;
        let mut outputs = varyings::elements(&program.outputs, source.map_or(&[], |source| &source.outputs));
        // Vulkan needs a point size, which a translation adds where the source has none.
        outputs.retain(|output| source.is_none() || output.keys[0] != BuiltIn::POINT_SIZE.to_string());
        let outputs = Outputs::new(program, outputs, invocations)?;
        let mut stage = Self {
            grid,
            subgroup_size,
            system,
            first_group: Vec::new(),
            feeds,
            outputs,
        };
        stage.first_group = stage.builtins_of_first_group();
        Ok((stage, warnings))
    }

    /// The inputs of a job to start from, with their defaults.
    pub fn default_inputs(&self, program: &Program, source: Option<&Interface>) -> Vec<(String, Data)> {
        let input = |element: varyings::Element| {
            let varies = matches!(self.grid, Grid::Pixels(_)) && element.scalar.is_float();
            let rows = if varies {
                &[[0, 0, 0, 1], [1, 0, 0, 1], [0, 1, 0, 1], [1, 1, 0, 1]][..]
            } else {
                &[[0, 0, 0, 1]]
            };
            let numbers = rows
                .iter()
                .flat_map(|row| row.iter().take(element.cells.len()))
                .map(|&number| Number::Integer(number));
            let data = Data {
                contents: Contents::Numbers(numbers.collect()),
                scalar: Some(element.scalar),
                ..Data::default()
            };
            (element.name.unwrap_or_else(|| element.keys[0].clone()), data)
        };
        let elements = varyings::elements(&program.inputs, source.map_or(&[], |source| &source.inputs));
        elements
            .into_iter()
            .filter(|element| element.builtin.is_none())
            .map(input)
            .collect()
    }

    pub fn units(&self) -> u64 {
        match &self.grid {
            Grid::Groups(dispatch) => compute::volume(dispatch.groups),
            Grid::Vertices { vertices, instances } => (vertices * instances).div_ceil(LANES as u32).into(),
            Grid::Pixels(raster) => raster.tiles(),
        }
    }

    /// How many invocations a unit has room for.
    pub fn unit_size(&self) -> u32 {
        if let Grid::Groups(dispatch) = &self.grid {
            compute::volume(dispatch.size) as u32
        } else {
            LANES as u32
        }
    }

    /// How often each unit runs: once for each primitive.
    pub fn passes(&self) -> u32 {
        if let Grid::Pixels(raster) = &self.grid {
            raster.primitives()
        } else {
            1
        }
    }

    #[inline]
    pub fn has_quads(&self) -> bool {
        matches!(self.grid, Grid::Pixels(_))
    }

    pub fn invocation(&self, unit: u64, local: u32) -> [u32; 3] {
        match &self.grid {
            Grid::Groups(dispatch) => dispatch.global(dispatch.group(unit), local),
            Grid::Vertices { vertices, .. } => {
                let number = unit as u32 * LANES as u32 + local;
                [number % vertices.max(&1), number / vertices.max(&1), 0]
            }
            Grid::Pixels(raster) => {
                let [x, y] = raster.pixel(unit, local);
                [x, y, 0]
            }
        }
    }

    /// An invocation's unit, and its place there.
    pub fn locate(&self, id: [u32; 3]) -> Option<(u64, u32)> {
        match (&self.grid, id) {
            (Grid::Groups(dispatch), _) => dispatch.locate(id),
            (&Grid::Vertices { vertices, instances }, [vertex, instance, 0])
                if vertex < vertices && instance < instances =>
            {
                let number = instance * vertices + vertex;
                Some(((number / LANES as u32).into(), number % LANES as u32))
            }
            (Grid::Pixels(raster), [x, y, 0]) => raster.locate([x, y]),
            _ => None,
        }
    }

    /// The first invocation that runs, which for pixels is the first that is covered.
    pub fn first_invocation(&self) -> [u32; 3] {
        let Grid::Pixels(raster) = &self.grid else {
            return [0; 3];
        };
        let covered =
            |tile: u64| Some(self.invocation(tile, raster.fragments(tile, 0)?.covered.trailing_zeros()));
        (0..raster.tiles())
            .take_while(|_| raster.primitives() > 0)
            .find_map(covered)
            .unwrap_or_default()
    }

    /// Starts a batch and writes its inputs. False if it has nothing to run.
    pub fn launch(&self, program: &Program, unit: u64, pass: u32, batch: &mut Batch) -> bool {
        let fragments;
        let (launch, lanes, helpers) = match &self.grid {
            Grid::Groups(dispatch) => (
                Launch::Group(dispatch, dispatch.group(unit)),
                lanes::first((self.unit_size() - batch.first) as usize),
                0,
            ),
            Grid::Vertices { vertices, instances } => {
                let first = unit as u32 * LANES as u32;
                (
                    Launch::Vertices(first, *vertices),
                    lanes::first((vertices * instances - first) as usize),
                    0,
                )
            }
            Grid::Pixels(raster) => {
                let Some(found) = raster.fragments(unit, pass) else {
                    return false;
                };
                fragments = found;
                let lanes = whole_quads(fragments.covered);
                (
                    Launch::Pixels(raster, &fragments),
                    lanes,
                    lanes & !fragments.covered,
                )
            }
        };
        batch.launch(&program.code, lanes, helpers);

        for (number, &(port, builtin)) in self.system.iter().enumerate() {
            let port = &program.inputs[port];
            let variable = &program.code.variables[port.variable as usize];
            let mut own = [[0; LANES]; 4];
            let (values, shifts) = match launch {
                // A workgroup's built-ins are those of the first, each shifted by the same amount in every lane.
                Launch::Group(dispatch, group) => {
                    let [first, here] =
                        [[0; 3], group].map(|group| dispatch.builtin(builtin, group, 0).unwrap_or_default());
                    (
                        &self.first_group[number][batch.first as usize / LANES],
                        [0, 1, 2, 3].map(|axis| here[axis].wrapping_sub(first[axis])),
                    )
                }
                _ => {
                    self.compute_builtin(&launch, builtin, 0, &mut own);
                    (&own, [0; 4])
                }
            };
            for ((&leaf, values), shift) in port.leaves.iter().zip(values).zip(shifts) {
                batch.fill_leaf(variable, leaf, |lane| values[lane].wrapping_add(shift).into());
            }
        }
        self.feeds
            .iter()
            .for_each(|feed| feed_input(program, &launch, feed, batch));
        true
    }

    fn compute_builtin(&self, launch: &Launch<'_>, builtin: BuiltIn, first: u32, values: &mut Components) {
        for (lane, local) in (first..first + LANES as u32).enumerate() {
            let in_subgroup = || subgroup_builtin(builtin, self.subgroup_size, self.unit_size(), local);
            let value = launch
                .builtin(builtin, local)
                .or_else(in_subgroup)
                .unwrap_or_default();
            values
                .iter_mut()
                .zip(value)
                .for_each(|(component, value)| component[lane] = value);
        }
    }

    fn builtins_of_first_group(&self) -> Vec<Vec<Components>> {
        let Grid::Groups(dispatch) = &self.grid else {
            return Vec::new();
        };
        let of_batch = |builtin: BuiltIn, first: u32| {
            let mut values = [[0; LANES]; 4];
            self.compute_builtin(&Launch::Group(dispatch, [0; 3]), builtin, first, &mut values);
            values
        };
        let batches = (0..self.unit_size()).step_by(LANES);
        self.system
            .iter()
            .map(|&(_, builtin)| batches.clone().map(|first| of_batch(builtin, first)).collect())
            .collect()
    }

    /// Keeps the outputs of a batch that has ended.
    pub fn collect(&self, program: &Program, unit: u64, batch: &Batch) {
        let row = |lane: usize| match &self.grid {
            Grid::Pixels(raster) => {
                let [x, y] = raster.pixel(unit, lane as u32);
                (lane, y as usize * raster.target[0] as usize + x as usize)
            }
            _ => (lane, unit as usize * LANES + lane),
        };
        if !matches!(self.grid, Grid::Groups(_)) {
            let rows: Vec<_> = lanes::each(batch.launched & !batch.helpers & !batch.killed)
                .map(row)
                .collect();
            self.outputs.collect(program, batch, &rows);
        }
    }

    pub fn into_outputs(self) -> Vec<Output> {
        self.outputs.finish()
    }
}

fn feed_input(program: &Program, launch: &Launch<'_>, feed: &Feed, batch: &mut Batch) {
    let port = &program.inputs[feed.cell.port];
    let leaf = port.leaves[feed.cell.leaf];
    let variable = &program.code.variables[port.variable as usize];
    let (raster, fragments) = match *launch {
        Launch::Group(..) => return batch.fill_leaf(variable, leaf, |_| feed.at(0)),
        Launch::Vertices(first, count) => {
            return batch.fill_leaf(variable, leaf, |lane| {
                feed.at(((first + lane as u32) % count) as usize)
            });
        }
        Launch::Pixels(raster, fragments) => (raster, fragments),
    };

    let bits = bits_of(leaf.scalar);
    let is_float = matches!(leaf.scalar, ScalarType::F16 | ScalarType::F32);
    let across = feed.made_up.filter(|&axis| axis < 2 && is_float);
    let at = |vertex: usize| match across {
        Some(axis) => convert::from_f64(
            f64::from(raster.vertices[vertex][axis]) / f64::from(raster.target[axis]),
            bits,
        ),
        None => feed.at(vertex),
    };
    let vertices = fragments.first..fragments.first + fragments.count;
    let own = at(fragments.first + port.vertex.map_or(0, |vertex| vertex.min(2) as usize));
    if port.wiring.is_flat
        || port.vertex.is_some()
        || !is_float
        || vertices.clone().all(|vertex| at(vertex) == own)
    {
        return batch.fill_leaf(variable, leaf, |_| own);
    }

    let weights = if port.wiring.is_linear || across.is_some() {
        &fragments.linear
    } else {
        &fragments.perspective
    };
    let mut sums = [0.0; LANES];
    for (vertex, weights) in vertices.zip(weights) {
        let value = convert::to_f64(at(vertex), bits);
        sums.iter_mut()
            .zip(weights)
            .for_each(|(sum, weight)| *sum += value * weight);
    }
    batch.fill_leaf(variable, leaf, |lane| convert::from_f64(sums[lane], bits));
}
