#include "docs/stand_ins.h"

#include <optional>

#include "core/resources.h"
#include "docs/page.h"
#include "support/archive_bytes.h"
#include "support/npy_bytes.h"

namespace raykiln::docs {
namespace {

// One triangle, two cameras, and a clip that moves the triangle through its own corners.
constexpr const char* gltf_stand_in = R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1, 2]}],
  "nodes": [{"mesh": 0}, {"name": "near", "camera": 0, "translation": [0, 0, 3]},
            {"name": "far", "camera": 0, "translation": [0, 0, 6]}],
  "cameras": [{"type": "perspective", "perspective": {"yfov": 0.8, "znear": 0.1}}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
  "animations": [{"name": "Run", "samplers": [{"input": 1, "output": 0}],
                  "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "SCALAR"}],
  "bufferViews": [{"buffer": 0, "byteLength": 48}], "buffers": [{"byteLength": 48, "uri": "triangle.bin"}]})";
constexpr float triangle_and_times[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 2};

constexpr const char* obj_stand_in =
    "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 1 -1\no body\nf 1 2 3 4\no lid\nf 3 5 4\n";

constexpr const char* frame_parameter = "write_only image2d_t frame";
constexpr const char* kernel_body = R"( {
  const int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  if (all(pixel < get_image_dim(frame))) write_imagef(frame, pixel, (float4)(1.0f));
}
)";

std::optional<std::string> stand_in_for(const Path& name) {
  for (const char* bundled : {"assets", "kernels/examples"})
    if (const Path file = data_folder() / bundled / name; exists(file) && name.extension() != ".toml")
      return read_file(file);
  const std::string kind = name.extension();
  if (kind == ".glb" || kind == ".gltf") return gltf_stand_in;
  if (kind == ".obj") return obj_stand_in;
  if (name == "Tiles_2K.zip") return archive_bytes({{"Tiles_2K_Color.png", *stand_in_for("a.png")}});
  if (kind == ".zip") return archive_bytes({{"table.obj", obj_stand_in}, {"chairs/stool.obj", obj_stand_in}});
  if (kind == ".toml") return "model = [{ file = 'assets/cornell-box.obj' }]";
  if (kind == ".cl") return kernel_for({});
  if (kind == ".cu") return read_file(data_folder() / "kernels/examples/spheres.cu");
  if (kind == ".png") return read_file(data_folder() / "assets/fluting.png");
  if (kind == ".hdr") return "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n" + std::string(8, '\x80');
  if (kind == ".npy") return npy_bytes<float>("'<f4'", "(2,)", {1, 2});
  if (kind == ".bin" || kind == ".raw") return std::string(sizeof(float) * 64 * 64 * 64, '\0');
  return std::nullopt;
}

std::string parameter_for(const std::string& name, const KernelArgument& argument) {
  if (const auto* texture = std::get_if<TextureArgument>(&argument.value))
    return fmt::format("read_only image{}d_t {}, sampler_t {}_sampler", texture->texels->dimensions, name,
                       name);
  if (const auto* number = std::get_if<NumberArgument>(&argument.value))
    return number->values.size() == 1 ? "float " + name
                                      : fmt::format("float{} {}", number->values.size(), name);
  return "global float* " + name;
}

}  // namespace

void write_stand_ins(const ScratchFolder& folder, const std::string& text) {
  folder.write("triangle.bin",
               {reinterpret_cast<const char*>(triangle_and_times), sizeof triangle_and_times});
  for (const std::string& name : find_all(" " + text, R"([\s"=]([\w-]+\.\w+)(?=[\s"]|$))"))
    if (!exists(folder / name))
      if (const auto bytes = stand_in_for(name)) folder.write(name, *bytes);
}

std::string kernel_for(const KernelSettings& settings) {
  std::string source;
  for (const KernelPass& pass : settings.passes) {
    KernelArguments arguments = pass.args;
    arguments.insert(settings.args.begin(), settings.args.end());
    source += fmt::format("kernel void {}({}", pass.entry, frame_parameter);
    for (const auto& [name, argument] : arguments) source += ", " + parameter_for(name, argument);
    if (pass.shared_bytes > 0) source += ", local float* shared";
    source += fmt::format("){}", kernel_body);
  }
  return source;
}

std::string complete_kernel(const std::string& fragment) {
  if (fragment.starts_with("kernel void")) return fragment.substr(0, fragment.find("\n\n")) + kernel_body;
  return fmt::format("kernel void render({},\n{}){}", frame_parameter, fragment, kernel_body);
}

}  // namespace raykiln::docs
