//! Shows what one builtin becomes.

use std::fmt;

use shader_common::{Location, ScalarType};
use spirv::{
    AddressingModel, Capability, Decoration, GroupOperation, ImageOperands, LinkageType, MemoryModel, Op,
    StorageClass,
};

use super::{
    Addressing, Argument, Builtin, Constant, Error, Group, IncomingCall, Lowerer, Reason, Signature, Type,
    Value, pattern::Param,
};
use crate::{Builder, Id, Module, Version, builder::Section, grammar::Kind};

/// A builtin and its SPIR-V. It prints as a few lines of facts, and then the module's assembly.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// The overload.
    pub signature: Signature,
    /// The type of its result.
    pub result: Type,
    /// The capabilities that it needs besides `Kernel`, `Addresses` and `Linkage`.
    pub capabilities: Vec<Capability>,
    /// The extensions that it needs in SPIR-V 1.4.
    pub extensions: Vec<&'static str>,
    /// A SPIR-V 1.4 module whose one exported function does what the builtin does. Arguments that must be
    /// constants have a typical value.
    pub module: Module<'static>,
}

/// Explains a mangled name. For a name that is not mangled, such as `printf` or `max`, it picks one overload.
///
/// Addresses have 64 bits, unless the name has a `size_t` of 32.
pub fn explain(name: &str) -> Result<Explanation, Error> {
    let name = name.trim();
    let unknown_types = || Reason::UnknownTypes.at(name, Location::Unknown);
    let signature = if name.starts_with("_Z") {
        Signature::from_mangled(name)?
    } else {
        let first = Builtin::named(name)
            .first()
            .ok_or_else(|| Error::UnknownName { name: name.into() })?;
        let mut parameters = first.form.example().ok_or_else(unknown_types)?;
        // A copy is between local and global memory.
        if let (Group::AsyncCopy, [Type::Pointer(to), Type::Pointer(_), ..]) =
            (first.group(), &mut parameters[..])
        {
            to.class = StorageClass::Workgroup;
        }
        Signature::new(name, parameters)?
    };
    let mut sizes = signature.builtin().form.params.iter().zip(signature.parameters());
    let is_narrow = sizes.any(|(param, ty)| {
        matches!(param, Param::Size | Param::PointerToSize)
            && ty.element().is_some_and(|n| n.scalar.bits() == Some(32))
    });
    let addressing = if is_narrow {
        Addressing::Physical32
    } else {
        Addressing::Physical64
    };
    let result = signature.result(addressing).ok_or_else(unknown_types)?;
    if signature
        .parameters()
        .iter()
        .any(|&ty| ty == Type::VOID || ty == Value::Unknown.into())
    {
        return Err(unknown_types());
    }

    let mut sample = Sample::new(addressing);
    let always = sample.builder.capabilities().len();
    sample.write_function(&signature, result)?;
    Ok(Explanation {
        signature,
        result,
        capabilities: sample.builder.capabilities()[always..].to_vec(),
        extensions: sample.lowerer.extensions,
        module: Module::new(sample.builder.finish()?.into(), &Default::default())?,
    })
}

/// The module that shows a builtin.
struct Sample {
    builder: Builder,
    lowerer: Lowerer,
}

impl Sample {
    fn new(addressing: Addressing) -> Self {
        let mut builder = Builder::new(Version::new(1, 4));
        [Capability::Kernel, Capability::Addresses, Capability::Linkage]
            .into_iter()
            .for_each(|c| builder.capability(c));
        let model = match addressing {
            Addressing::Physical32 => AddressingModel::Physical32,
            Addressing::Physical64 => AddressingModel::Physical64,
        };
        builder.memory_model(model, MemoryModel::OpenCL);
        Self {
            builder,
            lowerer: Lowerer::new(addressing),
        }
    }

    fn type_id(&mut self, ty: Type) -> Id {
        self.lowerer.type_id(&mut self.builder, ty)
    }

    fn write_function(&mut self, signature: &Signature, result: Type) -> Result<(), Error> {
        let arguments: Vec<_> = (0..signature.parameters().len())
            .map(|at| self.argument(signature, result, at))
            .collect();
        let passed = || {
            arguments
                .iter()
                .filter(|argument| !matches!(argument.constant, Some(Constant::Bits(_))))
        };
        let result_type = self.type_id(result);
        let [function, block, value] = [(); 3].map(|()| self.builder.id());
        self.link(function, "example", LinkageType::Export);
        self.builder.begin_function(
            function,
            result_type,
            &passed().map(|argument| argument.ty).collect::<Vec<_>>(),
        );
        for (at, argument) in passed().enumerate() {
            self.builder.emit(
                Section::Code,
                Op::FunctionParameter,
                &[argument.ty.0, argument.id.0],
            );
            self.builder.name(argument.id, &format!("argument{at}"));
        }
        self.builder.label(block);
        self.lowerer.lower(
            &mut self.builder,
            &IncomingCall::of(signature, value, result_type, &arguments),
        )?;
        match result {
            Type::VOID => self.builder.emit(Section::Code, Op::Return, &[]),
            _ => self.builder.emit(Section::Code, Op::ReturnValue, &[value.0]),
        }
        self.builder.end_function();
        Ok(())
    }

    fn link(&mut self, function: Id, name: &str, linkage: LinkageType) {
        let target = [function.0, Decoration::LinkageAttributes as u32];
        self.builder.emit_with_string(
            Section::Annotations,
            Op::Decorate,
            &target,
            name,
            &[linkage as u32],
        );
    }

    fn argument(&mut self, signature: &Signature, result: Type, at: usize) -> Argument {
        let param = signature.builtin().form.params.get(at).copied();
        if let Some(value) = param.and_then(|param| typical_constant(signature, result, param, at)) {
            let ty = self.type_id(Type::scalar(ScalarType::U32));
            return Argument::constant(self.builder.constant_u32(value), ty, value.into());
        }
        let (id, ty) = (self.builder.id(), self.type_id(signature.parameters()[at]));
        let constant =
            (param == Some(Param::Body)).then(|| Constant::Function(self.block_body(signature, at)));
        Argument { id, ty, constant }
    }

    /// Declares a block's function, with a pointer to local memory if the call has sizes for that.
    fn block_body(&mut self, signature: &Signature, at: usize) -> Id {
        let classes = [StorageClass::Generic, StorageClass::Workgroup];
        let count = if signature.parameters().len() > at + 2 {
            2
        } else {
            1
        };
        let types: Vec<Id> = classes[..count]
            .iter()
            .map(|&class| self.type_id(Type::pointer(class, Value::Void)))
            .collect();
        let (function, void) = (self.builder.id(), self.type_id(Type::VOID));
        self.link(function, "block", LinkageType::Import);
        self.builder.begin_function(function, void, &types);
        types
            .iter()
            .for_each(|&ty| _ = self.builder.value(Op::FunctionParameter, ty, &[]));
        self.builder.end_function();
        function
    }
}

/// A value for the argument at `at` that suits the others, if it must be a constant.
fn typical_constant(signature: &Signature, result: Type, param: Param, at: usize) -> Option<u32> {
    let name = signature.builtin().name();
    let following = signature.parameters().len() - at - 1;
    let is_group = name.starts_with("__spirv_Group") || name == "__spirv_ReadClockKHR";
    let is_clustered = name.starts_with("__spirv_GroupNonUniform") && signature.parameters().len() == 4;
    Some(match param {
        Param::Constant(_, typical) => typical,
        Param::Spirv(Kind::Id) if is_group && at == 0 => {
            let is_sub_group = name.contains("NonUniform") || name.contains("Clock");
            if is_sub_group {
                spirv::Scope::Subgroup as u32
            } else {
                spirv::Scope::Workgroup as u32
            }
        }
        Param::Spirv(Kind::Id) if is_clustered && at == 3 => 4,
        Param::Spirv(Kind::Id) if name == "__spirv_GroupNonUniformBroadcast" && at == 2 => 0,
        Param::Spirv(Kind::Id) => return None,
        Param::Spirv(Kind::GroupOperation) if is_clustered => GroupOperation::ClusteredReduce as u32,
        Param::Spirv(Kind::ImageOperands) => match following {
            0 => ImageOperands::NONE,
            1 if signature.parameters()[0]
                .as_image()
                .is_some_and(|image| image.multisampled) =>
            {
                ImageOperands::SAMPLE
            }
            1 => ImageOperands::LOD,
            _ => ImageOperands::GRAD,
        }
        .bits(),
        Param::Spirv(Kind::Integer) => result.as_number()?.width.into(),
        Param::Spirv(Kind::StorageClass) => result.as_pointer()?.class as u32,
        Param::Spirv(_) => 0,
        _ => return None,
    })
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let builtin = self.signature.builtin();
        writeln!(f, "; {} {}", self.result, self.signature)?;
        writeln!(
            f,
            "; record: {} ({}, {})",
            builtin.name(),
            builtin.group(),
            builtin.set()
        )?;
        let capabilities = self
            .capabilities
            .iter()
            .map(|capability| format!("{capability:?}"));
        let needs: Vec<_> = capabilities
            .chain(self.extensions.iter().map(|&name| name.to_owned()))
            .collect();
        if !needs.is_empty() {
            writeln!(f, "; needs: {}", needs.join(", "))?;
        }
        f.write_str(&self.module.disassemble().map_err(|_| fmt::Error)?)
    }
}
