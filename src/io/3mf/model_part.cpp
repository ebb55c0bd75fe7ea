#include "io/3mf/model_part.h"

#include <cmath>

#include "core/text.h"
#include "io/3mf/xml.h"
#include "io/input_file.h"
#include "io/limits.h"

namespace raykiln::threemf {
namespace {

double millimetres_in(std::string_view unit) {
  static const std::map<std::string_view, double> units{
      {"", 1},        {"micron", 0.001}, {"millimeter", 1}, {"centimeter", 10},
      {"inch", 25.4}, {"foot", 304.8},   {"meter", 1000}};
  const auto found = units.find(lowercase(trim(unit)));
  if (found == units.end()) throw Error("there is no unit \"{}\"", unit.substr(0, 40));
  return found->second;
}

/// The warning for an element of an extension that changes the look and is not read.
const char* unread_extension(std::string_view element) {
  if (element == "beamlattice") return "beam lattices are skipped";
  if (element == "slicestack") return "slices are skipped, and the mesh that comes with them is shown";
  if (element == "booleanshape") return "boolean operations are skipped, and their base objects are shown";
  if (element == "displacementmesh") return "displacement is skipped";
  if (element == "mirrormesh" || element == "mirromesh") return "mirrored meshes are skipped";
  if (element == "volumedata" || element == "levelset") return "volumetric data and level sets are skipped";
  return nullptr;
}

Wrap tile_style(std::string_view style) {
  return style == "mirror" ? Wrap::mirror : style == "clamp" || style == "none" ? Wrap::clamp : Wrap::repeat;
}

float unit_value(double value) { return value > 0 ? float(std::min(value, 1.0)) : 0; }

/// Reflectance at normal incidence, relative to that of the default index of refraction.
vec3 relative_specular(vec4 color) { return vec3(color) / 0.04f; }

Material translucent_display(const Tag& tag) {
  Material material{.base_color = vec3(1), .roughness = unit_value(tag.number("roughness", 0)), .ior = 1};
  material.transmission = 1;
  std::vector<double> attenuation = tag.numbers("attenuation");
  attenuation.resize(3, 0);
  // The coefficients are for a metre.
  for (int i = 0; i < 3; ++i) material.attenuation_color[i] = unit_value(std::exp(-attenuation[i] / 1000));
  if (const auto indices = tag.numbers("refractiveindex"); !indices.empty())
    material.ior = 1000 * unit_value(indices[indices.size() / 2] / 1000);
  return material;
}

class PartParser final : public XmlHandler {
 public:
  bool start(const Tag& tag) override {
    if (object_ && tag.name == "triangle" && tag.parent == "triangles") {
      add_triangle(tag);
    } else if (object_ && tag.name == "vertex" && tag.parent == "vertices") {
      add_vertex(tag);
    } else if (tag.parent.empty()) {
      if (tag.name != "model") throw Error("this is no 3MF model: it begins with <{}>", tag.name);
      scale_ = millimetres_in(tag.text("unit"));
    } else if (tag.parent == "resources") {
      start_resource(tag);
    } else if (tag.name == "item" && tag.parent == "build") {
      add_placement(tag, part.build);
    } else if (object_) {
      return add_to_object(tag);
    } else if (group_) {
      add_to_group(tag);
    } else if (display_) {
      add_to_display(tag);
    }
    return false;
  }

  void text(std::string_view text) override { object_->is_modifier |= lowercase(text) == "true"; }

  ModelPart part;

 private:
  using Kind = PropertyGroup::Kind;

  void add_vertex(const Tag& tag) {
    if (object_->positions.size() == limits::mesh_vertices)
      throw Error("a mesh has more than {} vertices", limits::mesh_vertices);
    object_->positions.push_back(scale_ * dvec3(tag.number("x"), tag.number("y"), tag.number("z")));
  }

  void add_triangle(const Tag& tag) {
    std::vector<uvec3>& triangles = object_->triangles;
    if (triangles.size() == limits::mesh_triangles)
      throw Error("a mesh has more than {} triangles", limits::mesh_triangles);
    uvec3 corners(absent), indices(absent);
    uint32_t group = absent;
    tag.for_each([&](std::string_view name, std::string_view value) {
      if (value.empty()) return;
      if (name.size() == 2 && name[1] >= '1' && name[1] <= '3') {
        if (name[0] == 'v') corners[name[1] - '1'] = parse_index(value);
        if (name[0] == 'p') indices[name[1] - '1'] = parse_index(value);
      } else if (name == "pid") {
        group = parse_index(value);
      } else if (name == "paint_color" || name == "mmu_segmentation") {
        object_->paint.emplace_hint(object_->paint.end(), triangles.size(), value);
      }
    });
    const uint32_t largest = max_component(corners);
    if (largest == absent) throw Error("<triangle> lacks \"v1\", \"v2\" or \"v3\"");
    if (largest >= object_->positions.size())
      throw Error("vertex index {} is out of range; there are {}", largest, object_->positions.size());
    if (group != absent || indices.x != absent) {
      object_->triangle_properties.resize(triangles.size());
      object_->triangle_properties.push_back(completed(group, indices));
    }
    triangles.push_back(corners);
  }

  Properties completed(uint32_t group, uvec3 indices) const {
    const Properties& inherited = object_->properties;
    if (group == absent) group = inherited.group;
    if (indices.x == absent) indices.x = group == inherited.group ? inherited.indices.x : 0;
    if (indices.y == absent || indices.z == absent) indices = uvec3(indices.x);
    return {group, indices};
  }

  void add_placement(const Tag& tag, std::vector<Placement>& placements) const {
    if (placements.size() == limits::objects) throw Error("it has more than {} objects", limits::objects);
    Placement& placement =
        placements.emplace_back(Placement{std::string(tag.text("path")), tag.index("objectid")});
    const std::vector<double> numbers = tag.numbers("transform");
    if (numbers.empty()) return;
    if (numbers.size() != 12) throw Error("a transform has {} of 12 numbers", numbers.size());
    for (int i = 0; i < 12; ++i) placement.transform[i / 3][i % 3] = numbers[i] * (i < 9 ? 1 : scale_);
  }

  bool add_to_object(const Tag& tag) {
    if (const char* warning = unread_extension(tag.name)) part.warnings.insert(warning);
    if (tag.name == "component" || tag.name == "booleanshape") add_placement(tag, object_->components);
    if (tag.name != "metadata" || tag.parent != "metadatagroup") return false;
    const std::string_view key = tag.text("name");
    return key == "cura:anti_overhang_mesh" || key == "cura:cutting_mesh" || key == "cura:infill_mesh" ||
           key == "cura:support_mesh";
  }

  template <class Resource>
  static Resource& add_resource(std::map<uint32_t, Resource>& resources, const Tag& tag) {
    if (resources.size() == limits::objects) throw Error("it has more than {} resources", limits::objects);
    const auto [resource, is_new] = resources.try_emplace(tag.index("id"));
    if (!is_new) throw Error("two resources have the id {}", resource->first);
    return resource->second;
  }

  void start_resource(const Tag& tag) {
    static const std::map<std::string_view, Kind> kinds{{"basematerials", Kind::base_materials},
                                                        {"colorgroup", Kind::colors},
                                                        {"texture2dgroup", Kind::texture_coordinates},
                                                        {"compositematerials", Kind::composites},
                                                        {"multiproperties", Kind::layers}};
    object_ = nullptr;
    group_ = nullptr;
    display_ = nullptr;
    if (tag.name == "object") {
      object_ = &add_resource(part.objects, tag);
      object_->name = unicode_name(tag.text("name"));
      object_->is_other = tag.text("type") == "other";
      object_->properties = {tag.find_index("pid").value_or(absent),
                             uvec3(tag.find_index("pindex").value_or(0))};
    } else if (const auto kind = kinds.find(tag.name); kind != kinds.end()) {
      start_group(tag, kind->second);
    } else if (tag.name == "texture2d") {
      const std::string_view u = tag.text("tilestyleu"), v = tag.text("tilestylev");
      add_resource(part.textures, tag) = {
          std::string(tag.text("path")),
          {.wrap_u = tile_style(u), .wrap_v = tile_style(v), .nearest = tag.text("filter") == "nearest"},
          u == "none" || v == "none"};
    } else if (tag.name.ends_with("displayproperties")) {
      start_display(tag);
    } else if (const char* warning = unread_extension(tag.name)) {
      part.warnings.insert(warning);
    }
  }

  void start_group(const Tag& tag, Kind kind) {
    group_ = &add_resource(part.groups, tag);
    group_->kind = kind;
    group_->display = tag.find_index("displaypropertiesid").value_or(absent);
    if (kind == Kind::texture_coordinates) group_->source = tag.index("texid");
    if (kind == Kind::composites) group_->source = tag.index("matid");
    group_->members = tag.indices(kind == Kind::layers ? "pids" : "matindices");
    if (group_->members.size() > limits::property_layers)
      throw Error("<{}> combines more than {} properties", tag.name, limits::property_layers);
    for (const std::string_view method : split_words(tag.text("blendmethods")))
      group_->multiplies.push_back(method == "multiply");
    group_->multiplies.resize(group_->members.size());
  }

  void add_to_group(const Tag& tag) {
    if (tag.name == "base") {
      group_->names.push_back(unicode_name(tag.text("name")));
      group_->colors.push_back(tag.color("displaycolor", vec4(Material().base_color, 1)));
    }
    if (tag.name == "color") group_->colors.push_back(tag.color("color"));
    if (tag.name == "tex2coord")
      group_->uvs.emplace_back(clamp(dvec2(tag.number("u"), 1 - tag.number("v")), -1e18, 1e18));
    if (tag.name == "composite") group_->shares.push_back(tag.numbers("values"));
    if (tag.name == "multi") group_->layer_indices.push_back(tag.indices("pindices"));
  }

  void start_display(const Tag& tag) {
    display_ = &add_resource(part.displays, tag);
    display_->is_specular = tag.name.starts_with("pbspecular");
    if (!tag.name.ends_with("texturedisplayproperties")) return;
    Material& material = add_display_entry({}, tag);
    if (display_->is_specular) {
      display_->metallic_texture = tag.index("speculartextureid");
      display_->roughness_texture = tag.index("glossinesstextureid");
      material.base_color = tag.color("diffusefactor", vec4(1));
      material.specular_color = relative_specular(tag.color("specularfactor", vec4(1)));
      material.roughness = 1 - unit_value(tag.number("glossinessfactor", 1));
    } else {
      display_->metallic_texture = tag.index("metallictextureid");
      display_->roughness_texture = tag.index("roughnesstextureid");
      material.base_color = tag.color("basecolorfactor", vec4(1));
      material.metallic = unit_value(tag.number("metallicfactor", 1));
      material.roughness = unit_value(tag.number("roughnessfactor", 1));
    }
  }

  void add_to_display(const Tag& tag) {
    Material material{.base_color = vec3(1)};
    if (tag.name == "pbmetallic") {
      material.metallic = unit_value(tag.number("metallicness", 0));
      material.roughness = unit_value(tag.number("roughness", 1));
    } else if (tag.name == "pbspecular") {
      material.specular_color = relative_specular(tag.color("specularcolor", vec4(0.04f)));
      material.roughness = 1 - unit_value(tag.number("glossiness", 0));
    } else if (tag.name == "translucent") {
      material = translucent_display(tag);
    } else {
      return;
    }
    add_display_entry(std::move(material), tag);
  }

  Material& add_display_entry(Material material, const Tag& tag) {
    if (++display_entries_ > limits::print_materials)
      throw Error("it has more than {} display properties", limits::print_materials);
    material.name = unicode_name(tag.text("name"));
    return display_->entries.emplace_back(std::move(material));
  }

  double scale_ = 1;
  size_t display_entries_ = 0;
  ObjectResource* object_ = nullptr;
  PropertyGroup* group_ = nullptr;
  DisplayProperties* display_ = nullptr;
};

}  // namespace

ModelPart parse_model_part(ArchiveReader& file) {
  PartParser parser;
  parse_xml(file, parser);
  return std::move(parser.part);
}

}  // namespace raykiln::threemf
