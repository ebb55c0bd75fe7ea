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
#include <limits>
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
struct ArrayState;
struct ImagesState;

template <class T>
concept Number = std::is_arithmetic_v<T> && !std::is_same_v<T, bool> && !std::is_same_v<T, char>;
}  // namespace raykiln_v1::detail

namespace raykiln_v1::render {

/// Numbers in the caller's memory, with the last axis varying fastest.
struct ArrayView {
  const void* data = nullptr;
  std::vector<size_t> shape;
  NumberType type;
};

/// The value of a key: true or false, a number, several numbers, a path, an array, or text as `--set` takes
/// it.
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
  /// A copy of the array, in place of a picture or an .npy file. A picture is (height, width) or (height,
  /// width, channels), from the top. Its colours are sRGB if they have 8 or 16 bits, and linear if they are
  /// floats.
  Value(const ArrayView& array);

  const std::string& text() const { return text_; }

 private:
  static std::string spell(const std::vector<double>& numbers);

  friend class detail::SceneState;
  std::string text_;
  std::shared_ptr<const void> array_;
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
  /// on a CPU device, and files are read only from nearby. What this program itself names or sets is trusted.
  limited,
  all,  ///< As with `--trust`.
};

struct Bounds {
  std::array<double, 3> low, high;
};

/// Row by row. It multiplies column vectors.
using Matrix = std::array<double, 16>;

/// A lens in pixels, counted from the image's top left corner. So the middle of the first pixel is (0.5,
/// 0.5), as in NeRF's files, where OpenCV has (0, 0).
struct Pinhole {
  std::array<int, 2> size = {};
  std::array<double, 2> focal = {}, centre = {};
};

/// The fields up to `shift` are the keys of a scene file's `[camera]`.
struct Camera {
  /// `to_world` is as in OpenGL and NeRF: the camera looks along -Z, with +Y up.
  static Camera from_pinhole(const Matrix& to_world, const Pinhole& lens);
  Matrix to_world() const;
  /// For an image of its `size`, which it must have.
  Pinhole pinhole() const;

  std::string name = {};
  std::array<double, 3> position = {0, 0, 4}, target = {}, up = {0, 1, 0};
  double fov = 40, aperture = 0, focus = 0, orthographic_height = 0;
  std::array<double, 2> shift = {};
  double pixel_aspect = 1;  ///< A pixel's width over its height.
  /// Of the image that it was made for, if any. One of another shape shows as much from left to right.
  std::array<int, 2> size = {};
};

/// What the layer "object" names by `id`. The ids count from 1, and may change when the scene does.
struct ObjectInfo {
  int id = 0;
  std::string name;   ///< Unlike that of any other object.
  std::string model;  ///< Empty for the ground.
  size_t triangles = 0;
  std::optional<Bounds> bounds;  ///< Nothing if it is hidden.
};

/// As in Mesh.
struct Triangles {
  std::vector<float> positions;
  std::vector<uint32_t> indices;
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

  /// Another scene, which later changes of this one leave alone. The two share their bulk data.
  Scene copy() const;

  /// Any key of `--set`, such as "camera.fov" or "model.teapot.scale". An unknown key or a wrong value is an
  /// Error at once. A missing file, or the name of no material or object, is one of the next render.
  void set(std::string_view key, const Value& value);
  void set(const Keys& keys);

  // A name is not empty, and has no double quote. Each of these replaces what had that name before.

  /// Reads the file now. Its keys are model.NAME.*.
  void add_model(const std::string& name, const std::filesystem::path& file, const Keys& keys = {});
  /// Copies the arrays into a model of that name, with a material of that name. An array of the wrong length,
  /// an index out of range and a position that is not finite are Errors. In place of an earlier model, it
  /// keeps that one's keys.
  void add_mesh(const std::string& name, const Mesh& mesh, const Keys& keys = {});
  /// Moves the vertices of such a mesh. If it has normals and none are given, they are worked out anew.
  void update_vertices(const std::string& name, std::span<const float> positions,
                       std::span<const float> normals = {});
  /// A model with a copy of the objects of the model `source` for each transform. The copies share its meshes
  /// and follow their changes. They take the source's `material`, but not its place or its animation.
  void add_instances(const std::string& name, const std::string& source, std::span<const Matrix> transforms,
                     const Keys& keys = {});
  /// A material for the `material` key of models and objects, or changes to a model's own of that name.
  void add_material(const std::string& name, const Keys& keys = {});
  void add_light(const std::string& name, const Keys& keys);

  /// Takes "model.NAME" out of the description, or likewise a material, light, decal or view.
  void remove(std::string_view key);

  /// Of the models, as they are placed now; nothing if there are none.
  std::optional<Bounds> bounds() const;
  std::vector<ObjectInfo> objects() const;
  /// The names of ids 1, 2 and so on of the layer "material".
  std::vector<std::string> materials() const;
  /// Of the object with that id, in the world, as it is posed now.
  Triangles triangles(int object) const;

  /// The one that the scene is seen through, in an image of that size. Zeros leave the size to the scene.
  Camera camera(std::array<int, 2> size = {}) const;
  /// What `--views` makes of "sphere:N", "hemisphere:N" or the name of a NeRF file.
  std::vector<Camera> views(const std::string& choice, std::array<int, 2> size = {}) const;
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

/// Numbers of 32 bits that a session has made, with the last axis varying fastest. They are complete when
/// they are returned, and may outlive the session.
class Array : public detail::Handle<detail::ArrayState> {
 public:
  using Handle::Handle;

  const std::vector<size_t>& shape() const;
  NumberType type() const;
  /// The N of "cuda:N" if they lie on that device, in its primary context. Otherwise they are the host's.
  std::optional<int> cuda_device() const;
  void* data() const;
  /// Copies all of them to the host.
  void read(std::span<std::byte> target) const;
};

using Arrays = std::map<std::string, Array>;

/// The views of one call of Session::render_views.
struct Views {
  /// None stands for one view, through the scene's camera. The first one's size comes before the scene's.
  std::vector<Camera> cameras = {};
  /// Flow leads to these cameras, one for each view, and to this scene. Either stays as it is if it is left
  /// out. With neither, the scene's time moves on by one frame.
  std::vector<Camera> next_cameras = {};
  std::optional<Scene> next_scene = {};
  double fps = 24;
  Keys keys = {};                ///< They apply for this once.
  bool stays_on_device = false;  ///< If the session's first device is a CUDA device.
};

class Images : public detail::Handle<detail::ImagesState> {
 public:
  using Handle::Handle;

  /// Each is (views, height, width, channels), or has no last axis if it has one channel. They are those of
  /// an Image, but ids are integers. Before a background, "alpha" has the coverage, since "color" is then
  /// opaque.
  const Arrays& layers() const;
  /// Each with the images' size.
  const std::vector<Camera>& cameras() const;
  int samples() const;  ///< The least of any pixel.
  /// The names of ids 1, 2 and so on.
  const std::vector<std::string>& objects() const;
  const std::vector<std::string>& materials() const;

  /// A view as a screen shows it: sRGB, with straight alpha, in four bytes for each pixel.
  std::vector<uint8_t> to_srgb(size_t view) const;
  std::string to_png(size_t view) const;
  /// Writes each view as `-o` does, where #### is its number, and the cameras as `--poses` does.
  void save(const std::vector<std::filesystem::path>& files,
            const std::optional<std::filesystem::path>& poses = {}, const std::stop_token& stop = {}) const;
};

/// Three floats for each ray, or three for all of them.
struct Vectors {
  std::span<const float> values;
  bool is_on_device = false;  ///< On the session's CUDA device. The work that fills them must be done.
};

struct Rays {
  Vectors origins, directions;  ///< A direction may have any length. A ray that is not finite misses.
  float min_distance = 0, max_distance = std::numeric_limits<float>::infinity();
  /// Any of "distance", "object", "triangle", "material", "position", "normal", "barycentrics" and "uv". None
  /// stands for all. docs/python.md describes them.
  std::vector<std::string> fields = {};
  bool stays_on_device = false;
  std::function<void(const Progress&)> on_progress = {};
  std::stop_token stop = {};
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
  /// As `render`, for many small images a second. It takes no `outputs`, and gives nothing if it is stopped.
  std::optional<Images> render_views(const Views& views, const Options& options = {});
  /// The closest hit of each ray, as an array for each field. It gives nothing if it is stopped.
  std::optional<Arrays> cast(const Rays& rays);

  /// Follows another scene from now on, and keeps its devices and kernels.
  void set_scene(const Scene& scene);
  /// The id of its first device, such as "cuda:0".
  std::string device() const;
};

}  // namespace raykiln_v1::render
