#include "io/poses_file.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numbers>

#include "core/error.h"
#include "core/log.h"
#include "io/gltf/json.h"
#include "io/image_writer.h"
#include "io/input_file.h"
#include "io/model/readers.h"

namespace raykiln {
namespace {

using OrderedJson = nlohmann::ordered_json;

constexpr double longest_posed_side = 32768;

/// A frame's own value of a key, or else the file's.
struct FrameKeys {
  gltf::Json operator[](std::string_view key) const { return frame[key] ? frame[key] : root[key]; }

  gltf::Json frame, root;
};

dmat4 read_pose_matrix(const gltf::Json& rows) {
  if (rows.size() != 3 && rows.size() != 4) rows.fail("expected 4 rows of 4 numbers");
  dmat4 transposed(1);
  for (size_t row = 0; row < rows.size(); ++row) rows.item(row).numbers(&transposed[int(row)].x, 4);
  try {
    with_pose({}, transpose(transposed), {});
  } catch (const Error& error) {
    rows.fail(error.what());
  }
  return transpose(transposed);
}

void read_lens(const FrameKeys& keys, StoredPose& pose) {
  pose.has_size = keys["w"] && keys["h"];
  const dvec2 size = pose.has_size ? dvec2(keys["w"].number(), keys["h"].number()) : dvec2(1);
  if (!(std::min(size.x, size.y) >= 1 && std::max(size.x, size.y) <= longest_posed_side))
    keys.frame.fail(fmt::format("w and h must be from 1 to {}", longest_posed_side));
  pose.lens = {round(size), dvec2(1), size / 2.0};
  pose.orthographic_height = keys["orthographic_height"].number();
  if (pose.orthographic_height > 0) return;

  const auto focal = [&](const char* length, const char* angle, double side) {
    if (pose.has_size && keys[length]) return keys[length].number();
    return keys[angle] ? side / (2 * std::tan(keys[angle].number() / 2)) : 0;
  };
  if (!keys["camera_angle_x"] && !(pose.has_size && keys["fl_x"]))
    keys.frame.fail("the lens is missing: give camera_angle_x, or fl_x with w and h");
  if (!(pose.has_size && keys["fl_x"]) && keys["camera_angle_x"].number() >= std::numbers::pi)
    keys["camera_angle_x"].fail("expected radians, below pi");
  pose.lens.focal = dvec2(focal("fl_x", "camera_angle_x", size.x));
  if (pose.has_size) {
    if (const double own = focal("fl_y", "camera_angle_y", size.y); own != 0) pose.lens.focal.y = own;
    pose.lens.centre = {keys["cx"].number(size.x / 2), keys["cy"].number(size.y / 2)};
  }
  try {
    with_pinhole({}, pose.lens, pose.lens.size);
  } catch (const Error& error) {
    keys.frame.fail(error.what());
  }
}

bool is_pinhole(const FrameKeys& keys) {
  const std::string_view model = keys["camera_model"].text();
  return model.find("FISHEYE") == std::string_view::npos && model != "EQUIRECTANGULAR" &&
         std::ranges::all_of(std::array{"k1", "k2", "k3", "k4", "p1", "p2"},
                             [&](const char* key) { return keys[key].number() == 0; });
}

OrderedJson rows_of(const dmat4& matrix, int rows, int columns) {
  OrderedJson all;
  for (int row = 0; row < rows; ++row)
    for (int column = 0; column < columns; ++column) all[row][column] = matrix[column][row] + 0.0;
  return all;
}

OrderedJson lens_keys(const Camera& camera, const Pinhole& lens) {
  OrderedJson keys{{"w", lens.size.x}, {"h", lens.size.y}};
  if (camera.orthographic_height > 0) return keys += {"orthographic_height", camera.orthographic_height};
  keys.update({{"camera_angle_x", 2 * std::atan(lens.size.x / (2 * lens.focal.x))},
               {"fl_x", lens.focal.x},
               {"fl_y", lens.focal.y},
               {"cx", lens.centre.x},
               {"cy", lens.centre.y}});
  return keys;
}

OrderedJson opencv_keys(const Camera& camera, const Pinhole& lens) {
  const dmat4 view = opencv_world_to_camera(camera);
  OrderedJson keys{{"R", rows_of(view, 3, 3)}, {"t", {view[3].x + 0.0, view[3].y + 0.0, view[3].z + 0.0}}};
  // OpenCV counts from the middle of the first pixel.
  if (camera.orthographic_height == 0)
    keys["K"] = {
        {lens.focal.x, 0.0, lens.centre.x - 0.5}, {0.0, lens.focal.y, lens.centre.y - 0.5}, {0.0, 0.0, 1.0}};
  return keys;
}

OrderedJson file_keys(const std::vector<Path>& files, const Path& folder) {
  OrderedJson keys = OrderedJson::object();
  const auto name = [&](const Path& file) {
    return (real_folder_of(file) / file.filename()).lexically_proximate(folder).generic_string();
  };
  // NeRF's readers want 8 bits.
  const auto shown = std::ranges::find_if(
      files, [](const Path& file) { return is_writable_image(file) && !holds_linear_values(file); });
  const auto layers = std::ranges::find(files, ".exr", lowercase_extension);
  if (!files.empty()) keys["file_path"] = name(shown != files.end() ? *shown : files[0]);
  if (layers != files.end()) keys["layers_path"] = name(*layers);
  return keys;
}

/// An ordered object would search all of its keys for each new one.
OrderedJson id_table(const Words& names) {
  OrderedJson::object_t table;
  table.reserve(names.size());
  for (const std::string& name : names)
    table.Container::emplace_back(std::to_string(table.size() + 1), unicode_name(name));
  return table;
}

}  // namespace

std::string id_table_json(const Words& names) { return id_table(names).dump(-1, ' ', true); }

std::vector<StoredPose> read_poses(const Path& file) {
  const std::string text = without_signature(read_input(file));
  try {
    const auto document = gltf::parse_json(text, file);
    const gltf::Json root(document.get(), document.get());
    std::vector<StoredPose> poses;
    bool are_pinholes = true;
    for (const gltf::Json& frame : root.required("frames").items()) {
      std::string picture(frame["file_path"].text());
      std::ranges::replace(picture, '\\', '/');
      StoredPose& pose = poses.emplace_back(
          StoredPose{Path(picture).stem().string(), read_pose_matrix(frame.required("transform_matrix"))});
      read_lens({frame, root}, pose);
      are_pinholes &= is_pinhole({frame, root});
    }
    if (poses.empty()) throw Error("it has no frames");
    if (!are_pinholes) log::warning("{}: its lenses distort, and are rendered as pinholes", file.string());
    return poses;
  } catch (const PlacedError&) {
    throw;
  } catch (const Error& error) {
    throw Error("{}: {}", file.string(), error.what());
  }
}

void write_poses(const Path& file, const std::vector<PosedImage>& images, const IdTables& ids, ivec2 size,
                 ivec2 corner, ivec2 extent) {
  const Path folder = real_folder_of(file);
  OrderedJson root = OrderedJson::object(), frames = OrderedJson::array();
  std::vector<OrderedJson> lenses;
  for (const PosedImage& image : images) {
    Pinhole lens = pinhole_of(image.camera, size);
    lens = {extent, lens.focal, lens.centre - dvec2(corner)};
    lenses.push_back(lens_keys(image.camera, lens));
    OrderedJson frame = file_keys(image.files, folder);
    if (image.frame) frame["frame"] = *image.frame;
    frame["transform_matrix"] = rows_of(camera_to_world(image.camera), 4, 4);
    frame["opencv"] = opencv_keys(image.camera, lens);
    frames.push_back(std::move(frame));
  }
  // Nerfstudio ignores a frame's own lens if the file has one.
  if (!lenses.empty() && std::ranges::count(lenses, lenses[0]) == std::ssize(lenses))
    root.update(lenses[0]);
  else
    for (size_t i = 0; i < lenses.size(); ++i) frames[i].update(lenses[i]);
  root["objects"] = id_table(ids.objects);
  root["materials"] = id_table(ids.materials);
  root["frames"] = std::move(frames);
  write_file_atomically(file, root.dump(2, ' ', false, OrderedJson::error_handler_t::replace) + "\n");
}

}  // namespace raykiln
