// The same as corpus.c, from C++. It also compares the Interface's two forms.

#include <shaderlith.h>

#include <atomic>
#include <fstream>
#include <iostream>
#include <memory>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T *)>;

static std::string read_file(const std::string &path) {
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  return contents.str();
}

static std::string module_of(const shaderlith_translation *translation) {
  size_t words = 0;
  const auto *spirv = reinterpret_cast<const char *>(shaderlith_translation_spirv(translation, &words));
  return spirv ? std::string(spirv, 4 * words) : "";
}

static bool forms_agree(const shaderlith_translation *translation) {
  const shaderlith_interface &plain = *shaderlith_translation_interface(translation);
  const std::string json = shaderlith_translation_interface_json(translation);

  std::vector<std::string> parts;
  for (size_t i = 0; i < plain.binding_count; i++) {
    const shaderlith_binding &it = plain.bindings[i];
    parts.push_back("\"set\":" + std::to_string(it.set) + ",\"binding\":" + std::to_string(it.binding) + ",");
  }
  for (size_t i = 0; i < plain.input_count; i++) {
    parts.push_back("\"components\":" + std::to_string(plain.inputs[i].components) + ",");
  }
  for (size_t i = 0; i < plain.feature_count; i++) parts.push_back(plain.features[i]);

  size_t position = 0;
  for (const std::string &part : parts) position = json.find(part, position);
  return position != std::string::npos;
}

int main(int count, char **arguments) {
  const std::string expected_folder = arguments[1];
  std::atomic<int> next{2}, same{0}, different{0};

  const auto work = [&] {
    const Owned<shaderlith_translator> translator(shaderlith_translator_new(nullptr, nullptr), shaderlith_translator_free);
    for (int index = next++; index < count; index = next++) {
      const std::string path = arguments[index];
      const std::string bytes = read_file(path);
      const Owned<shaderlith_translation> translation(
          shaderlith_translate(translator.get(), bytes.data(), bytes.size(), nullptr), shaderlith_translation_free);

      const bool is_same = module_of(translation.get()) == read_file(expected_folder + "/" + path + ".spv");
      if (!is_same || (translation && !forms_agree(translation.get()))) {
        std::cerr << path + " differs\n";
        different++;
      } else if (translation) {
        same++;
      }
    }
  };

  std::vector<std::thread> threads;
  for (int i = 0; i < 4; i++) threads.emplace_back(work);
  for (std::thread &thread : threads) thread.join();
  std::cout << "C++: " << same << " modules are the command's, " << different << " differ\n";
  return different > 0 || same == 0;
}
