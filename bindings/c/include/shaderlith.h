// Shaderlith: translates, inspects, checks and assembles compiled shaders. MIT OR Apache-2.0.
// This file is generated: run `UPDATE_HEADER=1 cargo test -p shaderlith-c` after changing the crate.
//
// Errors     A call that fails returns NULL (or false) and, unless `error` is NULL, stores a new error in `*error`.
//            A call that succeeds leaves `*error` alone. No panic or exception leaves the library.
// Ownership  A pointer that is returned without `const` is yours: free it with its type's `_free`, which also
//            takes NULL. A `const` pointer lives as long as the object that it was taken from. Inputs are not
//            kept after a call returns.
// Null       A NULL input or translator is an error. A getter on a NULL object gives NULL and a length of 0. A
//            pointer for a length may be NULL. Any other pointer must be valid for its type and size.
// Threads    There is no global state. A translator is for one thread at a time; results and errors may be read
//            by many at once.
// Strings    All are UTF-8 and end with a NUL. Names come from the shader, so escape them before you show them.

#ifndef SHADERLITH_H
#define SHADERLITH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum shaderlith_language {
  SHADERLITH_LANGUAGE_NONE = 0,
  SHADERLITH_LANGUAGE_SPIRV = 1,
  SHADERLITH_LANGUAGE_WGSL = 2,
  SHADERLITH_LANGUAGE_HLSL = 3,
} shaderlith_language;

typedef enum shaderlith_stage {
  SHADERLITH_STAGE_NONE = 0,
  SHADERLITH_STAGE_VERTEX = 1,
  SHADERLITH_STAGE_HULL = 2,
  SHADERLITH_STAGE_DOMAIN = 3,
  SHADERLITH_STAGE_GEOMETRY = 4,
  SHADERLITH_STAGE_PIXEL = 5,
  SHADERLITH_STAGE_COMPUTE = 6,
  SHADERLITH_STAGE_MESH = 7,
  SHADERLITH_STAGE_AMPLIFICATION = 8,
  SHADERLITH_STAGE_KERNEL = 9,
  SHADERLITH_STAGE_LIBRARY = 10,
  SHADERLITH_STAGE_RAY_GENERATION = 11,
  SHADERLITH_STAGE_INTERSECTION = 12,
  SHADERLITH_STAGE_ANY_HIT = 13,
  SHADERLITH_STAGE_CLOSEST_HIT = 14,
  SHADERLITH_STAGE_MISS = 15,
  SHADERLITH_STAGE_CALLABLE = 16,
  SHADERLITH_STAGE_NODE = 17,
} shaderlith_stage;

typedef enum shaderlith_register_class {
  SHADERLITH_REGISTER_CLASS_NONE = 0,
  SHADERLITH_REGISTER_CLASS_B = 1,
  SHADERLITH_REGISTER_CLASS_T = 2,
  SHADERLITH_REGISTER_CLASS_S = 3,
  SHADERLITH_REGISTER_CLASS_U = 4,
  SHADERLITH_REGISTER_CLASS_COUNTER = 5,
  SHADERLITH_REGISTER_CLASS_DRIVER = 6,
  SHADERLITH_REGISTER_CLASS_HEAP = 7,
} shaderlith_register_class;

typedef enum shaderlith_binding_kind {
  SHADERLITH_BINDING_KIND_NONE = 0,
  SHADERLITH_BINDING_KIND_UNIFORM_BUFFER = 1,
  SHADERLITH_BINDING_KIND_STORAGE_BUFFER = 2,
  SHADERLITH_BINDING_KIND_SAMPLER = 3,
  SHADERLITH_BINDING_KIND_SAMPLED_IMAGE = 4,
  SHADERLITH_BINDING_KIND_COMBINED_IMAGE_SAMPLER = 5,
  SHADERLITH_BINDING_KIND_STORAGE_IMAGE = 6,
  SHADERLITH_BINDING_KIND_UNIFORM_TEXEL_BUFFER = 7,
  SHADERLITH_BINDING_KIND_STORAGE_TEXEL_BUFFER = 8,
  SHADERLITH_BINDING_KIND_INPUT_ATTACHMENT = 9,
  SHADERLITH_BINDING_KIND_ACCELERATION_STRUCTURE = 10,
  SHADERLITH_BINDING_KIND_TENSOR = 11,
} shaderlith_binding_kind;

typedef enum shaderlith_dimension {
  SHADERLITH_DIMENSION_NONE = 0,
  SHADERLITH_DIMENSION_1D = 1,
  SHADERLITH_DIMENSION_2D = 2,
  SHADERLITH_DIMENSION_3D = 3,
  SHADERLITH_DIMENSION_CUBE = 4,
  SHADERLITH_DIMENSION_BUFFER = 5,
} shaderlith_dimension;

typedef enum shaderlith_sample_type {
  SHADERLITH_SAMPLE_TYPE_NONE = 0,
  SHADERLITH_SAMPLE_TYPE_FLOAT = 1,
  SHADERLITH_SAMPLE_TYPE_SINT = 2,
  SHADERLITH_SAMPLE_TYPE_UINT = 3,
  SHADERLITH_SAMPLE_TYPE_DEPTH = 4,
} shaderlith_sample_type;

typedef enum shaderlith_access {
  SHADERLITH_ACCESS_NONE = 0,
  SHADERLITH_ACCESS_READ = 1,
  SHADERLITH_ACCESS_WRITE = 2,
  SHADERLITH_ACCESS_READ_WRITE = 3,
} shaderlith_access;

typedef enum shaderlith_scalar {
  SHADERLITH_SCALAR_NONE = 0,
  SHADERLITH_SCALAR_BOOL = 1,
  SHADERLITH_SCALAR_I8 = 2,
  SHADERLITH_SCALAR_U8 = 3,
  SHADERLITH_SCALAR_I16 = 4,
  SHADERLITH_SCALAR_U16 = 5,
  SHADERLITH_SCALAR_I32 = 6,
  SHADERLITH_SCALAR_U32 = 7,
  SHADERLITH_SCALAR_I64 = 8,
  SHADERLITH_SCALAR_U64 = 9,
  SHADERLITH_SCALAR_F16 = 10,
  SHADERLITH_SCALAR_F32 = 11,
  SHADERLITH_SCALAR_F64 = 12,
} shaderlith_scalar;

typedef enum shaderlith_interpolation {
  SHADERLITH_INTERPOLATION_NONE = 0,
  SHADERLITH_INTERPOLATION_PERSPECTIVE = 1,
  SHADERLITH_INTERPOLATION_LINEAR = 2,
  SHADERLITH_INTERPOLATION_FLAT = 3,
} shaderlith_interpolation;

typedef enum shaderlith_sampling {
  SHADERLITH_SAMPLING_NONE = 0,
  SHADERLITH_SAMPLING_CENTROID = 1,
  SHADERLITH_SAMPLING_SAMPLE = 2,
} shaderlith_sampling;

typedef enum shaderlith_driver_value_kind {
  SHADERLITH_DRIVER_VALUE_KIND_NONE = 0,
  SHADERLITH_DRIVER_VALUE_KIND_BASE_VERTEX = 1,
  SHADERLITH_DRIVER_VALUE_KIND_BASE_INSTANCE = 2,
  SHADERLITH_DRIVER_VALUE_KIND_SAMPLE_COUNT = 3,
  SHADERLITH_DRIVER_VALUE_KIND_LAYER_COUNT = 4,
  SHADERLITH_DRIVER_VALUE_KIND_FORMAT = 5,
  SHADERLITH_DRIVER_VALUE_KIND_IMAGE_SIZE = 6,
  SHADERLITH_DRIVER_VALUE_KIND_TARGET_HEIGHT = 7,
  SHADERLITH_DRIVER_VALUE_KIND_CLASS_INSTANCE = 8,
  SHADERLITH_DRIVER_VALUE_KIND_FUNCTION_TABLE = 9,
  SHADERLITH_DRIVER_VALUE_KIND_TARGET_WIDTH = 10,
  SHADERLITH_DRIVER_VALUE_KIND_CLIP_PLANE = 11,
  SHADERLITH_DRIVER_VALUE_KIND_TARGET_LAYERS = 12,
  SHADERLITH_DRIVER_VALUE_KIND_VIEWPORT_WIDTH = 13,
  SHADERLITH_DRIVER_VALUE_KIND_VIEWPORT_HEIGHT = 14,
  SHADERLITH_DRIVER_VALUE_KIND_FOG_COLOR = 15,
  SHADERLITH_DRIVER_VALUE_KIND_FOG_START = 16,
  SHADERLITH_DRIVER_VALUE_KIND_FOG_END = 17,
  SHADERLITH_DRIVER_VALUE_KIND_FOG_DENSITY = 18,
  SHADERLITH_DRIVER_VALUE_KIND_FOG_MODE = 19,
  SHADERLITH_DRIVER_VALUE_KIND_FOG_USES_W = 20,
  SHADERLITH_DRIVER_VALUE_KIND_ALPHA_FUNCTION = 21,
  SHADERLITH_DRIVER_VALUE_KIND_ALPHA_REFERENCE = 22,
  SHADERLITH_DRIVER_VALUE_KIND_ALPHA_THRESHOLD = 23,
  SHADERLITH_DRIVER_VALUE_KIND_POINT_SIZE = 24,
  SHADERLITH_DRIVER_VALUE_KIND_POINT_SIZE_MIN = 25,
  SHADERLITH_DRIVER_VALUE_KIND_POINT_SIZE_MAX = 26,
  SHADERLITH_DRIVER_VALUE_KIND_BUMP_MATRIX = 27,
  SHADERLITH_DRIVER_VALUE_KIND_BUMP_LUMINANCE = 28,
} shaderlith_driver_value_kind;

typedef enum shaderlith_mesh_topology {
  SHADERLITH_MESH_TOPOLOGY_NONE = 0,
  SHADERLITH_MESH_TOPOLOGY_POINTS = 1,
  SHADERLITH_MESH_TOPOLOGY_LINES = 2,
  SHADERLITH_MESH_TOPOLOGY_TRIANGLES = 3,
} shaderlith_mesh_topology;

// Stands for a number that is not there.
#define SHADERLITH_NONE 4294967295

// Why a call failed, and where in its input. Free it with `shaderlith_error_free`.
typedef struct shaderlith_error shaderlith_error;

// Text, JSON or a binary file, with the diagnostics about the input. Free it with `shaderlith_output_free`.
typedef struct shaderlith_output shaderlith_output;

// Code and its Interface. It does not depend on its translator. Free it with `shaderlith_translation_free`.
typedef struct shaderlith_translation shaderlith_translation;

// Translates many shaders with one set of options, and keeps its buffers between them. Use one for each thread.
// Free it with `shaderlith_translator_free`.
typedef struct shaderlith_translator shaderlith_translator;

// A place in an input. What is not known is `SHADERLITH_NONE`.
typedef struct {
  // In binary data: bytes from the start.
  uint32_t offset;
  // In binary code: how many instructions come before it.
  uint32_t instruction;
  // In text: the line, from 1.
  uint32_t line;
  // In text: the character in the line, from 1.
  uint32_t column;
} shaderlith_location;

// One finding about an input.
typedef struct {
  // The stable name of the rule, such as "range-overlap".
  const char *code;
  // What is wrong, for a person.
  const char *message;
  // Where it is.
  shaderlith_location location;
  // False for a warning.
  bool is_error;
} shaderlith_diagnostic;

// Where the source shader has a resource. For an array, its first register.
typedef struct {
  // The family.
  shaderlith_register_class register_class;
  // The number within the family.
  uint32_t index;
  // The register space.
  uint32_t space;
} shaderlith_register;

// A buffer, image or sampler, or an array of them.
typedef struct {
  // The name in the source, or null.
  const char *name;
  // Where the source has it.
  shaderlith_register source_register;
  // The descriptor set.
  uint32_t set;
  // The binding number.
  uint32_t binding;
  // What it is.
  shaderlith_binding_kind kind;
  // The same as a `VkDescriptorType`.
  uint32_t vk_descriptor_type;
  // How many descriptors; `SHADERLITH_NONE` for an unbounded array.
  uint32_t count;
  // A block's size in bytes, with a runtime array counted as empty. 0 for other kinds.
  uint64_t size;
  // For images and texel buffers: the shape.
  shaderlith_dimension dimension;
  // For images and texel buffers: what a read gives.
  shaderlith_sample_type sample_type;
  // For storage buffers and images: what the shader may do.
  shaderlith_access access;
  // The `SpvImageFormat` that the view must have; 0 if any will do.
  uint32_t format;
  // Whether the code names it.
  bool used;
  // For images: whether there are layers.
  bool arrayed;
  // For images: whether there are samples.
  bool multisampled;
  // For samplers and sampled images: whether they are used to compare depths.
  bool comparison;
} shaderlith_binding;

// An input or an output.
typedef struct {
  // The variable's name, or null.
  const char *name;
  // The semantic, or null.
  const char *semantic;
  // The semantic's index.
  uint32_t semantic_index;
  // The source's register, or `SHADERLITH_NONE`.
  uint32_t source_register;
  // The Location; `SHADERLITH_NONE` for a built-in.
  uint32_t location;
  // The variable's first lane within its Location.
  uint32_t component;
  // How many lanes it has.
  uint32_t components;
  // The type of each lane.
  shaderlith_scalar scalar;
  // The `SpvBuiltIn` that it is, or `SHADERLITH_NONE`.
  uint32_t builtin;
  // How it is interpolated, where that is stated.
  shaderlith_interpolation interpolation;
  // Where it is sampled, if not at the pixel's centre.
  shaderlith_sampling sampling;
  // The geometry stream.
  uint32_t stream;
  // Whether there is one for each patch.
  bool patch;
  // Whether there is one for each primitive of a mesh shader.
  bool per_primitive;
} shaderlith_varying;

// A value that the caller writes into the buffer whose register class is `driver`.
typedef struct {
  // Which value.
  shaderlith_driver_value_kind kind;
  // Its place in the buffer, in bytes.
  uint32_t offset;
  // The resource that it describes, if any.
  shaderlith_register source_register;
  // The slot that it describes, or `SHADERLITH_NONE`.
  uint32_t slot;
} shaderlith_driver_value;

// A constant whose value a pipeline may replace.
typedef struct {
  // The name in the source, or null.
  const char *name;
  // The `SpecId`.
  uint32_t id;
  // The type.
  shaderlith_scalar scalar;
  // The bits of the default value.
  uint64_t default_bits;
} shaderlith_specialization_constant;

// A texture and a sampler that meet in one instruction, as positions in `bindings`.
typedef struct {
  // The texture.
  size_t image;
  // The sampler.
  size_t sampler;
} shaderlith_sampled_pair;

// All that is needed to build a pipeline around a translation. A number that does not apply is 0.
typedef struct {
  // The stage.
  shaderlith_stage stage;
  // The same as a `VkShaderStageFlagBits`.
  uint32_t vk_stage;
  // The entry point's name.
  const char *entry_point;
  // Invocations along x, y and z.
  uint32_t workgroup_size[3];
  // The first byte of the push-constant range.
  uint32_t push_constant_offset;
  // The bytes of the push-constant range.
  uint32_t push_constant_size;
  // The least subgroup size that the caller may require of the pipeline.
  uint32_t subgroup_size_min;
  // The greatest one.
  uint32_t subgroup_size_max;
  // The best one.
  uint32_t subgroup_size_preferred;
  // The most vertices of a mesh shader's workgroup.
  uint32_t mesh_max_vertices;
  // Its most primitives.
  uint32_t mesh_max_primitives;
  // What its primitives are.
  shaderlith_mesh_topology mesh_topology;
  // The bytes that an amplification shader hands to its mesh shaders.
  uint32_t payload_size;
  // Buffers, images and samplers.
  const shaderlith_binding *bindings;
  // How many `bindings`.
  size_t binding_count;
  // One for each element of the input signature.
  const shaderlith_varying *inputs;
  // How many `inputs`.
  size_t input_count;
  // One for each element of the output signature.
  const shaderlith_varying *outputs;
  // How many `outputs`.
  size_t output_count;
  // What only the draw knows.
  const shaderlith_driver_value *driver_values;
  // How many `driver_values`.
  size_t driver_value_count;
  // The constants that a pipeline may override.
  const shaderlith_specialization_constant *specialization_constants;
  // How many `specialization_constants`.
  size_t specialization_constant_count;
  // Which textures are sampled with which samplers.
  const shaderlith_sampled_pair *sampled_pairs;
  // How many `sampled_pairs`.
  size_t sampled_pair_count;
  // Vulkan's names of the features and extensions that the device needs.
  const char *const *features;
  // How many `features`.
  size_t feature_count;
  // Where the translation cannot keep the source's meaning on its target.
  const shaderlith_diagnostic *warnings;
  // How many `warnings`.
  size_t warning_count;
} shaderlith_interface;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.2.0". The string is static.
const char *shaderlith_version(void);

// The cause and the place, for a person. For a null error it is "no error", so it is always safe to print.
const char *shaderlith_error_message(const shaderlith_error *error);

// What sort of failure it is: "unrecognised", "wrong-format", "unreadable", "limit-exceeded", "checksum",
// "needs-option", "untranslatable", "invalid-argument" or "internal". Later releases may add others.
const char *shaderlith_error_code(const shaderlith_error *error);

// The place in the input.
shaderlith_location shaderlith_error_location(const shaderlith_error *error);

// An object with `code`, `location`, and a `message` that leaves out the place.
const char *shaderlith_error_json(const shaderlith_error *error);

// Frees an error and its strings.
void shaderlith_error_free(shaderlith_error *error);

// The contents, and their `size`. A NUL follows them, which is not counted.
const uint8_t *shaderlith_output_bytes(const shaderlith_output *output, size_t *size);

// The contents as a string, for the calls that give text or JSON.
const char *shaderlith_output_text(const shaderlith_output *output);

// The findings of `shaderlith_check`, or the warnings of another call, and their `count`.
const shaderlith_diagnostic *shaderlith_output_diagnostics(const shaderlith_output *output, size_t *count);

// The same as a JSON list.
const char *shaderlith_output_diagnostics_json(const shaderlith_output *output);

// The bytes of a find of `shaderlith_scan`, counted from 0, and their `size`. Null past the last.
const uint8_t *shaderlith_output_shader(const shaderlith_output *output, size_t index, size_t *size);

// Frees an output and all that was taken from it.
void shaderlith_output_free(shaderlith_output *output);

// Runs a shader on the calling thread, and gives the JSON of `shaderlith run --json`. What goes wrong inside the
// shader is among its `reports`. `job_json` is null, or a job that names no file. `options_json` is null, or has
// any of `checks` (false turns them off), `max_steps`, and the options of a `translation`.
shaderlith_output *shaderlith_run(const void *bytes,
                                  size_t size,
                                  const char *job_json,
                                  const char *options_json,
                                  shaderlith_error **error);

// A translator to SPIR-V. `options_json` is what the command's `--options` takes, or null for the defaults.
shaderlith_translator *shaderlith_translator_new(const char *options_json, shaderlith_error **error);

// A translator to any language. WGSL implies the target `wgpu`.
shaderlith_translator *shaderlith_translator_new_for(shaderlith_language language,
                                                     const char *options_json,
                                                     shaderlith_error **error);

// Numbers the bindings of later translations through a root signature: text, a container or `RTS0` data.
// Null, with a size of 0, takes it away. False on failure.
bool shaderlith_translator_set_root_signature(shaderlith_translator *translator,
                                              const void *bytes,
                                              size_t size,
                                              shaderlith_error **error);

// Matches the outputs of later translations to the inputs of a shader, or of its Interface as JSON.
// Null, with a size of 0, takes it away. False on failure.
bool shaderlith_translator_set_next_stage(shaderlith_translator *translator,
                                          const void *bytes,
                                          size_t size,
                                          shaderlith_error **error);

// Matches the inputs of later pixel shaders to the outputs of a mesh shader, or of its Interface as JSON.
// Null, with a size of 0, takes it away. False on failure.
bool shaderlith_translator_set_previous_stage(shaderlith_translator *translator,
                                              const void *bytes,
                                              size_t size,
                                              shaderlith_error **error);

// Frees a translator.
void shaderlith_translator_free(shaderlith_translator *translator);

// Translates one shader, whose format is recognised from its bytes. They need no alignment.
shaderlith_translation *shaderlith_translate(shaderlith_translator *translator,
                                             const void *bytes,
                                             size_t size,
                                             shaderlith_error **error);

// The module, and the number of its `words`. Null if the language is not SPIR-V.
const uint32_t *shaderlith_translation_spirv(const shaderlith_translation *translation, size_t *words);

// The source text, and its `length` without the final NUL. Null if the language is SPIR-V.
const char *shaderlith_translation_text(const shaderlith_translation *translation, size_t *length);

// The Interface as plain structs.
const shaderlith_interface *shaderlith_translation_interface(const shaderlith_translation *translation);

// The Interface as the JSON that the command's `--interface` writes, on one line.
const char *shaderlith_translation_interface_json(const shaderlith_translation *translation);

// Frees a translation and all that was taken from it.
void shaderlith_translation_free(shaderlith_translation *translation);

// What a file is, as the JSON of `shaderlith inspect --json`.
shaderlith_output *shaderlith_inspect(const void *bytes, size_t size, shaderlith_error **error);

// Everything that is wrong with a file: as the output's diagnostics, and as the JSON of `shaderlith check --json`.
// A bad file is no failure of the call. With a `root_signature` that is not null, each shader must be covered by it.
shaderlith_output *shaderlith_check(const void *bytes,
                                    size_t size,
                                    const void *root_signature,
                                    size_t root_signature_size,
                                    shaderlith_error **error);

// A file as text. `options_json` is null, or has any of `as` ("source", "vsir", "blocks" or "dot"), `hex_floats`,
// `names`, and the options of a `translation`.
shaderlith_output *shaderlith_disassemble(const void *bytes,
                                          size_t size,
                                          const char *options_json,
                                          shaderlith_error **error);

// The binary form of assembly text in any format.
shaderlith_output *shaderlith_assemble(const char *text, size_t size, shaderlith_error **error);

// A copy of `shader` whose code is that of the text.
shaderlith_output *shaderlith_assemble_into(const char *text,
                                            size_t size,
                                            const void *shader,
                                            size_t shader_size,
                                            shaderlith_error **error);

// A root signature as a container, from text or from another binary form. `options_json` is null, or has any of
// `version` ("1.0", "1.1" or "1.2"), `define` (the macro that holds it), `raw` (the `RTS0` data alone), `macros`
// (values by name, as `-D` gives them) and `includes` (texts by path: the library opens no file).
shaderlith_output *shaderlith_compile_root_signature(const void *bytes,
                                                     size_t size,
                                                     const char *options_json,
                                                     shaderlith_error **error);

// The layouts of a shader's buffers, as the JSON of `shaderlith layout --json`. `options_json` is null, or has
// any of `rule` and `block`.
shaderlith_output *shaderlith_layout(const void *bytes,
                                     size_t size,
                                     const char *options_json,
                                     shaderlith_error **error);

// The shaders inside any bytes, as a JSON list of what `shaderlith scan --json` prints.
// `shaderlith_output_shader` gives each one's bytes.
shaderlith_output *shaderlith_scan(const void *bytes, size_t size, shaderlith_error **error);

// A file's whole model as JSON that `shaderlith_build` takes back.
shaderlith_output *shaderlith_dump(const void *bytes, size_t size, shaderlith_error **error);

// The file that a dump describes.
shaderlith_output *shaderlith_build(const char *json, size_t size, shaderlith_error **error);

// What changed between two shaders, as the JSON of `shaderlith diff --json`.
shaderlith_output *shaderlith_diff(const void *before,
                                   size_t before_size,
                                   const void *after,
                                   size_t after_size,
                                   shaderlith_error **error);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SHADERLITH_H */
