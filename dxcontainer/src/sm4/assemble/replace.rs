//! Putting edited code into the container that it came from.

use shader_common::{Code, Diagnostic};

use super::{AssembleError, AssembleErrorKind, Assembly};
use crate::{
    ContainerBuf, Part, Tag,
    parts::{
        features::Features,
        signature::{Element, SignatureKind, SignatureView},
    },
    sm4::{Program, features::required_features, print::one_word, spelling::SIGNATURES},
};

impl Assembly {
    /// Puts the code in the place of a container's own, and gives `SFI0` the flags that the edit needs.
    ///
    /// Every other part keeps its bytes, since the stages and the input layout around a shader go by its
    /// signatures. The result has a warning for each of the listing's tables that says something else.
    pub fn replace_code(&self, container: &mut ContainerBuf) -> Result<Vec<Diagnostic>, AssembleError> {
        let Some(part) = container
            .parts_mut()
            .iter_mut()
            .find(|part| part.tag.is_sm4_code())
        else {
            return Err(AssembleError::from(AssembleErrorKind::NoCodeToReplace));
        };
        let needs = |code| Program::parse(code, 0).map_or(Features::empty(), |it| required_features(&it));
        // What the old code did without, the new code does without too.
        let new_needs = needs(&self.code).difference(needs(&part.data));
        let wanted = self.header.features | new_needs.difference(self.header.withheld);
        if !Program::parse(&part.data, 0).is_ok_and(|old| old.version().major == self.version.major) {
            part.tag = self.tag(wanted);
        }
        part.data.clone_from(&self.code);

        let stored = container.parts().iter().find(|part| part.tag == Tag::SFI0);
        let stored = stored.and_then(|part| Features::parse(Part::new(part.tag, &part.data)).ok());
        let stored = stored.unwrap_or_default();
        if !stored.contains(wanted) {
            container.set(Tag::SFI0, (stored | wanted).to_bytes());
        }
        Ok(self.tables_passed_over(container))
    }

    fn tables_passed_over(&self, container: &ContainerBuf) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for (kind, title) in SIGNATURES {
            let Some(table) = self.header.table(kind) else {
                continue;
            };
            let part = container
                .parts()
                .iter()
                .find(|part| SignatureKind::of(part.tag) == Some(kind));
            let kept = part.and_then(|part| {
                SignatureView::parse(Part::new(part.tag, &part.data))
                    .ok()?
                    .to_signature()
                    .ok()
            });
            let kept = kept.map(|signature| signature.elements).unwrap_or_default();
            if table.len() != kept.len()
                || !table
                    .iter()
                    .zip(&kept)
                    .all(|(row, kept)| says_the_same(row, kept))
            {
                let message = format!(
                    "this table differs from the container's {}, which is kept; to change it, assemble a new container",
                    title.trim_end_matches(':').to_lowercase()
                );
                warnings.push(Diagnostic::warning(
                    Code::new("signature-kept"),
                    self.header.titles[kind as usize],
                    message,
                ));
            }
        }
        warnings
    }
}

/// Whether a row is the element, in all that links it to another stage.
fn says_the_same(row: &Element, element: &Element) -> bool {
    let facts = |it: &Element| {
        // A table shows no mask beside a special register.
        let place = it.register.map(|register| (register, it.mask));
        (
            it.semantic_index,
            it.stream,
            place,
            it.effective_system_value(),
            it.component_type,
        )
    };
    row.semantic.eq_ignore_ascii_case(&one_word(&element.semantic)) && facts(row) == facts(element)
}
