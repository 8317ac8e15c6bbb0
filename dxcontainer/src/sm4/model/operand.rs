//! The owned operand.

use crate::sm4::{self, Components, MinPrecision, Modifier, OperandKind};

/// A register or an immediate.
///
/// It is serialised as a flat list, itself and then its relative operands in the order of the code, so that
/// no input can nest deeply enough to overflow the stack.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(into = "Vec<flat::Node>", try_from = "Vec<flat::Node>")
)]
pub struct Operand {
    /// The register file, or the kind of immediate.
    pub kind: OperandKind,
    /// The mask or the swizzle.
    pub components: Components,
    /// Up to three indices. A register's number is the first.
    pub indices: Vec<Index>,
    /// An immediate's words, as [`sm4::Operand::values`] gives them. Zeros for a register.
    pub values: [u32; 4],
    /// Negation and absolute value.
    pub modifier: Modifier,
    /// The least precision that the value needs.
    pub min_precision: MinPrecision,
    /// Whether a resource's index may differ between invocations.
    pub non_uniform: bool,
}

/// One index of an [`Operand`]: a constant, with a register added to it or not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Index {
    /// The constant part.
    pub constant: u32,
    /// The register.
    pub relative: Option<Box<Operand>>,
}

impl From<u32> for Index {
    fn from(constant: u32) -> Self {
        Self {
            constant,
            relative: None,
        }
    }
}

impl Operand {
    /// A register with constant indices and no modifier.
    pub fn register(kind: OperandKind, indices: &[u32], components: Components) -> Self {
        Self {
            kind,
            components,
            indices: indices.iter().copied().map(Index::from).collect(),
            values: [0; 4],
            modifier: Modifier::None,
            min_precision: MinPrecision::DEFAULT,
            non_uniform: false,
        }
    }

    /// One 32-bit value: `l(1)`.
    pub fn scalar(bits: u32) -> Self {
        Self {
            values: [bits; 4],
            ..Self::register(OperandKind::Immediate32, &[], Components::Scalar)
        }
    }

    /// Four 32-bit values: `l(1, 2, 3, 4)`.
    pub fn vector(values: [u32; 4]) -> Self {
        Self {
            values,
            ..Self::register(OperandKind::Immediate32, &[], Components::Mask(sm4::Mask::NONE))
        }
    }

    /// The words of `values` that the code holds.
    pub(in crate::sm4) fn stored_values(&self) -> &[u32] {
        let count = match (self.kind, self.components) {
            (OperandKind::Immediate32, Components::Scalar) => 1,
            (OperandKind::Immediate64, Components::Scalar) => 2,
            (OperandKind::Immediate32 | OperandKind::Immediate64, _) => 4,
            _ => 0,
        };
        &self.values[..count]
    }
}

impl From<sm4::Operand<'_>> for Operand {
    fn from(view: sm4::Operand<'_>) -> Self {
        let index = |n| Index {
            constant: view.index(n),
            relative: view.relative(n).map(|it| Box::new(it.into())),
        };
        Self {
            kind: view.kind(),
            components: view.components(),
            indices: (0..view.index_count()).map(index).collect(),
            values: if view.kind().is_immediate() {
                view.values()
            } else {
                [0; 4]
            },
            modifier: view.modifier(),
            min_precision: view.min_precision(),
            non_uniform: view.is_non_uniform(),
        }
    }
}

#[cfg(feature = "serde")]
mod flat {
    use super::{Components, Index, MinPrecision, Modifier, Operand, OperandKind};
    use crate::sm4::MAX_INDEX_DEPTH;

    #[derive(serde::Serialize, serde::Deserialize)]
    pub struct Node {
        kind: OperandKind,
        components: Components,
        /// Each constant, and whether a relative operand follows for it.
        indices: Vec<(u32, bool)>,
        values: [u32; 4],
        modifier: Modifier,
        min_precision: MinPrecision,
        non_uniform: bool,
    }

    impl From<Operand> for Vec<Node> {
        fn from(operand: Operand) -> Self {
            let (mut nodes, mut pending) = (Vec::new(), vec![operand]);
            while let Some(operand) = pending.pop() {
                let Operand {
                    kind,
                    components,
                    indices,
                    values,
                    modifier,
                    min_precision,
                    non_uniform,
                } = operand;
                let marks = indices
                    .iter()
                    .map(|index| (index.constant, index.relative.is_some()))
                    .collect();
                nodes.push(Node {
                    kind,
                    components,
                    indices: marks,
                    values,
                    modifier,
                    min_precision,
                    non_uniform,
                });
                pending.extend(
                    indices
                        .into_iter()
                        .rev()
                        .filter_map(|index| index.relative.map(|it| *it)),
                );
            }
            nodes
        }
    }

    impl TryFrom<Vec<Node>> for Operand {
        type Error = &'static str;

        fn try_from(nodes: Vec<Node>) -> Result<Self, Self::Error> {
            let mut nodes = nodes.into_iter();
            let operand = build(&mut nodes, 0)?;
            nodes.next().map_or(Ok(operand), |_| {
                Err("an operand lists more registers than its indices use")
            })
        }
    }

    fn build(nodes: &mut std::vec::IntoIter<Node>, depth: usize) -> Result<Operand, &'static str> {
        if depth > MAX_INDEX_DEPTH {
            return Err("relative indices nest too deeply");
        }
        let Node {
            kind,
            components,
            indices,
            values,
            modifier,
            min_precision,
            non_uniform,
        } = nodes
            .next()
            .ok_or("an operand lists fewer registers than its indices use")?;
        let index = |(constant, is_relative): (u32, bool)| {
            let relative = is_relative
                .then(|| build(nodes, depth + 1).map(Box::new))
                .transpose()?;
            Ok(Index { constant, relative })
        };
        let indices = indices.into_iter().map(index).collect::<Result<_, &str>>()?;
        Ok(Operand {
            kind,
            components,
            indices,
            values,
            modifier,
            min_precision,
            non_uniform,
        })
    }
}
