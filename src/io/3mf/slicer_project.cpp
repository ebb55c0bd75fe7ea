#include "io/3mf/slicer_project.h"

#include <nlohmann/json.hpp>

#include "core/text.h"
#include "io/3mf/xml.h"
#include "io/input_file.h"
#include "io/limits.h"

namespace raykiln::threemf {
namespace {

Volume::Role volume_role(std::string_view type) {
  if (type == "negative_part" || type == "NegativeVolume") return Volume::Role::negative;
  if (type == "modifier_part" || type == "ParameterModifier") return Volume::Role::modifier;
  if (type.starts_with("support_") || type.starts_with("Support") || type.starts_with("Seam"))
    return Volume::Role::support_control;
  return Volume::Role::solid;
}

class ObjectSettingsParser final : public XmlHandler {
 public:
  explicit ObjectSettingsParser(SlicerProject& project) : project_(project) {}

  bool start(const Tag& tag) override {
    if (tag.parent == "config") {
      object_ = tag.name == "object" ? &project_.objects[tag.index("id")] : nullptr;
      volume_ = nullptr;
    } else if (object_ && tag.name == "part") {
      volume_ = &object_->parts.emplace_back(
          Volume{.role = volume_role(tag.text("subtype")), .object = tag.index("id")});
    } else if (object_ && tag.name == "volume") {
      volume_ = &object_->ranges.emplace_back(
          Volume{.first = tag.index("firstid"), .end = tag.index("lastid") + size_t(1)});
    } else if (object_ && tag.name == "metadata") {
      set(tag.text("key"), tag.text("value"), tag.parent == "object" ? nullptr : volume_);
    }
    return false;
  }

 private:
  void set(std::string_view key, std::string_view value, Volume* volume) {
    if (key == "name") (volume ? volume->name : object_->name) = unicode_name(value);
    if (key == "extruder" && !value.starts_with('-'))
      (volume ? volume->filament : object_->filament) = parse_index(value);
    if (volume && key == "modifier" && value == "1" && volume->role == Volume::Role::solid)
      volume->role = Volume::Role::modifier;
    if (volume && (key == "volume_type" || key == "part_type")) volume->role = volume_role(value);
  }

  SlicerProject& project_;
  SlicerObject* object_ = nullptr;
  Volume* volume_ = nullptr;
};

/// Looks for changes of colour or filament at some height, for the whole plate or for one object.
class HeightChangeFinder final : public XmlHandler {
 public:
  bool start(const Tag& tag) override {
    if (tag.name == "layer" || tag.name == "code")
      found |= tag.text("type") == "0" || tag.text("type") == "2";
    return tag.name == "option" && tag.text("opt_key") == "extruder";
  }
  void text(std::string_view text) override { found |= text != "0"; }

  bool found = false;
};

std::string read_settings(ArchiveReader& file) {
  std::string text;
  for (std::string block; file.read_block(block, 1 << 20);)
    if ((text += block).size() > limits::slicer_settings_bytes)
      throw Error("{} has more than {} bytes", file.name(), limits::slicer_settings_bytes);
  return text;
}

std::vector<std::optional<vec3>> bambu_filaments(ArchiveReader& file) {
  const auto settings = nlohmann::json::parse(read_settings(file), nullptr, false);
  if (!settings.is_object()) throw Error("{} is not JSON", file.name());
  std::vector<std::optional<vec3>> colors;
  if (const auto list = settings.find("filament_colour"); list != settings.end())
    for (const auto& color : *list)
      colors.emplace_back(parse_color(color.is_string() ? color.get<std::string>() : ""));
  return colors;
}

/// From lines such as `; extruder_colour = "";#FF8000`. An extruder's colour overrules its filament's.
std::vector<std::optional<vec3>> prusa_filaments(ArchiveReader& file) {
  const std::string text = read_settings(file);
  std::vector<std::optional<vec3>> colors;
  for (const std::string_view key : {"; filament_colour =", "; extruder_colour ="}) {
    const size_t at = text.find(key);
    if (at == std::string::npos) continue;
    std::string list = text.substr(at + key.size(), text.find('\n', at) - at - key.size());
    std::erase(list, '"');
    for (size_t start = 0, i = 0; start <= list.size(); ++i) {
      const size_t end = std::min(list.find(';', start), list.size());
      colors.resize(std::max(colors.size(), i + 1));
      if (const auto color = parse_color(std::string_view(list).substr(start, end - start)))
        colors[i] = *color;
      start = end + 1;
    }
  }
  return colors;
}

}  // namespace

void SlicerProject::read(ArchiveReader& file) try {
  const std::string name = lowercase(file.name());
  if (!name.starts_with("metadata/")) return;
  has_gcode |= name.ends_with(".gcode");
  if (name == "metadata/project_settings.config") {
    filaments = bambu_filaments(file);
  } else if (name == "metadata/slic3r_pe.config") {
    filaments = prusa_filaments(file);
  } else if (name == "metadata/model_settings.config" || name == "metadata/slic3r_pe_model.config") {
    ObjectSettingsParser parser(*this);
    parse_xml(file, parser);
  } else if (name.ends_with("custom_gcode_per_layer.xml") || name.ends_with("layer_config_ranges.xml") ||
             name.ends_with("custom_gcode_per_print_z.xml")) {
    HeightChangeFinder finder;
    try {
      parse_xml(file, finder);
    } catch (const ArchiveLimitError&) {
      throw;
    } catch (const Error&) {
      // PrusaSlicer writes a root element for each bed, which is not XML. The first has been read.
      if (!finder.found) return;
    }
    if (finder.found) warnings.insert("changes of filament at a height are not shown");
  }
} catch (const ArchiveLimitError&) {
  throw;
} catch (const Error& error) {
  warnings.insert(fmt::format("some of the slicer's colours and volumes are ignored: {}", error.what()));
}

}  // namespace raykiln::threemf
