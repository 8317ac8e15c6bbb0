//! What inputs and outputs have in common: their declarations, register by register, and their Locations.
//!
//! Whatever its mask, a semantic is four lanes at one Location. Two stages then agree on its type without
//! seeing each other, also where one of them splits it over several declarations.

use shader_common::{Location, ScalarType};
use tgsi::{File, Semantic, SemanticName};

use super::{Lifter, operands::Choices};
use crate::{
    Error, Result,
    ir::{Mask, Place, Varying},
};

/// All that the declarations say of one register of `IN`, `OUT` or `SV`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Port {
    pub register: u16,
    pub semantic: Option<Semantic>,
    pub mask: Mask,
    pub interpolation: tgsi::Interpolation,
    pub invariant: bool,
    pub location: Location,
}

impl Port {
    pub(super) fn semantic(&self, file: File) -> Result<Semantic> {
        self.semantic
            .ok_or_else(|| Error::invalid(format!("{file}[{}] has no semantic", self.register)))
    }

    fn meaning(&self) -> Option<(SemanticName, u16)> {
        self.semantic.map(|semantic| (semantic.name, semantic.index))
    }

    /// Adds a declaration of other lanes of the same register.
    fn merge(&mut self, other: &Self, file: File) -> Result<()> {
        if self.meaning() != other.meaning() || self.interpolation != other.interpolation {
            return Err(Error::invalid(format!(
                "{file}[{}] is declared twice, in different ways",
                self.register
            )));
        }
        if let (Some(ours), Some(theirs)) = (&mut self.semantic, other.semantic) {
            for lane in other.mask.lanes().map(usize::from) {
                ours.streams[lane] = theirs.streams[lane];
            }
        }
        self.mask |= other.mask;
        self.invariant |= other.invariant;
        Ok(())
    }
}

fn spelling(Semantic { name, index, .. }: Semantic) -> String {
    format!("{name}[{index}]")
}

/// A varying that the `Interface` lists under a semantic.
pub(super) fn named(semantic: Semantic, varying: Varying) -> Varying {
    let name = semantic
        .name
        .name()
        .map_or_else(|| semantic.name.to_string(), str::to_owned);
    Varying {
        semantic: Some(name),
        semantic_index: semantic.index.into(),
        ..varying
    }
}

/// The Location between stages that were not linked.
pub(super) fn fixed_location(semantic: Semantic) -> Option<u32> {
    match (semantic.name, semantic.index) {
        // A shader that has clip distances has no use for these two.
        (SemanticName::CLIPDIST, 0) => Semantic::new(SemanticName::CLIPVERTEX, 0).location(),
        (SemanticName::CLIPDIST, 1) => Semantic::new(SemanticName::NORMAL, 0).location(),
        // Many devices give a geometry shader only 16 Locations. Without `TEXCOORD`, Mesa keeps this one for
        // the point's coordinates, which no shader writes.
        (SemanticName::POSITION, 0) => Semantic::new(SemanticName::GENERIC, 8).location(),
        _ => semantic.location(),
    }
}

/// The type of an attribute or a colour target, from the option that lists them.
pub(super) fn listed_type(types: &[ScalarType], number: u16, option: &str) -> Result<ScalarType> {
    match types.get(usize::from(number)).copied().unwrap_or(ScalarType::F32) {
        scalar @ (ScalarType::F32 | ScalarType::I32 | ScalarType::U32) => Ok(scalar),
        other => Err(Error::invalid(format!(
            "the option `{option}` takes f32, i32 and u32, not {other}"
        ))),
    }
}

/// The Locations that the inputs, or the outputs, have been given.
#[derive(Debug, Default)]
pub(super) struct Locations {
    /// They count up from 0, and the link decides where they end up.
    pub are_packed: bool,
    /// Each semantic, its Location, and the position of its first varying.
    taken: Vec<(Semantic, u32, usize)>,
}

impl Locations {
    pub(super) fn reset(&mut self, are_packed: bool) {
        self.are_packed = are_packed;
        self.taken.clear();
    }

    /// The position of the first varying that a semantic already has.
    pub(super) fn find(&self, wanted: Semantic) -> Option<usize> {
        let is_it = |semantic: &Semantic| (semantic.name, semantic.index) == (wanted.name, wanted.index);
        self.taken
            .iter()
            .find(|(semantic, ..)| is_it(semantic))
            .map(|&(.., varying)| varying)
    }

    /// Gives a new semantic its Location.
    pub(super) fn take(&mut self, semantic: Semantic, file: File, varying: usize) -> Result<Place> {
        if semantic.name.name().is_none() {
            return Err(Error::unsupported(format!("the semantic {}", semantic.name)));
        }
        let option = if file == File::IN { "linked" } else { "next_stage" };
        let must_link = |fault| Error::needs_option(format!("{fault} unless the stages are linked"), option);
        let location = if self.are_packed {
            Some(self.taken.len() as u32)
        } else {
            fixed_location(semantic)
        };
        let location =
            location.ok_or_else(|| must_link(format!("{} has no Location", spelling(semantic))))?;
        if let Some(&(other, ..)) = self.taken.iter().find(|&&(_, taken, _)| taken == location) {
            let first = spelling(other);
            let second = spelling(semantic);
            return Err(must_link(format!(
                "{first} and {second} are both at Location {location}"
            )));
        }
        self.taken.push((semantic, location, varying));
        Ok(Place::Location(location))
    }
}

impl Lifter<'_> {
    /// Fills the table of ports from a file's declarations.
    pub(super) fn gather_ports(&mut self, file: File) -> Result<()> {
        let ports = &mut self.tables.ports;
        ports.clear();
        let declarations = self.program.declarations().iter();
        for &(ref item, location) in declarations.filter(|(item, _)| item.file == file) {
            if item.last >= Choices::END {
                let fault = format!(
                    "{file}[{}] is past the {} registers of its file",
                    item.last,
                    Choices::END
                );
                return Err(Error::invalid(fault).at(location));
            }
            ports.resize(ports.len().max(usize::from(item.last) + 1), None);
            for register in item.range() {
                let port = Port {
                    register,
                    semantic: item.semantic_at(register),
                    mask: item.mask,
                    interpolation: item.interpolation.unwrap_or_default(),
                    invariant: item.invariant,
                    location,
                };
                match &mut ports[usize::from(register)] {
                    Some(known) => known.merge(&port, file).map_err(|error| error.at(location))?,
                    vacant => *vacant = Some(port),
                }
            }
        }
        Ok(())
    }

    /// Runs `declare` for each gathered port, in the order of their registers.
    pub(super) fn each_port(
        &mut self,
        mut declare: impl FnMut(&mut Self, &Port) -> Result<()>,
    ) -> Result<()> {
        for at in 0..self.tables.ports.len() {
            if let Some(port) = self.tables.ports[at] {
                self.out.at(port.location);
                declare(self, &port).map_err(|error| error.at(port.location))?;
            }
        }
        Ok(())
    }

    /// Refuses a second register for a semantic, unless it `can_join` the first.
    pub(super) fn check_split(
        &self,
        port: &Port,
        file: File,
        can_join: impl Fn(&Port) -> bool,
    ) -> Result<()> {
        let mut earlier = self.tables.ports[..port.register.into()].iter().flatten();
        let first = earlier.find(|other| other.meaning() == port.meaning());
        match (port.semantic, first) {
            (Some(semantic), Some(first)) if !can_join(first) => Err(Error::unsupported(format!(
                "{} split between {file}[{}] and {file}[{}] in this way",
                spelling(semantic),
                first.register,
                port.register
            ))),
            _ => Ok(()),
        }
    }

    /// A varying of this file, which is per vertex or per patch as its stage and semantic demand.
    pub(super) fn varying_for(
        &self,
        semantic: Semantic,
        file: File,
        place: Place,
        components: u8,
    ) -> Varying {
        let is_per_patch = semantic.name.is_per_patch();
        let varying = Varying {
            per_vertex: self.processor.has_vertex_arrays(file) && !is_per_patch,
            patch: is_per_patch && semantic.name != SemanticName::PRIM_ID,
            ..Varying::new(place, ScalarType::F32, components)
        };
        named(semantic, varying)
    }

    /// The built-in that a semantic is in this file, and its lanes.
    ///
    /// Distances travel at Locations, since a consumer does not say which of them clip and which cull.
    pub(super) fn built_in(&self, semantic: Semantic, file: File) -> Option<(Place, u8)> {
        let (builtin, _, lanes) = semantic.name.built_in(self.processor, file)?;
        (semantic.name != SemanticName::CLIPDIST).then_some((Place::BuiltIn(builtin), lanes as u8))
    }
}
