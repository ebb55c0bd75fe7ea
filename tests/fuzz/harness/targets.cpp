#include "fuzz/harness/targets.h"

#include <xxhash.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <fstream>

#include "compute/source/includes.h"
#include "compute/source/private_names.h"
#include "compute/source/signatures.h"
#include "io/gltf/meshopt_codec.h"
#include "io/ies_file.h"
#include "io/image/decoders.h"
#include "io/image/tags.h"
#include "io/load_scene.h"
#include "io/npy_file.h"
#include "io/poses_file.h"
#include "io/scene_file.h"
#include "io/scene_writer.h"
#include "session/film/checkpoint.h"
#include "support/archive_bytes.h"
#include "support/scratch_folder.h"
#include "support/sound_mesh.h"

namespace raykiln::fuzz {
namespace {

void promise(bool is_kept, std::string_view what) {
  if (!is_kept) throw std::logic_error(fmt::format("broken promise: {}", what));
}

/// Not atomically, since syncing would take most of the time.
Path scratch_file(std::string_view name, std::string_view bytes) {
  static const ScratchFolder folder;
  std::ofstream(folder / name, std::ios::binary) << bytes;
  return folder / name;
}

bool is_finite_vector(const dvec3& v) { return std::isfinite(v.x + v.y + v.z); }

void check_scene(const Scene& scene) {
  for (const Object& object : scene.objects) {
    promise(is_sound_mesh(*object.mesh, object.materials.size()), "meshes are sound");
    for (const uint32_t material : object.materials)
      promise(material < scene.materials.size(), "materials are in range");
  }
  promise(is_finite_vector(scene.camera.position) && is_finite_vector(scene.camera.target) &&
              is_finite_vector(scene.camera.up),
          "the camera is finite");
  promise(std::isfinite(scene.film.exposure), "the exposure is finite");
  promise(scene.camera.position != scene.camera.target, "the camera has a direction");
}

void parse_signatures(std::string_view bytes) {
  for (const compute::Backend backend : {compute::Backend::opencl, compute::Backend::cuda}) {
    const std::string text = expand_includes({.text = std::string(bytes)}, backend).text;
    for (const compute::Signature& signature : read_signatures(text, backend))
      promise(!signature.entry.empty(), "entries have names");
  }
}

void parse_stl(std::string_view bytes) { check_scene(load_scene({scratch_file("model.stl", bytes)})); }

/// Each line "=== NAME" begins a file, since no mutation would get past a ZIP file's checksums. One whose
/// name ends in ".zip" holds all that follow.
std::string zipped(std::string_view bytes, int depth = 0) {
  std::vector<ArchiveEntry> entries;
  while (bytes.starts_with("=== ")) {
    const std::string name(bytes.substr(4, bytes.find('\n') - 4));
    bytes.remove_prefix(std::min(name.size() + 5, bytes.size()));
    const bool nests = name.ends_with(".zip") && depth < 8;
    const size_t size = nests ? bytes.size() : std::min(bytes.find("\n=== "), bytes.size() - 1) + 1;
    if (!name.empty() && name[0] != '\0')
      entries.push_back({name, nests ? zipped(bytes, depth + 1) : std::string(bytes.substr(0, size))});
    bytes.remove_prefix(size);
  }
  return archive_bytes(entries, "zip", "compression=store");
}

void parse_3mf(std::string_view bytes) {
  check_scene(load_scene({scratch_file("model.3mf", zipped(bytes))}));
}

void parse_archive(std::string_view bytes) {
  const Scene scene = load_scene({scratch_file("model.zip", zipped(bytes))});
  check_scene(scene);
  for (const std::string& warning : scene.warnings)
    promise(warning.find("/raykiln-unpacked-") == std::string::npos || bytes.find("unpacked-") < bytes.size(),
            "no warning names the temporary folder");
}

/// From the first "newmtl" on, the bytes are the MTL file. A model with tags is subdivided.
void parse_obj_and_mtl(std::string_view bytes) {
  const size_t split = std::min(bytes.find("newmtl"), bytes.size());
  scratch_file("model.mtl", bytes.substr(split));
  std::vector<std::string> sets;
  if (bytes.find("\nt ") < split) sets.emplace_back("model.model.subdivide=1");
  check_scene(load_scene({scratch_file("model.obj", bytes.substr(0, split))}, sets));
}

void parse_animated(std::string_view name, std::string_view bytes) {
  Scene scene = load_scene({scratch_file(name, bytes)});
  check_scene(scene);
  set_time(scene, duration(scene) * 0.6);
  check_scene(scene);
}

void parse_gltf(std::string_view bytes) { parse_animated("model.gltf", bytes); }
void parse_fbx(std::string_view bytes) { parse_animated("model.fbx", bytes); }
void parse_dae(std::string_view bytes) { parse_animated("model.dae", bytes); }

/// The first byte gives the stride, and the next two the count.
void parse_meshopt_stream(std::string_view bytes) {
  if (bytes.size() < 3) return;
  const size_t stride = 4 + uint8_t(bytes[0]) % 64 * 4,
               count = uint8_t(bytes[1]) | uint8_t(bytes[2]) % 16 << 8;
  std::string elements(stride * count, '\0'), again(elements.size(), '\1');
  const bool is_sound = gltf::decode_meshopt_version_1(bytes.substr(3), stride, elements);
  gltf::decode_meshopt_version_1(bytes.substr(3), stride, again);
  promise(!is_sound || elements == again, "a sound stream fills every element");
  if (stride <= 8) gltf::apply_meshopt_color_filter(stride, elements);
}

/// The checksum is added here, since no mutation would get past it.
void parse_sealed_checkpoint(std::string_view bytes) {
  const std::string_view header = bytes.substr(0, 64), pixels = bytes.substr(header.size());
  const uint64_t checksum = XXH64(header.data(), header.size(), XXH64(pixels.data(), pixels.size(), 0));
  const std::string file = std::string(bytes).append(reinterpret_cast<const char*>(&checksum), 8);
  const Film film = parse_checkpoint(file, "saved").film;
  promise(count_samples(film).least >= 0, "counts are not negative");
  promise(film.kernel || resolve_film(film).pixels.size() == film.pixels.size(),
          "the film has its stated size");
}

/// Each line is one --set.
void parse_sets(std::string_view bytes) {
  SceneDescription description;
  description.add_model("/scene/teapot.obj");
  for (size_t end = 0; !bytes.empty(); bytes.remove_prefix(std::min(end + 1, bytes.size()))) {
    end = std::min(bytes.find('\n'), bytes.size());
    // No argument of a program can hold a zero byte.
    apply_override(parse_override(std::string(bytes.substr(0, end)).c_str()), description);
  }
  const std::string saved = format_for_saving(description, "/scene");
  try {
    promise(format_scene_file(parse_scene_file(saved, "/scene/saved.toml"), "/scene") == saved,
            "a saved scene reads back the same:\n" + saved);
  } catch (const Error& error) {
    promise(false, fmt::format("a saved scene reads back: {}\n{}", error.what(), saved));
  }
}

void check_picture(const Picture& picture) {
  const auto is_filled = [](const auto& image) {
    return !image.pixels.empty() && image.pixels.size() == size_t(image.size.x) * image.size.y;
  };
  promise(std::visit(is_filled, picture.image), "a picture has its stated size");
}

void parse_dds(std::string_view bytes) { check_picture(decode_dds(bytes, "a")); }
void parse_ktx2(std::string_view bytes) { check_picture(decode_ktx2(bytes, "a", PictureUse::color)); }
void parse_tiff(std::string_view bytes) { check_picture(decode_tiff(bytes, "a", PictureUse::color)); }
void parse_picture_tags(std::string_view bytes) {
  promise(warnings_for_tags(bytes, PictureUse::color).size() <= 3, "each kind of tag gives one warning");
}

void parse_light_profile(std::string_view bytes) {
  promise(std::ranges::all_of(parse_ies(bytes).values, [](float value) { return value >= 0 && value <= 1; }),
          "a profile lies between 0 and 1");
}

void parse_array(std::string_view bytes) {
  const NumberArray array = parse_npy(bytes);
  if (array.scalar.kind == Scalar::Kind::record) return;
  promise(parse_npy(encode_npy(array)).bytes == array.bytes, "an array survives saving");
  promise(converted(array, {}).count() == array.count(), "any numbers can be floats");
}

void parse_poses(std::string_view bytes) {
  for (const StoredPose& pose : read_poses(scratch_file("a.json", bytes))) {
    const CameraAxes axes =
        camera_axes(with_pose(with_pinhole({}, pose.lens, {8, 8}), pose.to_world, dvec3(0)));
    promise(is_finite_vector(axes.right + axes.up + axes.forward), "a pose gives a camera its axes");
  }
}

void rename_shader(std::string_view bytes) {
  promise(compute::with_private_names(bytes, "") == bytes, "only the suffix is added");
}

constexpr Target all_targets[] = {{"npy", parse_array},
                                  {"poses", parse_poses},
                                  {"shader", rename_shader},
                                  {"dds", parse_dds},
                                  {"ies", parse_light_profile},
                                  {"ktx2", parse_ktx2},
                                  {"tiff", parse_tiff},
                                  {"tags", parse_picture_tags},
                                  {"signatures", parse_signatures},
                                  {"obj", parse_obj_and_mtl},
                                  {"stl", parse_stl},
                                  {"3mf", parse_3mf},
                                  {"archive", parse_archive},
                                  {"gltf", parse_gltf},
                                  {"fbx", parse_fbx},
                                  {"dae", parse_dae},
                                  {"meshopt", parse_meshopt_stream},
                                  {"checkpoint", parse_sealed_checkpoint},
                                  {"set", parse_sets}};

}  // namespace

bool Target::accepts(std::string_view bytes) const {
  try {
    parse(bytes);
    return true;
  } catch (const Error& error) {
    promise(*error.what() != '\0', "a refusal says why");
    return false;
  }
}

std::span<const Target> targets() { return all_targets; }

}  // namespace raykiln::fuzz
