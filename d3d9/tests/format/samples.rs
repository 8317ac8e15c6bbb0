//! A constant table, preshaders and an effect, laid out as fxc lays them out.

use d3d9::{
    ConstantTable, Item, Program,
    constants::{BaseType, Class, Constant, DefaultValue, Member, RegisterSet},
    effect::StateKind,
    preshader::{Operation, Table},
};

use crate::{LIMITS, assemble, to_bytes};

pub fn vector(name: &str, index: u16) -> Constant {
    Constant {
        name: name.into(),
        set: RegisterSet::FLOAT,
        index,
        count: 1,
        class: Class::VECTOR,
        base: BaseType::FLOAT,
        rows: 1,
        columns: 4,
        elements: 1,
        members: Vec::new(),
        default: None,
    }
}

pub fn table() -> ConstantTable {
    let matrix = Member {
        class: Class::MATRIX_COLUMNS,
        rows: 4,
        columns: 3,
        ..vector("world", 0).declaration()
    };
    let lights = Constant {
        class: Class::STRUCT,
        base: BaseType::VOID,
        count: 8,
        elements: 2,
        members: vec![vector("color", 0).declaration(), matrix],
        ..vector("lights", 1)
    };
    let default = Some(DefaultValue::Floats(vec![
        [1.0, 0.5, 0.25, f32::INFINITY].map(Into::into),
    ]));
    let maps = Constant {
        set: RegisterSet::SAMPLER,
        class: Class::OBJECT,
        base: BaseType::SAMPLER_2D,
        count: 2,
        elements: 2,
        ..vector("maps", 0)
    };
    ConstantTable {
        creator: "a test".into(),
        target: "ps_2_0".into(),
        constants: vec![
            lights,
            maps,
            Constant {
                default,
                ..vector("tint", 0)
            },
        ],
        ..ConstantTable::default()
    }
}

pub fn with_comments(text: &str, comments: &[Vec<u8>]) -> Vec<u8> {
    let mut program = Program::read(&assemble(text), &LIMITS).unwrap();
    program
        .items
        .splice(..0, comments.iter().cloned().map(Item::Comment));
    program.to_bytes().unwrap()
}

/// A pixel shader with a constant table and a preshader.
pub fn tinted() -> Vec<u8> {
    let text = "ps_2_0 dcl t0.xy dcl_2d s1 texld r0, t0, s1 mad r0, r0, c0, c5 mul oC0, r0, c9";
    let code = [step(
        Operation::MUL,
        4,
        &[(Table::INPUT, 0), (Table::LITERAL, 0)],
        (Table::FLOAT, 36),
    )];
    let preshader = [&b"PRES"[..], &preshader(&[2.0, 2.0, 0.1, 1.0], &code)].concat();
    with_comments(text, &[table().to_comment(), preshader])
}

pub fn step(
    operation: Operation,
    lanes: u32,
    sources: &[(Table, u32)],
    destination: (Table, u32),
) -> Vec<u32> {
    let mut words = vec![u32::from(operation.0) << 20 | lanes, sources.len() as u32];
    words.extend(
        sources
            .iter()
            .chain([&destination])
            .flat_map(|(table, offset)| [0, table.0, *offset]),
    );
    words
}

/// Its one input is `tint`.
pub fn preshader(literals: &[f64], code: &[Vec<u32>]) -> Vec<u8> {
    let inputs = ConstantTable {
        constants: table().constants.split_off(2),
        ..table()
    };
    let counted = |tag: &[u8], count: usize, data: Vec<u8>| [tag, &to_bytes(&[count as u32]), &data].concat();
    let comments = [
        inputs.to_comment(),
        counted(
            b"CLIT",
            literals.len(),
            literals.iter().flat_map(|it| it.to_le_bytes()).collect(),
        ),
        counted(b"FXLC", code.len(), to_bytes(&code.concat())),
    ];
    let mut bytes = with_comments("vs_2_0", &comments);
    bytes[2..4].copy_from_slice(b"XF");
    bytes
}

fn blob(bytes: &[u8]) -> Vec<u8> {
    let mut blob = [&to_bytes(&[bytes.len() as u32]), bytes].concat();
    blob.resize(blob.len().next_multiple_of(4), 0xab);
    blob
}

/// Each method appends to the pool, and gives an offset.
struct Pool(Vec<u8>);

impl Pool {
    fn bytes(&mut self, bytes: &[u8]) -> u32 {
        self.0.extend(bytes);
        (self.0.len() - bytes.len()) as u32
    }

    fn name(&mut self, name: &str) -> u32 {
        self.bytes(&blob(format!("{name}\0").as_bytes()))
    }

    fn header(&mut self, base: BaseType, class: Class, name: &str, elements: u32) -> Vec<u32> {
        let (name, semantic) = name.split_once(':').unwrap_or((name, ""));
        vec![base.0, class.0, self.name(name), self.name(semantic), elements]
    }

    fn numeric(&mut self, base: BaseType, name: &str, columns: u32) -> Vec<u32> {
        let class = if columns == 1 {
            Class::SCALAR
        } else {
            Class::VECTOR
        };
        [self.header(base, class, name, 0), vec![columns, 1]].concat()
    }

    fn typed(&mut self, declared: &[u32], value: &[u32]) -> Vec<u32> {
        vec![self.bytes(&to_bytes(declared)), self.bytes(&to_bytes(value))]
    }

    fn object(&mut self, base: BaseType, name: &str, elements: u32, value: &[u32]) -> Vec<u32> {
        let declared = self.header(base, Class::OBJECT, name, elements);
        self.typed(&declared, value)
    }

    fn state(&mut self, kind: StateKind, value: u32) -> Vec<u32> {
        let declared = self.numeric(BaseType::INT, "", 1);
        [vec![kind.0, 0], self.typed(&declared, &[value])].concat()
    }

    fn parameters(&mut self) -> Vec<Vec<u32>> {
        let tint = self.numeric(BaseType::FLOAT, "tint:COLOR", 4);
        let tint = self.typed(&tint, &[1.0, 0.5, 0.25, 1.0].map(f32::to_bits));
        let label = self.object(BaseType::STRING, "label", 0, &[1]);

        let inner = [
            self.header(BaseType::VOID, Class::STRUCT, "inner", 0),
            vec![1],
            self.numeric(BaseType::BOOL, "on", 2),
        ];
        let outer = [
            self.header(BaseType::VOID, Class::STRUCT, "outer", 2),
            vec![2],
            inner.concat(),
            self.numeric(BaseType::INT, "count", 1),
        ];
        let outer = self.typed(&outer.concat(), &[1, 0, 7, 0, 1, 8]);

        let states = [
            vec![2],
            self.state(StateKind::TEXTURE, 0),
            self.state(StateKind::MIN_FILTER, 2),
        ];
        let plain = |typed: Vec<u32>| [typed, vec![0, 0]].concat();
        vec![
            [tint, vec![1, 1], label].concat(),
            plain(outer),
            plain(self.object(BaseType::TEXTURE_2D, "picture", 0, &[2])),
            plain(self.object(BaseType::SAMPLER_2D, "maps", 0, &states.concat())),
            plain(self.object(BaseType::VERTEX_SHADER, "shaders", 2, &[3, 4])),
        ]
    }

    fn technique(&mut self) -> Vec<u32> {
        let first = [
            vec![self.name("first"), 0, 3],
            self.state(StateKind::VERTEX_SHADER, 0),
            self.state(StateKind::PIXEL_SHADER, 0),
            self.state(StateKind::ALPHA_REF, 0),
        ];
        let second = [
            vec![self.name(""), 0, 2],
            self.state(StateKind::VERTEX_SHADER, 0),
            self.state(StateKind::CULL_MODE, 1),
        ];
        [vec![self.name("Draw"), 0, 2], first.concat(), second.concat()].concat()
    }
}

/// An effect with every kind of parameter and of resource.
pub fn effect() -> Vec<u8> {
    let mut pool = Pool(vec![0; 4]);
    let parameters = pool.parameters();
    let technique = pool.technique();
    let first_lane = preshader(
        &[],
        &[step(Operation::MOV, 1, &[(Table::INPUT, 0)], (Table::FLOAT, 0))],
    );
    let blobs: [(&[u32], Vec<u8>); 8] = [
        (&[1], b"a \"tint\"\0".to_vec()),
        (&[3], assemble("vs_1_1 dcl_position v0 mov oPos, v0")),
        (&[4], assemble("vs_2_0 dcl_position v0 m4x4 oPos, v0, c0")),
        (&[0, 1, u32::MAX, 0, 1], b"shaders[1]\0".to_vec()),
        (&[0, 0, u32::MAX, 2, 0], first_lane.clone()),
        (&[0, 0, u32::MAX, 1, 0], tinted()),
        (&[0, 0, u32::MAX, 0, 2], [blob(b"shaders\0"), first_lane].concat()),
        (&[u32::MAX, 3, 0, 0, 1], b"picture\0".to_vec()),
    ];
    let records = [
        vec![parameters.len() as u32, 1, 0, 5],
        parameters.concat(),
        technique,
        vec![3, 5],
    ];
    let mut bytes = [
        to_bytes(&[0xfeff_0901]),
        blob(&pool.0),
        to_bytes(&records.concat()),
    ]
    .concat();
    for (words, data) in blobs {
        bytes.extend(to_bytes(words));
        bytes.extend(blob(&data));
    }
    bytes
}
