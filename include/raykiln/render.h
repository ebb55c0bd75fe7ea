#pragma once

// raykiln::render loads or builds a scene, changes it, and renders it. It needs no display.
//
//     raykiln::render::Scene scene("model.glb");
//     scene.set("camera.position", {0, 1, 4});
//     raykiln::render::Session session(scene);
//     const auto image = session.render({.size = {512, 512}, .spp = 64, .aovs = {"depth"}});
//     const std::vector<float>& rgba = image.layers.at("color").values;
//
// Threads: any thread may call a Scene or a Session, and calls on one object take turns. A scene may be
// changed while a session renders it; the change shows in the next render.

#include <array>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <map>
#include <optional>
#include <ranges>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "raykiln/common.h"

namespace raykiln_v1::detail {
class SceneState;
struct SessionState;

template <class T>
concept Number = std::is_arithmetic_v<T> && !std::is_same_v<T, bool> && !std::is_same_v<T, char>;
}  // namespace raykiln_v1::detail

namespace raykiln_v1::render {

/// The value of a key: true or false, a number, several numbers, a path, or text as `--set` takes it.
class Value {
 public:
  template <std::same_as<bool> Flag>
  Value(Flag flag) : text_(flag ? "true" : "false") {}
  template <detail::Number T>
  Value(T number) : Value(std::array{number}) {}
  Value(std::initializer_list<double> numbers) : Value(std::span(numbers)) {}
  template <std::ranges::input_range Range>
  requires detail::Number<std::ranges::range_value_t<Range>> Value(const Range& numbers)
      : text_(spell({std::ranges::begin(numbers), std::ranges::end(numbers)})) {}
  Value(const char* text) : text_(text ? text : "") {}
  Value(std::string_view text) : text_(text) {}
  Value(std::string text) : text_(std::move(text)) {}
  Value(const std::filesystem::path& file);

  const std::string& text() const { return text_; }

 private:
  static std::string spell(const std::vector<double>& numbers);

  std::string text_;
};

using Keys = std::vector<std::pair<std::string, Value>>;

/// Indexed triangles, counter-clockwise from the front. The last three arrays may be empty.
struct Mesh {
  std::span<const float> positions = {};     ///< x, y and z for each vertex.
  std::span<const uint32_t> triangles = {};  ///< Three indices each.
  std::span<const float> normals = {};       ///< Three for each vertex. Without them, faces are flat.
  std::span<const float> uvs = {};           ///< Two for each vertex, from a picture's top left corner.
  std::span<const float> colors = {};  ///< Linear RGB for each vertex, which multiplies the base colour.
};

/// What the files that a scene is loaded from may do. docs/limits.md has the rules.
enum class Trust {
  /// As on the command line: unless the user has trusted its folder there, a scene file's kernel does not run
  /// on
  /// a CPU device, and files are read only from nearby. What this program itself names or sets is trusted.
  limited,
  all,  ///< As with `--trust`.
};

struct Bounds {
  std::array<double, 3> low, high;
};

/// A scene as a scene file describes it; docs/scene-file.md lists the keys. A call that throws changes
/// nothing. Each file is read once, when it is first needed, and its warnings are logged.
class Scene : public detail::Handle<detail::SceneState> {
 public:
  /// Loads what the command line takes: models, and up to one scene file, environment map and kernel.
  explicit Scene(const std::vector<std::filesystem::path>& files = {}, Trust trust = Trust::limited);
  explicit Scene(const std::filesystem::path& file, Trust trust = Trust::limited)
      : Scene(std::vector{file}, trust) {}
  explicit Scene(std::initializer_list<std::filesystem::path> files, Trust trust = Trust::limited)
      : Scene(std::vector(files), trust) {}

  /// Any key of `--set`, such as "camera.fov" or "model.teapot.scale". An unknown key or a wrong value is an
  /// Error at once. A missing file, or the name of no material or object, is one of the next render.
  void set(std::string_view key, const Value& value);

  // A name is not empty, and has no double quote. Each of these replaces what had that name before.

  /// Reads the file now. Its keys are model.NAME.*.
  void add_model(const std::string& name, const std::filesystem::path& file, const Keys& keys = {});
  /// Copies the arrays into a model of that name, with a material of that name. An array of the wrong length,
  /// an index out of range and a position that is not finite are Errors. In place of an earlier model, it
  /// keeps that one's keys, so it also serves to update vertices.
  void add_mesh(const std::string& name, const Mesh& mesh, const Keys& keys = {});
  /// A material for the `material` key of models and objects, or changes to a model's own of that name.
  void add_material(const std::string& name, const Keys& keys = {});
  void add_light(const std::string& name, const Keys& keys);

  /// Takes "model.NAME", "material.NAME" or "light.NAME" out of the description.
  void remove(std::string_view key);

  /// Of the models, as they are placed now; nothing if there are none.
  std::optional<Bounds> bounds() const;
};

struct Progress {
  double share_done = 0;  ///< From 0 to 1.
  int samples = 0;
};

enum class Denoiser { none, best, oidn, builtin };

struct Options {
  std::array<int, 2> size = {};  ///< Width and height. Zeros leave it to the scene.
  std::optional<int> spp = {};   ///< By default, the scene's.
  std::optional<double> time_limit =
      {};                              ///< In seconds. With it, only an `spp` that was given limits samples.
  std::vector<std::string> aovs = {};  ///< As `--aov` names them, such as "albedo", "depth" or "lights".
  Denoiser denoiser = Denoiser::none;  ///< The key `render.denoise` turns `none` into `best`.
  /// Files to write, as `-o` does. That they can be written is checked before the work.
  std::vector<std::filesystem::path> outputs = {};
  /// Called up to about 20 times a second, on the calling thread. It must not call this session. What it
  /// throws stops the render, and comes out of `render`.
  std::function<void(const Progress&)> on_progress = {};
  /// Ends the render early, with the samples so far. A kernel's compilation cannot be interrupted.
  std::stop_token stop = {};
};

/// Row by row from the top, with each pixel's channels together.
struct Layer {
  int channels = 0;
  std::vector<float> values;
};

struct Image {
  int width = 0, height = 0;
  int samples = 0;           ///< The least of any pixel.
  bool is_complete = false;  ///< False if it was stopped. It may then lack layers, even all.
  /// "color" is linear, premultiplied RGBA, before exposure and tone mapping. AOVs go by their names in EXR.
  std::map<std::string, Layer> layers;
};

/// Renders one scene again and again, and follows its changes. It keeps its devices, kernels and uploaded
/// data, so a later image pays only for what has changed.
class Session : public detail::Handle<detail::SessionState> {
 public:
  /// `device` is as for `--device`: "auto", "cpu", "cuda:0", "all", or a list with commas. If there is no
  /// such device, the Error says what to install.
  explicit Session(const Scene& scene, std::string_view device = "auto");

  /// Renders the scene as it is now, from the first sample, and returns once the files are written.
  Image render(const Options& options = {});
};

}  // namespace raykiln_v1::render
