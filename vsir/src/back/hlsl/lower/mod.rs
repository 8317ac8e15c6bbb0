//! Spells the source tree's statements and values in HLSL's syntax.

mod arithmetic;
mod images;
mod memory;
mod offsets;
mod places;
mod rays;

use std::collections::{BTreeMap, HashMap};

use shader_common::{RegisterClass, ScalarType};

use super::{
    build,
    globals::Globals,
    lacks,
    ports::{Entry, Ports},
    scope::Identifiers,
    shorts,
    syntax::{Expression, Function, Kind, LocalId, Locals, Operator, Routine, Statement, Type},
    usage::Usages,
};
use crate::{
    Result,
    back::source::{
        names::Name,
        tree::{Action, Argument, Assignment, ExpressionId, Object, Storage, Tree, Value, VariableId},
    },
    ir::{Class, Declarations, Flags, FunctionId, GeometryOp, MeshOp, Op, PixelOp, SyncOp},
};

/// What the entry points of a module share, and what they add to it.
pub(super) struct Module<'a> {
    pub all: &'a Declarations,
    pub usages: &'a Usages<'a>,
    pub globals: &'a Globals<'a>,
    pub ports: &'a Ports<'a>,
    pub names: &'a mut Identifiers,
    pub locals: Locals,
    /// What each array holds, if the code names it.
    pub arrays: Vec<Option<ScalarType>>,
    /// For each image whose size is asked for, the function that gives it, and its text.
    pub queries: HashMap<usize, Name>,
    pub query_text: String,
    /// The buffers in which an access found no variable.
    pub misfits: Vec<usize>,
}

/// What is known of a variable at the statement in hand.
#[derive(Clone, Default)]
struct Knowledge {
    /// What stands for it, where it is only a copy.
    alias: Option<Expression>,
    /// The position of its definition or of its latest assignment, in the function's body.
    set_at: usize,
}

pub(super) struct Lowering<'m, 'a> {
    module: &'m mut Module<'a>,
    tree: &'m Tree,
    entry: Entry,
    /// The local for the tree's first variable. The others follow it.
    first_local: usize,
    known: Vec<Knowledge>,
    /// Each subroutine's name, and the arguments of a call.
    subroutines: HashMap<FunctionId, (Name, Vec<Expression>)>,
    /// The ray queries of the function in hand, by number.
    ray_queries: BTreeMap<u32, Name>,
    body: Vec<Statement>,
    /// Past this position, no statement of the body opens a loop or calls a subroutine.
    straight_since: usize,
}

impl<'m, 'a> Lowering<'m, 'a> {
    /// The subroutines of an entry point, and then that itself, which is still to get its heading.
    pub(super) fn run(module: &'m mut Module<'a>, tree: &'m Tree, entry: Entry) -> Result<Vec<Routine>> {
        let first_local = module.locals.0.len();
        module.locals.0.reserve(2 * tree.variables.len());
        for variable in &tree.variables {
            let id = module.locals.add(variable.ty.into(), variable.storage);
            module.locals[id].precise = variable.precise;
        }
        let known = vec![Knowledge::default(); tree.variables.len()];
        let mut lowering = Self {
            module,
            tree,
            entry,
            first_local,
            known,
            subroutines: HashMap::new(),
            ray_queries: BTreeMap::new(),
            body: Vec::new(),
            straight_since: 0,
        };

        let mut routines = Vec::new();
        for function in &tree.functions {
            lowering.straight_since = 0;
            lowering.body.reserve(function.statements.range().len() + 1);
            for statement in function.statements.of(&tree.statements) {
                lowering
                    .statement(statement.action)
                    .map_err(|error| error.at(statement.location))?;
            }
            let queries = std::mem::take(&mut lowering.ray_queries).into_values();
            let mut routine = Routine {
                heading: String::new(),
                objects: queries
                    .map(|name| format!("RayQuery<RAY_FLAG_NONE> {}", &lowering.module.names[name]))
                    .collect(),
                body: std::mem::take(&mut lowering.body),
            };
            if function.id != FunctionId::MAIN {
                let name = lowering
                    .module
                    .names
                    .global(&format!("subroutine{}", function.id.0));
                let (heading, arguments) =
                    lowering
                        .module
                        .ports
                        .subroutine(name, entry, lowering.module.names);
                routine.heading = heading;
                lowering.subroutines.insert(function.id, (name, arguments));
            }
            routines.push(routine);
        }
        Ok(routines)
    }

    fn local(&self, variable: VariableId) -> LocalId {
        LocalId(self.first_local + variable.0 as usize)
    }

    fn statement(&mut self, action: Action) -> Result<()> {
        let statement = match action {
            Action::Define(assignment) => return self.define(assignment),
            Action::Declare(variable) => Statement::Define(
                self.local(variable),
                build::constant(self.tree[variable].ty.into(), 0),
            ),
            Action::Assign(assignment) => Statement::Assign(self.assignment(assignment)?),
            Action::Write(place, mask, value) => return self.write(place, mask, value),
            Action::Run(value) => return self.effect(value, None),
            Action::Discard => Statement::Discard,
            Action::If(condition) => Statement::If(self.value(condition)?),
            Action::ElseIf(condition) => Statement::ElseIf(self.value(condition)?),
            Action::Else => Statement::Else,
            Action::Loop => self.opening_loop(|_| Ok(Statement::Loop))?,
            Action::While(condition) => {
                self.opening_loop(|this| this.value(condition).map(Statement::While))?
            }
            Action::For {
                start,
                condition,
                step,
            } => self.opening_loop(|this| {
                let condition = this.value(condition)?;
                let [counter, next] = this.assignment(step)?;
                let mut parts = vec![build::with_first(condition, &counter), counter, next];
                parts.extend(start.map(|start| this.value(start.value)).transpose()?);
                Ok(Statement::For(
                    start.map(|start| this.local(start.variable)),
                    parts,
                ))
            })?,
            Action::Switch(selector) => Statement::Switch(self.value(selector)?),
            Action::Case(labels) => {
                // A label converts to either sign, as long as it is written as a signed number.
                let label = |value: &Option<u32>| {
                    value.map(|value| build::constant(Type::new(ScalarType::I32, 1), value))
                };
                Statement::Case(labels.of(&self.tree.labels).iter().map(label).collect())
            }
            Action::End => Statement::End,
            Action::Break => Statement::Break,
            Action::Continue => Statement::Continue,
            Action::Return => Statement::Return(None),
        };
        self.body.push(statement);
        Ok(())
    }

    fn opening_loop(&mut self, lower: impl FnOnce(&mut Self) -> Result<Statement>) -> Result<Statement> {
        self.straight_since = self.body.len() + 1;
        lower(self)
    }

    fn assignment(&mut self, Assignment { variable, value }: Assignment) -> Result<[Expression; 2]> {
        let value = self.value(value)?;
        self.known[variable.0 as usize].set_at = self.body.len();
        Ok([self.module.locals.read(self.local(variable)), value])
    }

    fn define(&mut self, Assignment { variable, value }: Assignment) -> Result<()> {
        if matches!(self.tree[value].value, Value::Operation { op, .. } if op.is_atomic()) {
            return self.effect(value, Some(variable));
        }
        let local = self.local(variable);
        let proceeds = matches!(
            self.tree[value].value,
            Value::Operation {
                op: Op::RayProceed,
                ..
            }
        );
        let is_fetch = matches!(self.tree[value].value, Value::Operation { op: Op::Fetch, .. });
        let mut value = self.value(value)?;
        let locals = &mut self.module.locals;
        let known = &mut self.known[variable.0 as usize];
        known.set_at = self.body.len();
        locals[local].is_pinned = proceeds;
        if locals[local].storage == Storage::Fixed {
            // A 16-bit value keeps its type, and is widened where it is used.
            if let Some(short) = shorts::within(&mut value) {
                locals[local].ty = short.ty;
                let short = std::mem::replace(short, locals.read(local));
                known.alias = Some(std::mem::replace(&mut value, short));
            }
            // A `tbuffer` is fetched as words, and its variables keep their own types.
            let is_cast = is_fetch && value.kind == Kind::Call(Function::AsUint);
            if is_cast {
                value = value.operands[0].take();
                locals[local].ty = value.ty;
                known.alias = Some(build::reinterpret(locals.read(local), ScalarType::U32));
            }
            // A texel may have fewer channels than the tree gave it.
            locals[local].ty = value.ty;
            if matches!(value.kind, Kind::Literal(_)) {
                known.alias = Some(value);
                return Ok(());
            }
        }
        self.body.push(Statement::Define(local, value));
        Ok(())
    }

    /// A name for a value, unless it is as cheap to repeat, and nothing can change it.
    fn kept(&mut self, value: Expression) -> Expression {
        let locals = &mut self.module.locals;
        if matches!(value.kind, Kind::Literal(_) | Kind::Local(_))
            || value.size() <= 4 && locals.is_timeless(&value)
        {
            return value;
        }
        let local = locals.add(value.ty, Storage::Fixed);
        self.body.push(Statement::Define(local, value));
        locals.read(local)
    }

    fn values(&mut self, arguments: &[Argument]) -> Result<Vec<Expression>> {
        let mut values = Vec::with_capacity(arguments.len());
        for argument in arguments {
            values.push(self.value(argument.value)?);
        }
        Ok(values)
    }

    fn value(&mut self, id: ExpressionId) -> Result<Expression> {
        let tree = self.tree;
        let ty = Type::from(tree[id].ty);
        Ok(match tree[id].value {
            Value::Literal(words) => build::literal(ty, words),
            Value::Variable(variable) => match &self.known[variable.0 as usize].alias {
                Some(alias) => alias.clone(),
                None => self.module.locals.read(self.local(variable)),
            },
            Value::Read(place, lanes) => self.read(place, &lanes.lanes()[..ty.width.into()], ty.scalar)?,
            Value::Swizzle(whole, lanes) => picked(self.value(whole)?, &lanes.lanes()[..ty.width.into()]),
            Value::Splat(scalar) => build::splat(self.value(scalar)?, ty.width),
            Value::Compose(parts) => build::compose(self.values(parts.of(&tree.arguments))?),
            Value::Cast(source) => build::reinterpret(self.value(source)?, ty.scalar),
            Value::Negate(only) => build::negate(self.value(only)?),
            Value::Abs(only) => build::each(ty, Kind::Call(Function::Abs), [self.value(only)?]),
            Value::Saturate(only) => build::each(ty, Kind::Call(Function::Saturate), [self.value(only)?]),
            Value::Subtract(left, right) => {
                build::infix(Operator::Subtract, self.value(left)?, self.value(right)?)
            }
            Value::Operation { op, flags, arguments } => {
                self.operation(op, flags, ty, arguments.of(&tree.arguments))?
            }
            Value::Object(object, _) => self.object(object)?,
        })
    }

    fn operation(&mut self, op: Op, flags: Flags, ty: Type, arguments: &[Argument]) -> Result<Expression> {
        match op.class() {
            Class::Arithmetic(family) if flags.contains(Flags::HALF) => {
                let narrow = |value: Expression| {
                    if value.ty.scalar == ScalarType::F32 {
                        shorts::narrow(value)
                    } else {
                        value
                    }
                };
                let sources = self.values(arguments)?.into_iter().map(narrow).collect();
                let ty = if ty.scalar == ScalarType::F32 {
                    ty.of(ScalarType::F16)
                } else {
                    ty
                };
                arithmetic::spell(family, flags, ty, sources).map(shorts::widen)
            }
            Class::Arithmetic(family) => arithmetic::spell(family, flags, ty, self.values(arguments)?),
            Class::Memory(op) => self.memory(op, ty, arguments),
            Class::Image(op) => self.image(op, ty, arguments),
            Class::Interpolate(op) => Ok(arithmetic::interpolated(op, ty, self.values(arguments)?)),
            Class::Wave(op) => arithmetic::across_wave(op, ty, self.values(arguments)?),
            Class::Reduce(op) => arithmetic::reduced(op, flags, ty, self.values(arguments)?),
            Class::RayQuery(op) => self.ray_query(op, ty, arguments),
            Class::Pixel(PixelOp::IsHelper) => Ok(build::call(ty, Function::IsHelperLane, [])),
            Class::Pixel(PixelOp::DiscardIf)
            | Class::Atomic(_)
            | Class::Sync(_)
            | Class::Geometry(_)
            | Class::Mesh(_)
            | Class::Call(_)
            | Class::Flow(_) => Err(lacks(format!("`{op}` within an expression"))),
        }
    }

    /// An operation that is a statement. `result` is the variable that it declares.
    fn effect(&mut self, id: ExpressionId, result: Option<VariableId>) -> Result<()> {
        let tree = self.tree;
        let Value::Operation { op, flags, arguments } = tree[id].value else {
            return Ok(());
        };
        let arguments = arguments.of(&tree.arguments);
        let call = match (op.class(), op) {
            (Class::Atomic(op), _) => return self.atomic(op, tree[id].ty.into(), arguments, result),
            (_, Op::Store) => return self.store(arguments),
            (_, Op::WriteTexel) => return self.write_texel(arguments),
            // The resource's type says that it is ordered.
            (Class::Sync(SyncOp::BeginInterlock | SyncOp::EndInterlock), _) => return Ok(()),
            (Class::Sync(SyncOp::Barrier), _) => build::call(Type::OPAQUE, barrier(flags), []),
            (Class::Geometry(op), _) => {
                let stream = self.value(arguments[0].value)?.constant();
                // A stream that has no outputs takes nothing.
                let Some([stream, vertex]) = stream.and_then(|stream| self.module.ports.stream(stream))
                else {
                    return Ok(());
                };
                match op {
                    GeometryOp::EmitVertex => build::method(Type::OPAQUE, "Append", [stream, vertex]),
                    GeometryOp::EndPrimitive => build::method(Type::OPAQUE, "RestartStrip", [stream]),
                }
            }
            (Class::Mesh(MeshOp::SetMeshCounts), _) => build::call(
                Type::OPAQUE,
                Function::SetMeshOutputCounts,
                self.values(arguments)?,
            ),
            (Class::Mesh(MeshOp::EmitMeshTasks), _) => {
                let groups = self.value(arguments[0].value)?;
                let groups = self.kept(groups);
                let counts = (0..3).map(|axis| build::swizzle(groups.clone(), &[axis]));
                let payload = self
                    .module
                    .globals
                    .payload()
                    .map(|(_, name)| Expression::leaf(Type::OPAQUE, Kind::Memory(name)));
                build::call(
                    Type::OPAQUE,
                    Function::DispatchMesh,
                    counts.chain(payload).collect::<Vec<_>>(),
                )
            }
            (Class::Call(_), _) => {
                self.straight_since = self.body.len() + 1;
                self.value(arguments[0].value)?
            }
            (_, _) => self.value(id)?,
        };
        self.body.push(Statement::Run(call));
        Ok(())
    }

    /// A resource or shared memory; or the call of a subroutine.
    fn object(&mut self, object: Object) -> Result<Expression> {
        let name = self
            .module
            .usages
            .position(object)
            .map(|at| self.module.globals.objects[at].name)
            .unwrap_or_default();
        match object {
            Object::Shared(_) => Ok(Expression::leaf(Type::OPAQUE, Kind::Memory(name))),
            Object::Function(id) => {
                let (name, arguments) = self.subroutines.get(&id).cloned().unwrap_or_default();
                Ok(Expression::new(Type::OPAQUE, Kind::Routine(name), arguments))
            }
            Object::Resource {
                id,
                element,
                non_uniform,
            } => {
                let resource = &self.module.all.resources[id.index()];
                let whole = Expression::leaf(
                    Type::OPAQUE,
                    if resource.is_writable() {
                        Kind::Memory(name)
                    } else {
                        Kind::Global(name)
                    },
                );
                if resource.count == Some(1) {
                    return Ok(whole);
                }
                let mut position = self.subscript(element)?;
                if non_uniform {
                    position = build::call(position.ty, Function::NonUniformResourceIndex, [position]);
                }
                let owner = &self.module.all.resources[resource.twin_of.unwrap_or(id).index()];
                let kind = if owner.register.class == RegisterClass::Heap {
                    Kind::Descriptor
                } else {
                    Kind::Index
                };
                Ok(Expression::new(Type::OPAQUE, kind, [whole, position]))
            }
        }
    }
}

/// Some components of a value. Those that it lacks are zero.
fn picked(whole: Expression, lanes: &[u8]) -> Expression {
    if lanes.iter().all(|&lane| lane < whole.ty.width) {
        return build::swizzle(whole, lanes);
    }
    let zero = build::constant(whole.ty.wide(1), 0);
    build::compose(lanes.iter().map(|&lane| {
        if lane < whole.ty.width {
            build::swizzle(whole.clone(), &[lane])
        } else {
            zero.clone()
        }
    }))
}

/// HLSL orders buffers only across the device, which is more than enough within a group.
fn barrier(flags: Flags) -> Function {
    match (
        flags.intersects(Flags::GROUP | Flags::DEVICE),
        flags.contains(Flags::SHARED),
        flags.contains(Flags::WAIT),
    ) {
        (true, true, true) => Function::AllMemoryBarrierWithGroupSync,
        (true, true, false) => Function::AllMemoryBarrier,
        (true, false, true) => Function::DeviceMemoryBarrierWithGroupSync,
        (true, false, false) => Function::DeviceMemoryBarrier,
        (false, _, true) => Function::GroupMemoryBarrierWithGroupSync,
        (false, _, false) => Function::GroupMemoryBarrier,
    }
}
