// corpus EXPECTED FILE...: on several threads, each FILE must give the bytes of EXPECTED/FILE.spv, or fail if there is none.

#include <pthread.h>
#include <shaderlith.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 4 };
static const char *expected_folder;
static char **files;
static int file_count;
static atomic_int next, same, different;

// In a block of exactly its size, so that AddressSanitizer guards its ends.
static void *read_file(const char *path, size_t *size) {
  FILE *file = fopen(path, "rb");
  *size = 0;
  if (!file) return NULL;
  fseek(file, 0, SEEK_END);
  size_t length = (size_t)ftell(file);
  void *bytes = malloc(length);
  rewind(file);
  *size = fread(bytes, 1, length, file);
  fclose(file);
  return bytes;
}

static void compare(shaderlith_translator *translator, const char *path) {
  char expected_path[4096];
  snprintf(expected_path, sizeof expected_path, "%s/%s.spv", expected_folder, path);
  size_t size, expected_size, words;
  void *bytes = read_file(path, &size);
  void *expected = read_file(expected_path, &expected_size);

  shaderlith_error *error = NULL;
  shaderlith_translation *translation = shaderlith_translate(translator, bytes, size, &error);
  free(bytes);
  const uint32_t *spirv = shaderlith_translation_spirv(translation, &words);
  if (4 * words != expected_size || (spirv && memcmp(spirv, expected, expected_size) != 0)) {
    fprintf(stderr, "%s differs from the command's output (%s)\n", path, shaderlith_error_message(error));
    different++;
  } else if (spirv) {
    same++;
  }

  free(expected);
  shaderlith_translation_free(translation);
  shaderlith_error_free(error);
}

static void *work(void *unused) {
  shaderlith_translator *translator = shaderlith_translator_new(NULL, NULL);
  for (int index = next++; index < file_count; index = next++) compare(translator, files[index]);
  shaderlith_translator_free(translator);
  return unused;
}

int main(int count, char **arguments) {
  expected_folder = arguments[1];
  files = arguments + 2;
  file_count = count - 2;

  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, work, NULL);
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  printf("C: %d modules are the command's, %d differ\n", same, different);
  return different > 0 || same == 0;
}
