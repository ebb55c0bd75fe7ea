#include <algorithm>

#include "app/command_line.h"
#include "app/program_fixture.h"
#include "docs/page.h"
#include "docs/script_arguments.h"
#include "docs/shell.h"
#include "docs/stand_ins.h"
#include "document/assembler.h"
#include "io/file_cache.h"
#include "io/load_scene.h"

namespace raykiln::docs {
namespace {

bool is_placeholder(const std::string& word) {
  return !find_all(word, R"(^([A-Z_]+(\.\.\.)?|\[.*)$)").empty();
}

/// Follows a page from top to bottom in an empty folder, as a reader in a checkout would.
class Examples : public ProgramFixture, public testing::WithParamInterface<std::string> {
 protected:
  Examples() {
    for (const char* name : {"assets", "kernels", "scenes"})
      create_directory_symlink(data_folder() / name, folder / name);
    create_directory(folder / "build");
    current_path(folder.path());
  }
  ~Examples() override { current_path(first_folder_); }

  void try_block(const Block& block) {
    if (block.language == "toml") return try_scene_file(block.text);
    if (block.language == "c") return try_kernel(block.text);
    if (block.language == "sh") return try_script(block.text);
    // A block with no language may as well be output, or a piece of a model file.
    if (block.language.empty() && !find_all(block.text, R"((raykiln |scripts/|bench/|build/))").empty() &&
        !find_all(block.text, R"(^(\w+=|(raykiln|git|cd|sudo|xvfb-run|python3) |\w+/\w))").empty())
      try_script(block.text);
  }

  void try_script(const std::string& script) {
    for (const std::string& command : split_commands(script))
      for (const Words& words : expand_command(folder.path(), command)) {
        SCOPED_TRACE(command);
        try_command(words);
      }
  }

 private:
  void try_command(const Words& words) {
    if (words[0] == "mkdir") create_directory(folder / words.back());
    for (auto word = words.begin(); word != words.end(); ++word) {
      const bool is_program = *word == "scripts/run" || word->ends_with("/bin/raykiln") ||
                              *word == "build/raykiln" || (*word == "raykiln" && word == words.begin());
      if (is_program) return try_raykiln({word + 1, words.end()});
      if (is_script(*word)) return check_script(*word, {word + 1, words.end()});
    }
  }

  void try_raykiln(Words words) {
    const std::string installed = "/usr/share/raykiln/";
    for (std::string& word : words)
      if (word.starts_with(installed)) word.erase(0, installed.size());
    if (std::any_of(words.begin(), words.end(), is_placeholder)) return;
    const std::optional<Options> options = parse_command_line(words);
    if (!options) return;
    for (const Path& input : options->inputs) write_stand_ins(folder, input);
    for (const Override& change : options->overrides) write_stand_ins(folder, change.value);

    if (options->command == Command::view || options->command == Command::render) {
      FileCache files;
      const Scene scene =
          SceneAssembler(files).assemble(describe_scene(options->inputs, options->overrides)).scene;
      // tests/viewer opens windows, and tests/custom runs CUDA where there is any.
      if (options->command == Command::view || scene.kernel.file.extension() == ".cu") return;
      shrink(words, *options);
    }
    succeed(words);
    for (const Path& output : options->render.outputs) expect_images(output);
  }

  /// A later option replaces an earlier one.
  static void shrink(Words& words, const Options& options) {
    const int parts = options.render.part ? options.render.part->count : 1;
    const std::string most = std::to_string(std::max(parts, 2));
    words.insert(words.end(), {"--device", "cpu", "--size", "16x16", "--spp", most});
    if (options.render.sequence.frames) words.insert(words.end(), {"--frames", "1-" + most});
    if (options.render.region) words.insert(words.end(), {"--region", "0,0,8,8"});
  }

  void expect_images(const std::string& output) {
    const size_t token = output.find_first_of("#{");
    const std::string tail = token == std::string::npos ? "" : "*" + Path(output).extension().string();
    EXPECT_NO_THROW(run_bash(folder.path(), fmt::format("ls '{}'{}", output.substr(0, token), tail)));
  }

  void try_scene_file(const std::string& text) {
    write_stand_ins(folder, text);
    std::vector<Path> inputs{folder.write("example.toml", text)};
    if (text.find("[kernel") != std::string::npos) {
      // The kernel is made to fit, so this shows that each argument and pass binds and launches.
      if (text.find("[kernel]") == std::string::npos)
        inputs.push_back(folder.write("fitted.cl", kernel_for({})));
      const KernelSettings kernel = load_scene(inputs).kernel;
      if (!kernel.file.empty()) folder.write(kernel.file.filename(), kernel_for(kernel));
    }
    // Each of these would compile another variant of the kernels, and tests/render looks at their images.
    if (GetParam() == "docs/materials.md" || GetParam() == "docs/shaders.md")
      return succeed({"info", "example.toml"});
    Words words{"render", "--trust", "-o", "example.png"};
    words.insert(words.end(), inputs.begin(), inputs.end());
    try_raykiln(words);
  }

  void try_kernel(const std::string& text) {
    const bool is_whole = text.ends_with("\n}\n");
    const char* name = is_whole ? "mine.cl" : "fragment.cl";
    folder.write(name, is_whole ? text : complete_kernel(text));
    if (text.find("void shade(") != std::string::npos)
      return try_raykiln({"render", "scenes/cornell-box.toml", "--kernel", "normals", "--set",
                          "material.white.shader=mine.cl", "-o", "shader.png"});
    // tests/custom looks at the images of the tutorial's kernels.
    if (GetParam() != "docs/tutorial.md")
      try_raykiln({"render", "scenes/cornell-box.toml", name, "-o", "kernel.png"});
  }

  void succeed(const Words& words) {
    const Finished finished = run(words);
    EXPECT_EQ(finished.status, 0) << finished.err;
  }

  const Path first_folder_ = std::filesystem::current_path();
};

TEST_P(Examples, Work) {
  const Page page = read_page(data_folder() / GetParam());
  for (const Block& block : page.blocks) {
    SCOPED_TRACE(fmt::format("{}:{}", GetParam(), block.line));
    EXPECT_NO_THROW(try_block(block));
  }
  // Commands inside a sentence or a table: raykiln's if they name a file, and scripts' if they have
  // arguments.
  for (const std::string& span : find_all(page.prose, R"(`([^`\n]+)`)"))
    if (!find_all(span, R"(^(raykiln [^|]*\w\.[a-z][^|]*$|.*\b(scripts|bench)/\S+ \S))").empty()) {
      EXPECT_NO_THROW(try_script(span)) << span;
    }
}

INSTANTIATE_TEST_SUITE_P(Page, Examples, testing::ValuesIn(page_names()), [](const auto& page) {
  std::string name = Path(page.param).stem();
  std::replace(name.begin(), name.end(), '-', '_');
  return name;
});

}  // namespace
}  // namespace raykiln::docs
