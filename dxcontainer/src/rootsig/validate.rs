//! The rules that a root signature must keep.
//!
//! What DXC refuses is an error. What only LLVM refuses, and what only a device refuses, is a warning.

use std::{collections::HashMap, fmt::Display};

use shader_common::{Code, Diagnostic, Location, Visibility};

use super::{
    AddressMode, BorderColor, Comparison, DescriptorFlags, DescriptorRange, Entry, Filter, Payload,
    RangeType, RootFlags, RootSignature, SamplerFlags, Site, StaticSampler, entry::Registers,
    model::unless_max,
};

/// Spaces from here on belong to the system.
const FIRST_RESERVED_SPACE: u32 = 0xffff_fff0;
/// A flag with no name in the text, which DXC accepts in a binary.
const RESERVED_ROOT_FLAG: u32 = 1 << 31;
const MAX_ANISOTROPY: u32 = 16;

impl RootSignature {
    /// Every rule that is broken. The findings name their parameter or sampler; for lines and byte
    /// offsets as well, use [`load`](super::load()).
    pub fn validate(&self) -> Vec<Diagnostic> {
        findings(self)
            .into_iter()
            .map(|(_, diagnostic)| diagnostic)
            .collect()
    }
}

/// Every broken rule with its site, in the order of the sites.
pub(super) fn findings(signature: &RootSignature) -> Vec<(Site, Diagnostic)> {
    let mut found = Findings(Vec::new());
    found.root_flags(signature.flags);
    found.cost(signature);
    for (site, needed) in signature.too_new() {
        found.error(
            site,
            "flags-need-version",
            format_args!("has flags, which need version {needed}"),
        );
    }
    for (index, parameter) in signature.parameters.iter().enumerate() {
        let site = Site::Parameter(index);
        found.known(
            site,
            "visibility",
            parameter.visibility.name(),
            parameter.visibility.0,
        );
        match &parameter.payload {
            Payload::Constants(_) => {}
            Payload::Table(ranges) => found.table(index, ranges),
            Payload::Cbv(it) | Payload::Srv(it) | Payload::Uav(it) => {
                found.descriptor_flags(site, it.flags, DescriptorFlags::DATA);
            }
        }
    }
    for (index, sampler) in signature.static_samplers.iter().enumerate() {
        found.sampler(Site::StaticSampler(index), sampler);
        found.sampler_flags(Site::StaticSampler(index), sampler);
    }
    signature.entries().for_each(|entry| found.registers(&entry));
    found.overlaps(
        signature
            .entries()
            .filter(|entry| entry.count != Some(0))
            .collect(),
    );
    found.0.sort_by_key(|&(site, _)| site);
    found.0
}

struct Findings(Vec<(Site, Diagnostic)>);

impl Findings {
    fn error(&mut self, site: Site, code: &'static str, fault: impl Display) {
        self.0.push((
            site,
            Diagnostic::error(Code::new(code), Location::Unknown, format!("{site} {fault}")),
        ));
    }

    fn warning(&mut self, site: Site, code: &'static str, fault: impl Display) {
        self.0.push((
            site,
            Diagnostic::warning(Code::new(code), Location::Unknown, format!("{site} {fault}")),
        ));
    }

    fn known(&mut self, site: Site, what: &str, name: Option<&str>, value: u32) {
        if name.is_none() {
            self.error(
                site,
                "unknown-value",
                format_args!("has the unknown {what} {value}"),
            );
        }
    }

    fn root_flags(&mut self, flags: RootFlags) {
        let unknown = flags.bits() & !RootFlags::all().bits() & !RESERVED_ROOT_FLAG;
        if unknown != 0 {
            self.error(
                Site::Flags,
                "unknown-flags",
                format_args!("have the unknown bits {unknown:#x}"),
            );
        }
        if flags.contains(RootFlags::LOCAL_ROOT_SIGNATURE) && flags != RootFlags::LOCAL_ROOT_SIGNATURE {
            self.warning(
                Site::Flags,
                "local-with-flags",
                "should hold nothing beside LOCAL_ROOT_SIGNATURE",
            );
        }
    }

    fn cost(&mut self, signature: &RootSignature) {
        let (most, mut so_far) = (RootSignature::MAX_COST_IN_DWORDS, 0);
        let first_over = signature.parameters.iter().position(|parameter| {
            so_far += u64::from(parameter.cost_in_dwords());
            so_far > most
        });
        if let Some(index) = first_over.filter(|_| !signature.flags.contains(RootFlags::LOCAL_ROOT_SIGNATURE))
        {
            let cost = signature.cost_in_dwords();
            let fault = format_args!(
                "does not fit: the root signature costs {cost} dwords, and a device takes {most}"
            );
            self.warning(Site::Parameter(index), "root-signature-too-large", fault);
        }
    }

    fn descriptor_flags(&mut self, site: Site, flags: DescriptorFlags, allowed: DescriptorFlags) {
        if !allowed.contains(flags) {
            let mut names = String::new();
            let _ = bitflags::parser::to_writer(&(flags - allowed), &mut names);
            self.error(
                site,
                "flags-not-allowed",
                format_args!("cannot take the flags {names}"),
            );
        }
        if (flags & DescriptorFlags::DATA).bits().count_ones() > 1 {
            self.error(site, "conflicting-flags", "has more than one DATA_ flag");
        }
        if flags.contains(DescriptorFlags::DESCRIPTORS_VOLATILE | DescriptorFlags::DATA_STATIC) {
            self.error(
                site,
                "conflicting-flags",
                "has both DESCRIPTORS_VOLATILE and DATA_STATIC",
            );
        }
        if flags.contains(DescriptorFlags::all() - DescriptorFlags::DATA) {
            self.warning(
                site,
                "conflicting-flags",
                "calls its descriptors both volatile and static",
            );
        }
    }

    fn table(&mut self, parameter: usize, ranges: &[DescriptorRange]) {
        let is_sampler = |range: &DescriptorRange| range.range_type == RangeType::SAMPLER;
        if let Some(range) = ranges
            .iter()
            .position(|range| is_sampler(range) != is_sampler(&ranges[0]))
        {
            self.error(
                Site::Range { parameter, range },
                "mixed-table",
                "puts samplers and other descriptors in one table",
            );
        }
        let mut end: u64 = 0;
        for (index, range) in ranges.iter().enumerate() {
            let site = Site::Range {
                parameter,
                range: index,
            };
            self.known(site, "type", range.range_type.name(), range.range_type.0);
            let no_data = if is_sampler(range) {
                DescriptorFlags::DATA
            } else {
                DescriptorFlags::empty()
            };
            self.descriptor_flags(site, range.flags, DescriptorFlags::all() - no_data);
            if range.count == Some(0) {
                self.error(site, "empty-range", "has no descriptors");
            }
            let start = range.offset.and_then(unless_max).map_or(end, u64::from);
            end = range
                .count
                .and_then(unless_max)
                .map_or(1 << 32, |count| start.saturating_add(count.into()));
            if start >= 1 << 32 {
                let fault = "follows a range that is unbounded or fills the table, so it needs an offset";
                self.error(site, "append-after-unbounded", fault);
            } else if end > 1 << 32 {
                self.error(
                    site,
                    "offset-overflow",
                    "runs past the last descriptor that a table can have",
                );
            }
        }
    }

    fn registers(&mut self, entry: &Entry) {
        let register = entry.register;
        if register.space >= FIRST_RESERVED_SPACE {
            self.error(
                entry.site,
                "reserved-space",
                format_args!("is in space {}, which is reserved", register.space),
            );
        }
        if entry.end() > 1 << 32 {
            self.error(
                entry.site,
                "register-overflow",
                format_args!("runs past register {}{}", register.class, u32::MAX),
            );
        } else if register.index == u32::MAX {
            self.warning(
                entry.site,
                "reserved-register",
                format_args!("binds {register}, which LLVM refuses"),
            );
        }
    }

    fn sampler(&mut self, site: Site, sampler: &StaticSampler) {
        self.known(
            site,
            "visibility",
            sampler.visibility.name(),
            sampler.visibility.0,
        );
        self.known(site, "filter", sampler.filter.name(), sampler.filter.0);
        for mode in sampler.address {
            self.known(site, "address mode", mode.name(), mode.0);
        }
        if !(-16.0..=15.99).contains(&sampler.mip_lod_bias.get()) {
            let fault = format_args!("has mipLODBias {:?}, outside -16 to 15.99", sampler.mip_lod_bias);
            self.error(site, "sampler-bias", fault);
        }
        if sampler.max_anisotropy > MAX_ANISOTROPY {
            let fault = format_args!(
                "has maxAnisotropy {}, above {MAX_ANISOTROPY}",
                sampler.max_anisotropy
            );
            self.error(site, "sampler-anisotropy", fault);
        }
        if sampler.min_lod.get().is_nan() || sampler.max_lod.get().is_nan() {
            self.error(site, "sampler-lod", "has a minLOD or maxLOD that is not a number");
        }
        let has_test = sampler.comparison != Comparison::NONE && sampler.comparison.name().is_some();
        if sampler.filter.is_comparison() && !has_test {
            self.error(
                site,
                "sampler-comparison",
                "has a comparison filter but no valid comparisonFunc",
            );
        }
        if sampler.border_color.name().is_none() {
            self.warning(
                site,
                "unknown-value",
                format_args!("has the unknown border color {}", sampler.border_color),
            );
        }
    }

    fn sampler_flags(&mut self, site: Site, sampler: &StaticSampler) {
        let unknown = sampler.flags.bits() & !SamplerFlags::all().bits();
        if unknown != 0 {
            self.error(
                site,
                "unknown-flags",
                format_args!("has the unknown flags {unknown:#x}"),
            );
        }
        let is_float_color = matches!(
            sampler.border_color,
            BorderColor::OPAQUE_BLACK | BorderColor::OPAQUE_WHITE
        );
        if sampler.flags.contains(SamplerFlags::UINT_BORDER_COLOR) && is_float_color {
            self.error(
                site,
                "sampler-flags",
                "has UINT_BORDER_COLOR with a floating-point borderColor",
            );
        }
        if !sampler.flags.contains(SamplerFlags::NON_NORMALIZED_COORDINATES) {
            return;
        }
        let is_simple = matches!(
            sampler.filter.plain(),
            Filter::MIN_MAG_MIP_POINT | Filter::MIN_MAG_LINEAR_MIP_POINT
        );
        let clamps = |mode: &AddressMode| matches!(*mode, AddressMode::CLAMP | AddressMode::BORDER);
        let needs = [
            (
                is_simple && !sampler.filter.is_comparison(),
                "a MIN_MAG_MIP_POINT or MIN_MAG_LINEAR_MIP_POINT filter without comparison",
            ),
            (
                sampler.min_lod.get() == 0.0 && sampler.max_lod.get() == 0.0,
                "a minLOD and maxLOD of 0",
            ),
            (
                sampler.address[..2].iter().all(clamps),
                "CLAMP or BORDER for addressU and addressV",
            ),
        ];
        for (_, need) in needs.into_iter().filter(|&(is_met, _)| !is_met) {
            self.error(
                site,
                "sampler-flags",
                format_args!("has NON_NORMALIZED_COORDINATES, which needs {need}"),
            );
        }
    }

    /// One sweep over the sorted entries, which remembers per visibility the entry that reaches furthest.
    fn overlaps(&mut self, mut entries: Vec<Entry>) {
        entries.sort_by_key(|entry| Entry::sort_key(entry.register));
        for group in entries.chunk_by(|a, b| a.is_beside(b.register)) {
            // The key `None` stands for any visibility.
            let mut furthest: HashMap<Option<Visibility>, &Entry> = HashMap::new();
            for entry in group {
                let rivals = match entry.visibility {
                    Visibility::ALL => [None, None],
                    own => [Some(own), Some(Visibility::ALL)],
                };
                let mut rivals = rivals.iter().filter_map(|key| furthest.get(key).copied());
                if let Some(rival) = rivals.find(|rival| rival.end() > entry.register.index.into()) {
                    let (earlier, later) = if rival.site < entry.site {
                        (rival, entry)
                    } else {
                        (entry, rival)
                    };
                    let [own, other] = [later, earlier].map(|entry| Registers(entry.register, entry.count));
                    self.error(
                        later.site,
                        "range-overlap",
                        format_args!("({own}) overlaps {} ({other})", earlier.site),
                    );
                }
                for key in [None, Some(entry.visibility)] {
                    let kept = furthest.entry(key).or_insert(entry);
                    if entry.end() > kept.end() {
                        *kept = entry;
                    }
                }
            }
        }
    }
}
