// Each call of the header, used as it should be and with null pointers.

#undef NDEBUG
#include <assert.h>
#include <shaderlith.h>
#include <stdio.h>
#include <string.h>

#define TEXT(text) text, strlen(text)

static const char PIXEL[] =
    "ps_5_0\n"
    "dcl_constantbuffer cb2[3], immediateIndexed\n"
    "dcl_sampler s1, mode_default\n"
    "dcl_resource_texturecube (float,float,float,float) t4\n"
    "dcl_input_ps constant v1.xyz\n"
    "dcl_output o0.xyzw\n"
    "dcl_temps 1\n"
    "sample r0.xyzw, v1.xyzx, t4.xyzw, s1\n"
    "mul o0.xyzw, r0.xyzw, cb2[2].xyzw\n"
    "ret\n";
static const char SIGNATURE[] = "CBV(b2), DescriptorTable(SRV(t4)), StaticSampler(s1)";

static shaderlith_error *error;

static void expect_error(const void *result, const char *code, const char *words) {
  assert(!result && strcmp(shaderlith_error_code(error), code) == 0);
  assert(strstr(shaderlith_error_message(error), words) && strstr(shaderlith_error_json(error), code));
  shaderlith_error_free(error);
  error = NULL;
}

static void expect_text(shaderlith_output *output, const char *words) {
  assert(output && !error && strstr(shaderlith_output_text(output), words));
  shaderlith_output_free(output);
}

static void test_interface(void) {
  shaderlith_translator *translator = shaderlith_translator_new(NULL, &error);
  shaderlith_translation *translation = shaderlith_translate(translator, TEXT(PIXEL), &error);
  shaderlith_translator_free(translator);

  const shaderlith_interface *it = shaderlith_translation_interface(translation);
  assert(it->stage == SHADERLITH_STAGE_PIXEL && it->vk_stage == 0x10 && strcmp(it->entry_point, "main") == 0);
  assert(it->binding_count == 3 && it->input_count == 1 && it->output_count == 1);

  const shaderlith_binding *buffer = &it->bindings[0];
  assert(buffer->kind == SHADERLITH_BINDING_KIND_UNIFORM_BUFFER && buffer->size == 48 && buffer->used);
  assert(buffer->source_register.register_class == SHADERLITH_REGISTER_CLASS_B && buffer->source_register.index == 2);

  const shaderlith_binding *texture = &it->bindings[2];
  assert(texture->set == 1 && texture->binding == 68 && texture->count == 1 && texture->vk_descriptor_type == 2);
  assert(texture->dimension == SHADERLITH_DIMENSION_CUBE && texture->sample_type == SHADERLITH_SAMPLE_TYPE_FLOAT);
  assert(texture->access == SHADERLITH_ACCESS_NONE && !texture->arrayed);

  assert(it->inputs[0].location == 1 && it->inputs[0].builtin == SHADERLITH_NONE);
  assert(it->inputs[0].interpolation == SHADERLITH_INTERPOLATION_FLAT && it->outputs[0].scalar == SHADERLITH_SCALAR_F32);
  assert(!shaderlith_translation_text(translation, NULL));
  shaderlith_translation_free(translation);
}

static void test_language(shaderlith_language language, const char *words) {
  shaderlith_translator *translator = shaderlith_translator_new_for(language, NULL, &error);
  shaderlith_translation *translation = shaderlith_translate(translator, TEXT(PIXEL), &error);

  size_t length;
  const char *text = shaderlith_translation_text(translation, &length);
  assert(strstr(text, words) && strlen(text) == length);
  assert(!shaderlith_translation_spirv(translation, &length) && length == 0);
  shaderlith_translation_free(translation);
  shaderlith_translator_free(translator);
}

static uint32_t first_set(shaderlith_translator *translator) {
  shaderlith_translation *translation = shaderlith_translate(translator, TEXT(PIXEL), &error);
  uint32_t set = shaderlith_translation_interface(translation)->bindings[0].set;
  shaderlith_translation_free(translation);
  return set;
}

static void test_options_from_files(void) {
  shaderlith_translator *translator = shaderlith_translator_new("{\"target\": \"vulkan1.3\"}", &error);
  assert(shaderlith_translator_set_root_signature(translator, TEXT(SIGNATURE), &error) && first_set(translator) == 0);
  assert(shaderlith_translator_set_root_signature(translator, NULL, 0, &error) && first_set(translator) == 1);
  assert(shaderlith_translator_set_next_stage(translator, TEXT(PIXEL), &error));
  assert(!shaderlith_translator_set_next_stage(translator, TEXT("no shader"), &error));
  expect_error(NULL, "unrecognised", "this is not");
  shaderlith_translator_free(translator);
}

static void test_verbs(void) {
  shaderlith_output *assembled = shaderlith_assemble(TEXT(PIXEL), &error);
  size_t size;
  const uint8_t *shader = shaderlith_output_bytes(assembled, &size);
  assert(memcmp(shader, "DXBC", 4) == 0);

  expect_text(shaderlith_inspect(shader, size, &error), "\"profile\":\"ps_5_0\"");
  expect_text(shaderlith_check(shader, size, TEXT(SIGNATURE), &error), "\"valid\":true");
  expect_text(shaderlith_check(shader, size, TEXT("CBV(b2)"), &error), "\"valid\":false");
  expect_text(shaderlith_disassemble(shader, size, NULL, &error), "cb2[2].xyzw");
  expect_text(shaderlith_disassemble(shader, size, "{\"as\": \"dot\"}", &error), "digraph");
  expect_text(shaderlith_layout(shader, size, NULL, &error), "\"buffers\"");
  expect_text(shaderlith_assemble_into(TEXT(PIXEL), shader, size, &error), "DXBC");
  expect_text(shaderlith_compile_root_signature(TEXT(SIGNATURE), "{\"version\": \"1.0\"}", &error), "DXBC");
  expect_text(shaderlith_diff(shader, size, TEXT(PIXEL), &error), "\"code\":[]");
  expect_text(shaderlith_run(shader, size, "{\"target\": [1, 1]}", NULL, &error), "[[0.0,0.0,0.0,0.0]]");

  size_t other_size;
  shaderlith_output *dump = shaderlith_dump(shader, size, &error);
  shaderlith_output *built = shaderlith_build(TEXT(shaderlith_output_text(dump)), &error);
  assert(memcmp(shaderlith_output_bytes(built, &other_size), shader, size) == 0 && other_size == size);

  shaderlith_output *finds = shaderlith_scan(shader, size, &error);
  assert(memcmp(shaderlith_output_shader(finds, 0, &other_size), shader, size) == 0 && other_size == size);
  assert(!shaderlith_output_shader(finds, 1, &other_size) && other_size == 0);

  shaderlith_output *all[] = {assembled, dump, built, finds};
  for (size_t i = 0; i < sizeof all / sizeof *all; i++) shaderlith_output_free(all[i]);
}

static void test_places(void) {
  const char typo[] = "ps_5_0\n  frobnicate\n";
  shaderlith_output *failed = shaderlith_assemble(TEXT(typo), &error);
  shaderlith_location place = shaderlith_error_location(error);
  assert(place.line == 2 && place.column == 3 && place.offset == SHADERLITH_NONE);
  expect_error(failed, "unreadable", "(at line 2, column 3)");

  size_t count;
  shaderlith_output *verdict = shaderlith_check(TEXT(typo), NULL, 0, &error);
  const shaderlith_diagnostic *found = shaderlith_output_diagnostics(verdict, &count);
  assert(count == 1 && found->is_error && found->location.line == 2 && strstr(found->message, "frobnicate"));
  assert(strstr(shaderlith_output_diagnostics_json(verdict), found->code));
  shaderlith_output_free(verdict);
}

static void test_misuse(void) {
  shaderlith_translator *translator = shaderlith_translator_new(NULL, NULL);
  expect_error(shaderlith_translate(NULL, TEXT(PIXEL), &error), "invalid-argument", "translator is a null pointer");
  expect_error(shaderlith_translate(translator, NULL, 4, &error), "invalid-argument", "input is a null pointer");
  expect_error(shaderlith_translate(translator, NULL, 0, &error), "unreadable", "empty");
  expect_error(shaderlith_inspect(PIXEL, (size_t)-1, &error), "invalid-argument", "size");
  expect_error(shaderlith_translator_new("{\"targte\": 1}", &error), "invalid-argument", "targte");
  expect_error(shaderlith_translator_new_for((shaderlith_language)99, NULL, &error), "invalid-argument", "language");
  assert(!shaderlith_translate(translator, TEXT("no shader"), NULL));
  shaderlith_translator_free(translator);

  size_t length = 1;
  assert(!shaderlith_translation_spirv(NULL, &length) && length == 0);
  assert(!shaderlith_translation_interface(NULL) && !shaderlith_translation_interface_json(NULL));
  assert(!shaderlith_output_text(NULL) && shaderlith_error_message(NULL));
  shaderlith_translator_free(NULL);
  shaderlith_translation_free(NULL);
  shaderlith_output_free(NULL);
  shaderlith_error_free(NULL);
}

int main(void) {
  test_interface();
  test_language(SHADERLITH_LANGUAGE_WGSL, "@fragment");
  test_language(SHADERLITH_LANGUAGE_HLSL, "TextureCube");
  test_options_from_files();
  test_verbs();
  test_places();
  test_misuse();
  printf("C: every call of %s behaves\n", shaderlith_version());
  return 0;
}
