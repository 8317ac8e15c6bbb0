//! The nodes of work graphs.

use super::{Section, read::Reader, write::Tables};
use crate::{
    Result,
    bytes::{from_halves, halves},
};

shader_common::open_enum! {
    /// How a node's threads are started.
    pub struct LaunchType(u32) {
        BROADCASTING = 1 => "broadcasting",
        COALESCING = 2 => "coalescing",
        THREAD = 3 => "thread",
    }
}

model! {
    /// A function as a node.
    pub struct Node {
        /// How its threads are started.
        pub launch: LaunchType,
        /// Bytes of group-shared memory.
        pub group_shared_bytes: u32,
        /// Its attributes.
        pub attributes: Vec<NodeAttribute>,
        /// Its inputs.
        pub inputs: Vec<NodePort>,
        /// Its outputs.
        pub outputs: Vec<NodePort>,
    }

    /// A node's name in its graph.
    pub struct NodeId {
        /// The name.
        pub name: String,
        /// The place in an array of nodes.
        pub index: u32,
    }

    /// An input or an output of a node.
    pub struct NodePort {
        /// DXIL's `NodeIOFlags`: the kind of record in the low byte, and flags above it.
        pub flags_and_kind: u32,
        /// Its attributes.
        pub attributes: Vec<PortAttribute>,
    }

    /// The place and type of `SV_DispatchGrid` in a record.
    #[derive(Copy)]
    pub struct GridField {
        /// Bytes from the record's start.
        pub offset: u16,
        /// The number of components in the low two bits, and DXIL's component type above them.
        pub components_and_type: u16,
    }
}

/// What an attribute's one word can stand for.
trait Value: Sized {
    fn read(word: u32, reader: &mut Reader<'_>) -> Result<Self>;
    fn write<'a>(&'a self, tables: &mut Tables<'a>) -> Result<u32>;
}

impl Value for u32 {
    fn read(word: u32, _: &mut Reader<'_>) -> Result<Self> {
        Ok(word)
    }

    fn write(&self, _: &mut Tables<'_>) -> Result<u32> {
        Ok(*self)
    }
}

impl Value for Vec<u32> {
    fn read(word: u32, reader: &mut Reader<'_>) -> Result<Self> {
        reader.list(word)
    }

    fn write(&self, tables: &mut Tables<'_>) -> Result<u32> {
        Ok(tables.list(self.clone()))
    }
}

impl Value for GridField {
    fn read(word: u32, _: &mut Reader<'_>) -> Result<Self> {
        let [offset, components_and_type] = halves(word);
        Ok(Self {
            offset,
            components_and_type,
        })
    }

    fn write(&self, _: &mut Tables<'_>) -> Result<u32> {
        Ok(from_halves(self.offset, self.components_and_type))
    }
}

impl Value for NodeId {
    fn read(word: u32, reader: &mut Reader<'_>) -> Result<Self> {
        let [name, index] = reader.record(Section::NodeIds, word)?;
        Ok(Self {
            name: reader.string(name)?,
            index,
        })
    }

    fn write<'a>(&'a self, tables: &mut Tables<'a>) -> Result<u32> {
        let record = [tables.string(&self.name)?, self.index];
        Ok(tables.shared_record(Section::NodeIds, &record))
    }
}

/// A list of references to records.
fn read_all<T: Value>(list: u32, reader: &mut Reader<'_>) -> Result<Vec<T>> {
    reader
        .list(list)?
        .into_iter()
        .map(|word| T::read(word, reader))
        .collect()
}

fn write_all<'a, T: Value>(values: &'a [T], tables: &mut Tables<'a>) -> Result<u32> {
    let references = values
        .iter()
        .map(|value| value.write(tables))
        .collect::<Result<_>>()?;
    Ok(tables.list(references))
}

macro_rules! attributes {
    ($(#[$meta:meta])* $name:ident in $section:ident { $($code:literal => $variant:ident($value:ty),)* }) => {
        model! {
            $(#[$meta])*
            #[allow(missing_docs, reason = "the variants are named as HLSL's attributes")]
            pub enum $name {
                $($variant($value),)*
                Unknown { kind: u32, word: u32 },
            }
        }

        impl Value for $name {
            fn read(index: u32, reader: &mut Reader<'_>) -> Result<Self> {
                match reader.record(Section::$section, index)? {
                    $([$code, word] => Value::read(word, reader).map(Self::$variant),)*
                    [kind, word] => {
                        reader.has_newer_fields = true;
                        Ok(Self::Unknown { kind, word })
                    }
                }
            }

            fn write<'a>(&'a self, tables: &mut Tables<'a>) -> Result<u32> {
                let record = match self {
                    $(Self::$variant(value) => [$code, value.write(tables)?],)*
                    Self::Unknown { kind, word } => [*kind, *word],
                };
                Ok(tables.shared_record(Section::$section, &record))
            }
        }
    };
}

attributes! {
    /// An attribute of a node. A list of sizes has up to three, and those left out are 1.
    NodeAttribute in NodeAttributes {
        1 => Id(NodeId),
        2 => NumThreads(Vec<u32>),
        3 => ShareInputOf(NodeId),
        4 => DispatchGrid(Vec<u32>),
        5 => MaxRecursionDepth(u32),
        6 => LocalRootArgumentsTableIndex(u32),
        7 => MaxDispatchGrid(Vec<u32>),
    }
}

attributes! {
    /// An attribute of a node's input or output.
    PortAttribute in PortAttributes {
        1 => OutputId(NodeId),
        2 => MaxRecords(u32),
        3 => MaxRecordsSharedWith(u32),
        4 => RecordSizeInBytes(u32),
        5 => RecordDispatchGrid(GridField),
        6 => OutputArraySize(u32),
        7 => AllowSparseNodes(u32),
        8 => RecordAlignmentInBytes(u32),
        9 => MaxRecordsPerNode(u32),
    }
}

impl Value for NodePort {
    fn read(index: u32, reader: &mut Reader<'_>) -> Result<Self> {
        let [flags_and_kind, attributes] = reader.record(Section::Ports, index)?;
        Ok(Self {
            flags_and_kind,
            attributes: read_all(attributes, reader)?,
        })
    }

    fn write<'a>(&'a self, tables: &mut Tables<'a>) -> Result<u32> {
        let record = [self.flags_and_kind, write_all(&self.attributes, tables)?];
        Ok(tables.shared_record(Section::Ports, &record))
    }
}

impl Node {
    pub(super) fn read(index: u32, reader: &mut Reader<'_>) -> Result<Self> {
        let [launch, group_shared_bytes, attributes, outputs, inputs] =
            reader.record(Section::Nodes, index)?;
        Ok(Self {
            launch: LaunchType(launch),
            group_shared_bytes,
            attributes: read_all(attributes, reader)?,
            inputs: read_all(inputs, reader)?,
            outputs: read_all(outputs, reader)?,
        })
    }

    pub(super) fn write<'a>(&'a self, tables: &mut Tables<'a>) -> Result<u32> {
        let attributes = write_all(&self.attributes, tables)?;
        let (inputs, outputs) = (
            write_all(&self.inputs, tables)?,
            write_all(&self.outputs, tables)?,
        );
        Ok(tables.shared_record(
            Section::Nodes,
            &[
                self.launch.0,
                self.group_shared_bytes,
                attributes,
                outputs,
                inputs,
            ],
        ))
    }

    /// Threads along x, y and z, if an attribute gives them.
    pub fn thread_counts(&self) -> Option<[u32; 3]> {
        self.attributes.iter().find_map(|attribute| match attribute {
            NodeAttribute::NumThreads(counts) => {
                Some([0, 1, 2].map(|axis| counts.get(axis).copied().unwrap_or(1)))
            }
            _ => None,
        })
    }
}
