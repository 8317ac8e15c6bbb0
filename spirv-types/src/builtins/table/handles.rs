//! Builtins of images, pipes, queues and events. Those that start with `__` are Clang's names, never mangled.

use shader_common::ScalarType::{F16, F32, I32, U32};
use spirv::{AccessQualifier, Op, Scope, StorageClass};

use super::{BOOL, Group, INT, ImageSize, Rows, Rule, UINT, VOID};
use crate::builtins::{
    Type, Value,
    pattern::{
        Images,
        Param::{self, AnyPointer, Coordinate, Exactly, Gradient, Image, Int, SampleCoordinate, Texel},
        Returns,
    },
};

const CLK_R: u32 = 0x10B0;
const CLK_SNORM_INT8: u32 = 0x10D0;

pub(super) fn add(rows: &mut Rows) {
    rows.group = Group::Image;
    image_access(rows);
    image_queries(rows);
    rows.group = Group::Pipe;
    pipes(rows);
    rows.group = Group::Enqueue;
    events(rows);
    kernels(rows);
}

fn image_access(rows: &mut Rows) {
    let (sampler, level) = (Exactly(Value::Sampler), Exactly(Value::number(F32, 1)));
    let mipmapped = Image(Images::Mipmapped);
    for (suffix, scalar) in [("f", F32), ("h", F16), ("i", I32), ("ui", U32)] {
        let reads: [&[Param]; 5] = [
            &[mipmapped, sampler, SampleCoordinate],
            &[mipmapped, sampler, SampleCoordinate, level],
            &[mipmapped, sampler, SampleCoordinate, Gradient, Gradient],
            &[Image(Images::SingleSampled), Coordinate],
            &[Image(Images::Multisampled), Coordinate, Int],
        ];
        for params in reads {
            rows.plain(
                format!("read_image{suffix}"),
                params,
                Returns::Texel(scalar),
                Rule::ReadImage(scalar),
            );
        }
        let writes: [&[Param]; 2] = [
            &[Image(Images::SingleSampled), Coordinate, Texel(scalar)],
            &[mipmapped, Coordinate, Int, Texel(scalar)],
        ];
        for params in writes {
            rows.plain(
                format!("write_image{suffix}"),
                params,
                VOID,
                Rule::WriteImage(scalar),
            );
        }
    }
    let (bits, returns) = (
        Param::Constant("sampler", 0x12),
        Returns::Exactly(Value::Sampler.into()),
    );
    rows.plain("__translate_sampler_initializer", &[bits], returns, Rule::Sampler);
}

fn image_queries(rows: &mut Rows) {
    for (name, images, returns, rule) in [
        (
            "width",
            Images::Any,
            INT,
            Rule::ImageSize(ImageSize::Component(0)),
        ),
        (
            "height",
            Images::Dimensions(2),
            INT,
            Rule::ImageSize(ImageSize::Component(1)),
        ),
        (
            "depth",
            Images::Dimensions(3),
            INT,
            Rule::ImageSize(ImageSize::Component(2)),
        ),
        (
            "dim",
            Images::Dimensions(2),
            Returns::ImageSize,
            Rule::ImageSize(ImageSize::Dimensions),
        ),
        (
            "array_size",
            Images::Arrayed,
            Returns::Size,
            Rule::ImageSize(ImageSize::Layers),
        ),
        (
            "channel_order",
            Images::Any,
            INT,
            Rule::ImageChannel(Op::ImageQueryOrder, CLK_R),
        ),
        (
            "channel_data_type",
            Images::Any,
            INT,
            Rule::ImageChannel(Op::ImageQueryFormat, CLK_SNORM_INT8),
        ),
        (
            "num_mip_levels",
            Images::Mipmapped,
            INT,
            Rule::op(Op::ImageQueryLevels),
        ),
        (
            "num_samples",
            Images::Multisampled,
            INT,
            Rule::op(Op::ImageQuerySamples),
        ),
    ] {
        rows.plain(format!("get_image_{name}"), &[Image(images)], returns, rule);
    }
}

#[rustfmt::skip]
fn pipes(rows: &mut Rows) {
    use Op::*;
    let (reservation, reserved) = (Exactly(Value::ReserveId), Returns::Exactly(Value::ReserveId.into()));
    rows.plain("is_valid_reserve_id", &[reservation], BOOL, Rule::op(IsValidReserveId));
    for (verb, qualifier, access, [packet, reserved_packet, reserve, commit, group_reserve, group_commit]) in [
        ("read", "ro", AccessQualifier::ReadOnly, [
            ReadPipe, ReservedReadPipe, ReserveReadPipePackets, CommitReadPipe, GroupReserveReadPipePackets,
            GroupCommitReadPipe,
        ]),
        ("write", "wo", AccessQualifier::WriteOnly, [
            WritePipe, ReservedWritePipe, ReserveWritePipePackets, CommitWritePipe, GroupReserveWritePipePackets,
            GroupCommitWritePipe,
        ]),
    ] {
        // Every call starts with the pipe, and ends with a packet's size and alignment.
        let mut add = |name: std::string::String, middle: &[Param], returns, rule| {
            let packet = [Int, Int];
            rows.plain(name, &[&[Param::Pipe(access)], middle, &packet].concat(), returns, rule);
        };
        add(format!("__{verb}_pipe_2"), &[AnyPointer], INT, Rule::op(packet));
        add(format!("__{verb}_pipe_4"), &[reservation, Int, AnyPointer], INT, Rule::op(reserved_packet));
        add(format!("__reserve_{verb}_pipe"), &[Int], reserved, Rule::op(reserve));
        add(format!("__commit_{verb}_pipe"), &[reservation], VOID, Rule::op(commit));
        for (group, scope) in [("work_group", Scope::Workgroup), ("sub_group", Scope::Subgroup)] {
            add(format!("__{group}_reserve_{verb}_pipe"), &[Int], reserved, Rule::scoped(group_reserve, scope));
            add(format!("__{group}_commit_{verb}_pipe"), &[reservation], VOID, Rule::scoped(group_commit, scope));
        }
        add(format!("__get_pipe_num_packets_{qualifier}"), &[], UINT, Rule::op(GetNumPipePackets));
        add(format!("__get_pipe_max_packets_{qualifier}"), &[], UINT, Rule::op(GetMaxPipePackets));
    }
}

fn events(rows: &mut Rows) {
    let (event, events) = (Exactly(Value::DeviceEvent), Param::PointerTo(Value::DeviceEvent));
    let calls: [(_, &[Param], _, _); 8] = [
        (
            "get_default_queue",
            &[],
            Returns::Exactly(Value::Queue.into()),
            Op::GetDefaultQueue,
        ),
        (
            "create_user_event",
            &[],
            Returns::Exactly(Value::DeviceEvent.into()),
            Op::CreateUserEvent,
        ),
        ("retain_event", &[event], VOID, Op::RetainEvent),
        ("release_event", &[event], VOID, Op::ReleaseEvent),
        ("is_valid_event", &[event], BOOL, Op::IsValidEvent),
        (
            "set_user_event_status",
            &[event, Int],
            VOID,
            Op::SetUserEventStatus,
        ),
        (
            "capture_event_profiling_info",
            &[event, Int, AnyPointer],
            VOID,
            Op::CaptureEventProfilingInfo,
        ),
        (
            "enqueue_marker",
            &[Exactly(Value::Queue), Int, events, events],
            INT,
            Op::EnqueueMarker,
        ),
    ];
    for (name, params, returns, op) in calls {
        rows.plain(name, params, returns, Rule::op(op));
    }
}

fn kernels(rows: &mut Rows) {
    for dimensions in 1..=3 {
        let sizes = if dimensions == 1 {
            Param::Size
        } else {
            Param::PointerToSize
        };
        let returns = Returns::Exactly(Value::NdRange.into());
        rows.plain(
            format!("ndrange_{dimensions}D"),
            &[sizes; 3],
            returns,
            Rule::NdRange(dimensions),
        )
        .optional(2);
    }

    // A block is passed as a pointer to its body, and one to what it captured.
    let block = [Param::Body, AnyPointer];
    let range = Param::Any(Type::pointer(StorageClass::Function, Value::NdRange));
    let start = [Exactly(Value::Queue), Int, range];
    let events = [Int, AnyPointer, AnyPointer];
    let local_sizes = [Param::Constant("count of local sizes", 1), AnyPointer];
    let forms: [(_, &[Param], &[Param]); 4] = [
        ("basic", &[], &[]),
        ("basic_events", &events, &[]),
        ("varargs", &[], &local_sizes),
        ("events_varargs", &events, &local_sizes),
    ];
    for (name, events, sizes) in forms {
        let rule = Rule::EnqueueKernel {
            has_events: !events.is_empty(),
        };
        rows.plain(
            format!("__enqueue_kernel_{name}"),
            &[&start, events, &block, sizes].concat(),
            INT,
            rule,
        );
    }
    let queries: [(_, &[Param], _); 4] = [
        ("work_group_size", &[], Op::GetKernelWorkGroupSize),
        (
            "preferred_work_group_size_multiple",
            &[],
            Op::GetKernelPreferredWorkGroupSizeMultiple,
        ),
        (
            "max_sub_group_size_for_ndrange",
            &[range],
            Op::GetKernelNDrangeMaxSubGroupSize,
        ),
        (
            "sub_group_count_for_ndrange",
            &[range],
            Op::GetKernelNDrangeSubGroupCount,
        ),
    ];
    for (name, range, op) in queries {
        rows.plain(
            format!("__get_kernel_{name}_impl"),
            &[range, &block].concat(),
            UINT,
            Rule::KernelQuery(op),
        );
    }
}
