#include "io/model/image_set.h"

#include "core/error.h"
#include "core/parallel.h"
#include "io/image/decoders.h"
#include "io/image_reader.h"
#include "io/input_file.h"

namespace raykiln {
namespace {

bool is_colour_slot(MapSlot slot) {
  return slot == MapSlot::base_color || slot == MapSlot::emission || slot == MapSlot::specular_color ||
         slot == MapSlot::sheen_color || slot == MapSlot::diffuse_transmission_color;
}

/// A factor beside a map is mostly 1, which alone would make the whole surface white, metal or a lamp.
void use_neutral_stand_in(Material& material, MapSlot slot) {
  const Material neutral;
  material.map(slot) = {};
  if (slot == MapSlot::base_color && material.base_color == vec3(1)) material.base_color = neutral.base_color;
  if (slot == MapSlot::base_color && material.phong.diffuse == vec3(1))
    material.phong.diffuse = neutral.base_color;
  if (slot == MapSlot::metallic && material.metallic == 1) material.metallic = neutral.metallic;
  if (slot == MapSlot::roughness && material.roughness == 1) material.roughness = neutral.roughness;
  if (slot == MapSlot::specular_color) material.specular_color = min(material.specular_color, vec3(1));
  if (slot == MapSlot::emission) material.emission = neutral.emission;
}

}  // namespace

ImageSet::Entry& ImageSet::add() {
  Entry& entry = entries_.emplace_back();
  by_image_[entry.image.get()] = &entry;
  return entry;
}

SharedImage ImageSet::file(const Path& folder, const std::string& reference) {
  const std::optional<Path> path = finder_.find(folder, reference);
  const std::string name = path ? path->lexically_normal().string() : unicode_name(reference);
  SharedImage& known = by_name_[name];
  if (known) return known;
  Entry& entry = add();
  entry.name = name;
  if (path) {
    entry.path = *path;
    entry.bytes = [file = *path] { return read_input(file); };
  } else {
    entry.failure = fmt::format("the texture \"{}\" {}", name, finder_.why_not_found(folder, reference));
  }
  return known = entry.image;
}

SharedImage ImageSet::embedded(std::string name, std::function<std::string()> bytes) {
  Entry& entry = add();
  entry.name = std::move(name);
  entry.bytes = std::move(bytes);
  return entry.image;
}

SharedImage ImageSet::converted(const SharedImage& source, const ImageConversion& conversion) {
  if (!source) return nullptr;
  SharedImage& known = conversions_[{source.get(), conversion}];
  if (known) return known;
  Entry& entry = add();
  entry.source = &entry_of(source);
  entry.conversion = conversion;
  return known = entry.image;
}

void ImageSet::fill(Entry& entry) {
  if (entry.source && !entry.source->image->pixels.empty())
    *entry.image = convert_image(*entry.source->image, entry.conversion);
  if (entry.bytes) {
    // A download that failed is an error, while a format that we lack need not keep the model shut.
    const std::string bytes = entry.bytes();
    check_image_is_whole(bytes, entry.name);
    try {
      *entry.image = decode_image(bytes, entry.name, entry.srgb);
    } catch (const CutOffError&) {
      throw;
    } catch (const Error& error) {
      entry.failure = error.what();
    }
  }
  entry.transparent = has_transparency(*entry.image);
}

void ImageSet::decode(Model& model) {
  for (const Material& material : model.materials)
    for (size_t slot = 0; slot < material.maps.size(); ++slot) {
      if (!material.maps[slot].image) continue;
      Entry& entry = entry_of(material.maps[slot].image);
      entry.used = true;
      entry.srgb |= is_colour_slot(MapSlot(slot));
      if (entry.source) entry_of(entry.source->image).used = true;
    }

  for (const bool conversions : {false, true})
    parallel_for(entries_.size(), 1, [&](size_t i) {
      if (entries_[i].used && (entries_[i].source != nullptr) == conversions) fill(entries_[i]);
    });

  for (const Entry& entry : entries_) {
    if (entry.used && !entry.path.empty()) model.files.push_back(entry.path);
    if (entry.used && !entry.failure.empty())
      model.warnings.push_back(entry.failure + "; a plain surface stands in");
  }
  for (Material& material : model.materials) {
    for (size_t slot = 0; slot < material.maps.size(); ++slot)
      if (material.maps[slot].image && material.maps[slot].image->pixels.empty())
        use_neutral_stand_in(material, MapSlot(slot));
    // Rays would otherwise stop to read a map that cuts nothing out.
    TextureMap& alpha = material.map(MapSlot::alpha);
    if (alpha.image && !entry_of(alpha.image).transparent) alpha = {};
  }
}

}  // namespace raykiln
