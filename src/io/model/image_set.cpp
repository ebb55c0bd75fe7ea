#include "io/model/image_set.h"

#include <algorithm>

#include "core/error.h"
#include "io/image/decoders.h"
#include "io/image/pixels.h"
#include "io/image/srgb.h"
#include "io/image_reader.h"
#include "io/input_file.h"
#include "io/model/udim.h"
#include "scene/downsample.h"

namespace raykiln {
namespace {

/// Under a limit on the size, no more images than this are in memory at their full size, however many
/// threads there are.
constexpr size_t max_full_size_images = 4;

bool is_normal_slot(MapSlot slot) { return slot == MapSlot::normal || slot == MapSlot::clearcoat_normal; }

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

/// For a UDIM tile that is missing among others: grey, flat, half rough, and neither metal nor a lamp.
ByteImage neutral_tile(MapSlot slot) {
  const u8vec4 texel = is_normal_slot(slot)        ? u8vec4(128, 128, 255, 255)
                       : slot == MapSlot::emission ? u8vec4(0, 0, 0, 255)
                       : holds_color(slot)         ? u8vec4(203, 203, 203, 255)
                                                   : u8vec4(0, 128, 0, 255);
  return ByteImage(ivec2(1), texel);
}

/// Drops the tiles that were not decoded if that is all of them, and otherwise fills them in.
void complete_tiles(TextureImage& image, MapSlot slot) {
  const auto is_empty = [](const auto& tile) { return bytes_in(tile.second) == 0; };
  if (std::ranges::all_of(image.tiles, is_empty)) image.tiles.clear();
  for (auto& tile : image.tiles)
    if (is_empty(tile)) tile.second = neutral_tile(slot);
}

}  // namespace

bool ImageSet::Entry::holds_color() const { return std::ranges::any_of(slots, raykiln::holds_color); }

ImageSet::Entry& ImageSet::add() {
  Entry& entry = entries_.emplace_back();
  by_image_[entry.image.get()] = &entry;
  return entry;
}

ImageSet::Source ImageSet::find_source(const Path& folder, const std::string& reference) {
  if (const std::optional<Path> path = finder_.find(folder, reference))
    return {path->lexically_normal().string(), *path, [file = *path] { return read_input(file); }};
  const std::string name = unicode_name(reference);
  return {.name = name,
          .failure = fmt::format("the texture \"{}\" {}", name, finder_.why_not_found(folder, reference))};
}

SharedImage ImageSet::file(const Path& folder, const std::string& reference) {
  const bool is_tiled = has_udim_token(reference);
  Source source = is_tiled ? Source{(folder / reference).string()} : find_source(folder, reference);
  SharedImage& known = by_name_[source.name];
  if (known) return known;
  Entry& entry = add();
  entry.folder = folder;
  entry.udim_pattern = is_tiled ? reference : udim_pattern_of_first_tile(reference).value_or("");
  if (!is_tiled) entry.sources[TextureImage::untiled] = std::move(source);
  return known = entry.image;
}

SharedImage ImageSet::embedded(std::string name, std::function<std::string()> bytes) {
  Entry& entry = add();
  entry.sources[TextureImage::untiled] = {.name = std::move(name), .bytes = std::move(bytes)};
  return entry.image;
}

SharedImage ImageSet::converted(const SharedImage& source, const ImageConversion& conversion) {
  if (!source) return nullptr;
  SharedImage& known = conversions_[{source.get(), conversion}];
  if (known) return known;
  Entry& entry = add();
  entry.original = &entry_of(source);
  entry.original->conversions.push_back(&entry);
  entry.conversion = conversion;
  return known = entry.image;
}

void ImageSet::note_uses(const Model& model) {
  for (const Material& material : model.materials)
    for (size_t i = 0; i < material.maps.size(); ++i) {
      if (!material.maps[i].image) continue;
      Entry* entry = &entry_of(material.maps[i].image);
      entry->slots.insert(MapSlot(i));
      for (; entry; entry = entry->original) {
        entry->is_needed = true;
        entry->is_normal_map |= is_normal_slot(MapSlot(i));
      }
    }
}

void ImageSet::find_tiles(const Model& model) {
  const auto root_of = [](Entry* entry) {
    while (entry->original) entry = entry->original;
    return entry;
  };
  std::set<const TextureImage*> images;
  for (Entry& entry : entries_)
    if (!entry.slots.empty() && !root_of(&entry)->udim_pattern.empty()) images.insert(entry.image.get());
  if (images.empty()) return;

  std::map<Entry*, std::set<int>> covered;
  for (auto& [image, tiles] : covered_udim_tiles(model, images))
    covered[root_of(by_image_.at(image))].merge(tiles);
  for (const auto& [entry, tiles] : covered) {
    const bool is_guess = !entry->sources.empty();
    if (is_guess && tiles == std::set{TextureImage::first_udim}) continue;
    std::map<int, Source> sources;
    for (const int tile : tiles)
      sources[tile] = find_source(entry->folder, udim_file_name(entry->udim_pattern, tile));
    // A name that ends in 1001 may just as well be that of one picture, which repeats.
    const auto is_found = [](const auto& source) { return bool(source.second.bytes); };
    if (!is_guess || std::ranges::all_of(sources, is_found)) entry->sources = std::move(sources);
  }
}

void ImageSet::store_tile(Entry& entry, int tile, AnyImage image) const {
  for (Entry* converted : entry.conversions)
    if (converted->is_needed) store_tile(*converted, tile, convert_image(image, converted->conversion));
  if (entry.slots.empty()) return;

  const bool is_color = entry.holds_color();
  if (const auto* floats = std::get_if<FloatImage>(&image)) {
    // Only emission may exceed 1. For the rest, 16 bits show no steps and take half the memory.
    if (entry.slots.contains(MapSlot::emission))
      change_pixels(image, [](vec4 texel) { return max(texel, 0.0f); });
    else
      image = convert_pixels(
          *floats, [&](vec4 texel) { return quantized<WordPixel>(is_color ? encode_srgb(texel) : texel); });
  }
  if (entry.slots.contains(MapSlot::alpha) && has_transparency(image)) entry.is_transparent = true;
  entry.image->tiles.at(tile) =
      max_side_ ? downsampled(std::move(image), *max_side_, is_color) : std::move(image);
}

void ImageSet::decode_tile(Entry& entry, int tile) const {
  Source& source = entry.sources.at(tile);
  Picture picture;
  {
    // A download that failed is an error, while a format that we lack need not keep the model shut.
    const std::string bytes = source.bytes();
    check_image_is_whole(bytes, source.name);
    try {
      picture =
          decode_picture(bytes, source.name, entry.holds_color() ? PictureUse::color : PictureUse::data);
    } catch (const CutOffError&) {
      throw;
    } catch (const Error& error) {
      source.failure = error.what();
      return;
    }
  }
  source.warnings = std::move(picture.warnings);
  if (entry.is_normal_map && picture.normal_channels)
    restore_normal_z(picture.image, *picture.normal_channels);
  store_tile(entry, tile, std::move(picture.image));
}

void ImageSet::decode_sources() {
  std::vector<std::pair<Entry*, int>> work;
  for (Entry& entry : entries_) {
    if (!entry.is_needed) continue;
    // Every tile gets its place now, so that threads only fill them. An original precedes its conversions.
    if (entry.original) entry.image->tiles = entry.original->image->tiles;
    for (const auto& [tile, source] : entry.sources) {
      entry.image->tiles.try_emplace(tile);
      if (source.bytes) work.emplace_back(&entry, tile);
    }
  }
  const size_t lanes = max_side_ ? std::min(work.size(), max_full_size_images) : work.size();
  parallel_for(lanes, 1, [&](size_t lane) {
    for (size_t i = lane; i < work.size(); i += lanes) decode_tile(*work[i].first, work[i].second);
  });
  for (Entry& entry : entries_)
    if (!entry.slots.empty()) complete_tiles(*entry.image, *entry.slots.begin());
}

void ImageSet::report(Model& model) const {
  std::map<std::string, std::vector<std::string>> names_by_warning;
  for (const Entry& entry : entries_) {
    if (!entry.is_needed) continue;
    std::vector<std::string> failures;
    for (const auto& [tile, source] : entry.sources) {
      if (!source.path.empty()) model.files.push_back(source.path);
      if (!source.failure.empty()) failures.push_back(source.failure);
      for (const std::string& warning : source.warnings) names_by_warning[warning].push_back(source.name);
    }
    if (failures.empty()) continue;
    const std::string others = fmt::format(", and for {} more of its UDIM tiles", failures.size() - 1);
    model.warnings.push_back(failures[0] + "; a plain surface stands in" +
                             (failures.size() > 1 ? others : ""));
  }
  for (const auto& [warning, names] : names_by_warning) {
    const std::string others = fmt::format(" (and {} more)", names.size() - 1);
    model.warnings.push_back(fmt::format("{}{}: {}", names[0], names.size() > 1 ? others : "", warning));
  }
}

void ImageSet::decode(Model& model) {
  note_uses(model);
  find_tiles(model);
  decode_sources();
  report(model);
  for (Material& material : model.materials) {
    for (size_t slot = 0; slot < material.maps.size(); ++slot)
      if (material.maps[slot].image && material.maps[slot].image->tiles.empty())
        use_neutral_stand_in(material, MapSlot(slot));
    // Rays would otherwise stop to read a map that cuts nothing out.
    TextureMap& alpha = material.map(MapSlot::alpha);
    if (alpha.image && !entry_of(alpha.image).is_transparent) alpha = {};
    if (alpha.image && material.alpha_mode == AlphaMode::opaque) material.alpha_mode = AlphaMode::blend;
  }
}

}  // namespace raykiln
