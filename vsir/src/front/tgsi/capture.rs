//! Stream output. It takes the registers' own values, from before a position or a distance is converted.

use super::{Lifter, outputs::Export, ports::Port};
use crate::{
    Result, StreamOutput, StreamOutputEntry,
    front::capture::Captures,
    ir::{Mask, OutputId},
};

fn is_named(port: &Port, entry: &StreamOutputEntry) -> bool {
    if let Some(register) = entry.register {
        return register == u32::from(port.register);
    }
    port.semantic.is_some_and(|semantic| {
        let has_name = semantic
            .name
            .name()
            .is_some_and(|name| name.eq_ignore_ascii_case(&entry.semantic));
        has_name && u32::from(semantic.index) == entry.semantic_index
    })
}

impl Lifter<'_> {
    /// Declares what is captured of the gathered outputs.
    pub(super) fn declare_captures(&mut self, wanted: &StreamOutput) -> Result<()> {
        let mut captures = Captures::new(wanted)?;
        for entry in &wanted.entries {
            let mut ports = self
                .tables
                .ports
                .iter()
                .flatten()
                .filter(|port| is_named(port, entry));
            let Some(first) = ports.next() else {
                return Err(entry.fault("names no output"));
            };

            let own = first
                .semantic
                .and_then(|semantic| self.tables.locations.find(semantic));
            let own = own.map(|at| OutputId(at as u32));
            let Some(extra) = captures.declare(self.out, entry, Mask::ALL, own)? else {
                continue;
            };

            // Where a semantic is split, each later register has the lanes of its mask.
            for (port, its_lanes) in [(first, Mask::ALL)]
                .into_iter()
                .chain(ports.map(|port| (port, port.mask)))
            {
                let taken = extra
                    .lanes
                    .lanes()
                    .filter(|&lane| its_lanes.has(extra.sources[usize::from(lane)]));
                let lanes = taken.fold(Mask::NONE, |all, lane| all | Mask::lane(lane));
                let value = self.register_of(port).swizzled(extra.sources);
                self.tables
                    .exports
                    .push(Export::plain(extra.output, lanes, value));
            }
        }
        Ok(())
    }
}
