//! What stands outside functions: targets, types, globals, attributes and metadata.

use super::{Code, Function, MetadataRef, Operand, Parser, Record};
use crate::{
    Result,
    code::{attribute, metadata, module, ty},
    print::{ATTRIBUTES, LINKAGES},
};

pub(super) fn letters(text: &[u8]) -> impl Iterator<Item = u64> {
    text.iter().map(|&letter| letter.into())
}

pub(super) fn function_record(ty: u64, is_declaration: bool, linkage: u64, attributes: u64) -> Record {
    Record::of_numbers(
        module::FUNCTION,
        [ty, 0, is_declaration.into(), linkage, attributes, 0, 0, 0],
    )
}

impl Parser<'_> {
    pub(super) fn module(&mut self) -> Result<()> {
        while !self.lexer.is_at_end() {
            self.count_record()?;
            if self.lexer.eat("target") {
                self.target()?;
            } else if self.lexer.is_at("%") {
                self.type_definition()?;
            } else if self.lexer.is_at("@") {
                self.global()?;
            } else if self.lexer.is_at("define") || self.lexer.is_at("declare") {
                self.function()?;
            } else if self.lexer.eat("attributes") {
                self.attributes()?;
            } else if self.lexer.is_at("!") {
                self.metadata_definition()?;
            } else {
                return Err(self
                    .lexer
                    .expected("a type, a global, a function, attributes or metadata"));
            }
        }
        Ok(())
    }

    fn target(&mut self) -> Result<()> {
        let code = if self.lexer.eat("triple") {
            module::TRIPLE
        } else {
            self.lexer.expect("datalayout").map(|()| module::DATA_LAYOUT)?
        };
        self.lexer.expect("=")?;
        self.draft
            .targets
            .push(Record::of_numbers(code, letters(&self.lexer.string()?)));
        Ok(())
    }

    fn type_definition(&mut self) -> Result<()> {
        let symbol = self.lexer.symbol("%")?;
        self.lexer.expect("=")?;
        self.lexer.expect("type")?;
        let (code, operands) = if self.lexer.eat("opaque") {
            (ty::OPAQUE, vec![0])
        } else {
            (ty::NAMED_STRUCT, self.members()?)
        };
        self.define_type(symbol.name, code, operands);
        Ok(())
    }

    fn linkage(&mut self) -> u64 {
        let known = self
            .lexer
            .known(|word| LINKAGES.iter().find(|(_, name)| *name == word));
        known.map_or(0, |&(number, _)| number.into())
    }

    /// One more than the logarithm of an alignment, or 0 if none is stated.
    pub(super) fn alignment(&mut self) -> Result<u64> {
        if !self.lexer.eat_all(&[",", "align"]) {
            return Ok(0);
        }
        Ok(self
            .lexer
            .number()?
            .checked_ilog2()
            .map_or(0, |power| u64::from(power.min(29)) + 1))
    }

    fn global(&mut self) -> Result<()> {
        let name = self.lexer.symbol("@")?;
        self.lexer.expect("=")?;
        let is_external = self.lexer.eat("external");
        let linkage = self.linkage();
        self.lexer.eat("unnamed_addr");
        let space = self.address_space()?;
        let is_constant = self.lexer.eat("constant") || self.lexer.expect("global").map(|()| false)?;
        let ty = self.ty()?;
        let initializer = if is_external {
            Operand::Number(0)
        } else {
            Operand::Present(self.value(ty)?)
        };

        self.type_number(ty::POINTER, vec![ty, space]);
        let mut record = Record::of_numbers(
            module::GLOBAL,
            [
                ty,
                space << 2 | 2 | u64::from(is_constant),
                linkage,
                self.alignment()?,
                0,
            ],
        );
        record.operands.insert(2, initializer);
        self.draft.globals.push((name, record));
        Ok(())
    }

    fn function(&mut self) -> Result<()> {
        let is_declaration = self.lexer.word() == "declare";
        let linkage = self.linkage();
        let result = self.ty()?;
        let name = self.lexer.symbol("@")?;
        self.lexer.expect("(")?;
        let mut code = Code::default();
        let parameters = self.list(")", |parser| {
            let ty = parser.ty()?;
            parser.skip_parameter_attributes();
            code.arguments
                .extend((!is_declaration).then(|| parser.lexer.symbol("%")).transpose()?);
            Ok(ty)
        })?;
        let attributes = self.attribute_list()?.map_or(0, |list| list + 1);

        let record = function_record(
            self.function_type(result, parameters),
            is_declaration,
            linkage,
            attributes,
        );
        let code = (!is_declaration).then(|| self.code(code)).transpose()?;
        self.draft.functions.push(Function { name, record, code });
        Ok(())
    }

    /// The number after `#`. Lists are numbered without gaps in the bitcode, so it cannot be large.
    pub(super) fn attribute_list(&mut self) -> Result<Option<u64>> {
        if !self.lexer.eat("#") {
            return Ok(None);
        }
        let number = self.lexer.known(|word| word.parse::<u16>().ok());
        number
            .map(|number| Some(number.into()))
            .ok_or_else(|| self.lexer.expected("a number below 65536"))
    }

    fn attributes(&mut self) -> Result<()> {
        let list = self
            .attribute_list()?
            .ok_or_else(|| self.lexer.expected("`#` and a number"))?;
        self.lexer.expect("=")?;
        self.lexer.expect("{")?;
        let mut operands = Vec::new();
        while !self.lexer.eat("}") {
            let numbered = |word: &str| word.strip_prefix("attribute")?.parse().ok();
            if let Some(number) = self.lexer.known(|word| {
                ATTRIBUTES
                    .iter()
                    .find(|it| it.1 == word)
                    .map(|it| it.0)
                    .or_else(|| numbered(word))
            }) {
                operands.extend([attribute::FLAG, number.into()]);
                continue;
            }
            let key = self.lexer.string()?;
            let value = self.lexer.eat("=").then(|| self.lexer.string()).transpose()?;
            operands.push(if value.is_some() {
                attribute::KEY_AND_VALUE
            } else {
                attribute::KEY
            });
            for text in [Some(key), value].iter().flatten() {
                operands.extend(letters(text).chain([0]));
            }
        }
        self.draft.attributes.push((list, operands));
        Ok(())
    }

    fn metadata_definition(&mut self) -> Result<()> {
        let symbol = self.lexer.symbol("!")?;
        self.lexer.expect("=")?;
        let is_distinct = self.lexer.eat("distinct");
        self.lexer.expect("!{")?;
        if symbol.name.iter().all(u8::is_ascii_digit) {
            let id = self.node(if is_distinct {
                metadata::DISTINCT_NODE
            } else {
                metadata::NODE
            })?;
            self.draft.numbered_nodes.insert(symbol.name, id);
        } else {
            let nodes = self.list("}", Self::metadata)?;
            self.draft.named_metadata.push((symbol.name, nodes));
        }
        Ok(())
    }

    /// A node's fields, after its opening brace.
    fn node(&mut self, code: u32) -> Result<usize> {
        let field = |parser: &mut Self| {
            if parser.lexer.eat("null") {
                Ok(Operand::Number(0))
            } else {
                parser.metadata().map(Operand::Field)
            }
        };
        let operands = self.nested(|parser| parser.list("}", field))?;
        self.count_record()?;
        self.draft.metadata.push(Record { code, operands });
        Ok(self.draft.metadata.len() - 1)
    }

    pub(super) fn metadata(&mut self) -> Result<MetadataRef> {
        let leaf = if self.lexer.eat("!{") {
            return self.node(metadata::NODE).map(MetadataRef::Id);
        } else if !self.lexer.eat("!") {
            let (value, ty) = self.typed()?;
            Record {
                code: metadata::VALUE,
                operands: vec![Operand::Number(ty), Operand::Absolute(value)],
            }
        } else if self.lexer.is_at("\"") {
            Record::of_numbers(metadata::STRING, letters(&self.lexer.string()?))
        } else {
            return self.lexer.name().map(MetadataRef::Numbered);
        };
        Ok(MetadataRef::Id(
            *self.draft.leaves.entry(leaf).or_insert_with_key(|leaf| {
                self.draft.metadata.push(leaf.clone());
                self.draft.metadata.len() - 1
            }),
        ))
    }
}
