//! From the model to the language. Arguments that have their default value are left out.

use std::fmt;

use shader_common::Visibility;

use super::{
    Argument, CONSTANTS, DESCRIPTOR, Keyword, OTHER_RANGE, RANGE, RANGES, SAMPLER, Syntax, VISIBILITY,
    defaults, range_words,
};
use crate::rootsig::{
    DescriptorRange, Parameter, Payload, RootDescriptor, RootSignature, StaticSampler, Version,
};

fn named(argument: &Argument, word: u32) -> String {
    format!("{} = {}", argument.name, argument.syntax.spell(word))
}

fn element<const N: usize>(
    keyword: Keyword,
    arguments: &[Argument; N],
    words: [u32; N],
    usual: [u32; N],
) -> String {
    let mut spelled = Vec::new();
    for ((argument, word), default) in arguments.iter().zip(words).zip(defaults(arguments, usual)) {
        match argument.syntax {
            Syntax::Register => spelled.insert(0, format!("{}{word}", keyword.letter())),
            _ if default == Some(word) => {}
            _ => spelled.push(named(argument, word)),
        }
    }
    format!("{keyword}({})", spelled.join(", "))
}

fn range(range: &DescriptorRange) -> String {
    let spelled = |keyword| {
        element(
            keyword,
            &RANGE,
            range_words(range),
            range_words(&DescriptorRange::srv(0)),
        )
    };
    match RANGES.iter().find(|row| row.1 == range.range_type) {
        Some(&(keyword, _)) => spelled(keyword),
        None => spelled(Keyword::Srv).replacen(
            Keyword::Srv.name(),
            &format!("{OTHER_RANGE}{}", range.range_type.0),
            1,
        ),
    }
}

fn parameter(parameter: &Parameter) -> String {
    let visibility = parameter.visibility.0;
    let descriptor = |keyword, it: &RootDescriptor| {
        element(
            keyword,
            &DESCRIPTOR,
            [it.register, it.space, it.flags.bits(), visibility],
            [0; 4],
        )
    };
    match &parameter.payload {
        Payload::Constants(it) => element(
            Keyword::RootConstants,
            &CONSTANTS,
            [it.count, it.register, it.space, visibility],
            [0; 4],
        ),
        Payload::Cbv(it) => descriptor(Keyword::Cbv, it),
        Payload::Srv(it) => descriptor(Keyword::Srv, it),
        Payload::Uav(it) => descriptor(Keyword::Uav, it),
        Payload::Table(ranges) => {
            let mut items: Vec<_> = ranges.iter().map(range).collect();
            // DXC refuses a table with nothing between its parentheses.
            if parameter.visibility != Visibility::ALL || items.is_empty() {
                items.push(named(&VISIBILITY, visibility));
            }
            format!("{}({})", Keyword::DescriptorTable, items.join(", "))
        }
    }
}

impl RootSignature {
    fn elements(&self) -> Vec<String> {
        let flags = format!(
            "{}({})",
            Keyword::RootFlags,
            Syntax::ROOT_FLAGS.spell(self.flags.bits())
        );
        let usual = StaticSampler::new(0).to_words();
        let samplers = self
            .static_samplers
            .iter()
            .map(|it| element(Keyword::StaticSampler, &SAMPLER, it.to_words(), usual));
        let flags = (!self.flags.is_empty()).then_some(flags);
        flags
            .into_iter()
            .chain(self.parameters.iter().map(parameter))
            .chain(samplers)
            .collect()
    }

    /// An HLSL `#define` called `name`, one element to a line, under a comment that gives the version.
    /// It compiles to the same bytes.
    pub fn to_hlsl(&self, name: &str) -> String {
        let elements = self.elements();
        let start = if elements.is_empty() { "" } else { "\\\n    " };
        format!(
            "// {}\n#define {name} {start}\"{}\"\n",
            self.version.profile(),
            elements.join(", \" \\\n    \"")
        )
    }
}

/// The bare language on one line. A version other than 1.1 is given in a comment on a line above,
/// so that parsing the text gives this very root signature.
impl fmt::Display for RootSignature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.version != Version::default() {
            writeln!(f, "// {}", self.version.profile())?;
        }
        f.write_str(&self.elements().join(", "))
    }
}
