#include "session/film/parts.h"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/parallel.h"
#include "session/film/light_layers.h"
#include "session/render_job.h"

namespace raykiln {
namespace {

constexpr int part_version = 1;
constexpr double max_part_samples = 1 << 24;
constexpr size_t max_listed_parts = 12;
/// Parts from raykiln 0.1.0 lack it.
constexpr const char* details_attribute = "raykiln.part.details";

static_assert(sizeof(RkGuide) == 12 * sizeof(float), "other guides need another version of the format");

struct PartHeader {
  Path file;
  Part part;
  int total_samples = 0, guide_samples = 0;
  ivec2 size{0};
  ImageMetadata metadata;
};

PartHeader read_part_header(const Path& file) {
  const ExrReader reader(file);
  PartHeader header{.file = file, .size = reader.size(), .metadata = reader.metadata()};
  const std::string name = file.string();
  const auto number = [&](const char* key, double low, double high = max_part_samples) {
    return int(read_numbers(header.metadata, key, 1, low, high, name)[0]);
  };
  if (!is_part(header.metadata))
    throw Error("{}: this is not a part; `raykiln render --part I/N` makes those", name);
  if (const int version = number("raykiln.part.version", 1); version != part_version)
    throw Error("{}: the part has version {}, and this raykiln reads version {}", name, version,
                part_version);
  header.part.count = number("raykiln.part.count", 1);
  header.part.index = number("raykiln.part.index", 1, header.part.count);
  header.total_samples = number("raykiln.part.total_samples", 1);
  header.guide_samples = number("raykiln.part.guide_samples", 0, 64);
  return header;
}

/// Parts that record no white balance are from when the default was "neutral".
bool has_default_tonemap(const ImageMetadata& metadata) {
  const auto found = metadata.find("raykiln.tonemap");
  return found != metadata.end() &&
         found->second == (metadata.contains("raykiln.white_balance") ? "natural" : "neutral");
}

void check_same_render(const PartHeader& part, const PartHeader& first) {
  const auto refuse = [&](const std::string& difference) {
    throw Error("{} is from another render than {}: {}", part.file.string(), first.file.string(), difference);
  };
  const auto differs_in = [&](const std::string& key) {
    return part.metadata.contains(key) && first.metadata.contains(key) &&
           part.metadata.at(key) != first.metadata.at(key);
  };
  if (part.size != first.size || differs_in(part_mark) || differs_in(details_attribute))
    refuse("the scene or its settings differ");
  const bool have_default_tonemaps =
      has_default_tonemap(part.metadata) && has_default_tonemap(first.metadata);
  for (const std::string key : {"exposure", "tonemap", "transparent", "white_balance"})
    if (const std::string name = "raykiln." + key;
        differs_in(name) && !(key == "tonemap" && have_default_tonemaps))
      refuse(
          fmt::format("its film.{} is {}, and not {}", key, part.metadata.at(name), first.metadata.at(name)));
  if (part.part.count != first.part.count)
    refuse(fmt::format("it is one of {} parts, and not of {}", part.part.count, first.part.count));
  if (part.total_samples != first.total_samples)
    refuse(fmt::format("its spp is {}, and not {}", part.total_samples, first.total_samples));
}

/// Why the parts do not make the whole render, or nothing if they do.
std::string what_is_lacking(const std::map<int, PartHeader>& parts) {
  const int count = parts.begin()->second.part.count;
  std::vector<int> missing;
  for (int index = 1; index <= count && missing.size() < max_listed_parts; ++index)
    if (!parts.contains(index)) missing.push_back(index);
  if (missing.size() == 1) return fmt::format("part {} of {} is missing", missing[0], count);
  if (!missing.empty())
    return fmt::format("parts {}{} of {} are missing", fmt::join(missing, ", "),
                       missing.size() + parts.size() < size_t(count) ? " and more" : "", count);
  for (const auto& [index, part] : parts)
    if (part.metadata.contains(incomplete_mark)) return fmt::format("{} is incomplete", part.file.string());
  return {};
}

constexpr std::array backdrop_channels{"raykiln.backdrop0", "raykiln.backdrop1", "raykiln.backdrop2"};

void add_backdrop_channels(FloatImage& backdrop, std::vector<ImageChannel>& channels) {
  for (int i = 0; i < 3; ++i)
    channels.push_back({backdrop_channels[i], &backdrop.pixels[0][i], sizeof(vec4)});
}

/// Call it before the part's samples are added.
void add_layers(const PartHeader& header, RenderResult& part, RenderResult& whole) {
  const auto lacks_some_of = [](const ImagePlanes& one, const ImagePlanes& other) {
    return std::ranges::any_of(other, [&](const auto& plane) {
      return is_light_channel(plane.first) && !one.contains(plane.first);
    });
  };
  if (!whole.film.is_empty && (lacks_some_of(part.aovs, whole.aovs) || lacks_some_of(whole.aovs, part.aovs)))
    throw Error("{}: its layers of light are not those of the other parts; give each the same --aov",
                header.file.string());
  whole.film.is_empty = false;
  whole.aovs.merge(part.aovs);
  for (const auto& [name, plane] : part.aovs) {
    std::vector<float>& means = whole.aovs.at(name);
    for (size_t i = 0; i < means.size(); ++i) {
      const float samples = part.film.pixels[i].samples;
      means[i] =
          glm::mix(means[i], plane[i], samples / std::max(samples + whole.film.pixels[i].samples, 1.0f));
    }
  }
  for (const auto& item : header.metadata)
    if (describes_layers(item.first)) whole.metadata.insert(item);
}

void add_part(const PartHeader& header, RenderResult& whole) {
  RenderResult part{.film = Film(whole.film.range), .guides = {header.guide_samples}};
  if (header.guide_samples > 0) part.guides.sums.resize(part.film.pixels.size());
  std::vector<ImageChannel> channels = part_channels(part);
  for (int i = 0; i < 3; ++i)
    channels.push_back({{"RGB"[i]}, &part.film.pixels[0].sum[i], sizeof(RkFilmPixel)});
  ExrReader reader(header.file);
  if (reader.size() != whole.film.size()) throw Error("{} changed while it was read", header.file.string());
  // Layers of light are means, which are summed here. The rest are the same in every part that has them.
  const size_t pixels = part.film.pixels.size();
  std::shared_ptr<FloatImage> backdrop;
  for (const std::string& name : reader.channel_names()) {
    const bool is_layer = name.find('.') != std::string::npos && !name.starts_with("raykiln.");
    if (is_layer && (is_light_channel(name) || !whole.aovs.contains(name)))
      channels.push_back({name, (part.aovs[name] = std::vector<float>(pixels)).data()});
    if (name == backdrop_channels[0]) backdrop = std::make_shared<FloatImage>(header.size);
  }
  if (backdrop) add_backdrop_channels(*backdrop, channels);
  reader.read(channels);
  if (backdrop) whole.backdrop = Backdrop{.picture = backdrop};
  add_layers(header, part, whole);

  if (header.guide_samples > 0) whole.guides.sums.resize(part.film.pixels.size());
  whole.guides.samples += header.guide_samples;
  parallel_for(part.film.pixels.size(), 1 << 16, [&](size_t i) {
    const RkFilmPixel& some = part.film.pixels[i];
    RkFilmPixel& all = whole.film.pixels[i];
    if (!(some.samples >= 0 && all.samples + some.samples <= max_part_samples))
      throw Error("{}: the part is damaged: a pixel's count of samples is wrong", header.file.string());
    all.sum += vec4(vec3(some.sum) * some.samples, some.sum.w);
    all.luminance_squares += some.luminance_squares;
    all.samples += some.samples;
    all.caught_light += some.caught_light;
    all.caught_unshadowed += some.caught_unshadowed;
    if (header.guide_samples == 0) return;
    for (const auto member : {&RkGuide::albedo, &RkGuide::normal, &RkGuide::emission})
      whole.guides.sums[i].*member += part.guides.sums[i].*member;
  });
}

}  // namespace

void describe_part(Part part, int total, const Fingerprint& fingerprint, ImageMetadata& metadata) {
  metadata["raykiln.part.version"] = std::to_string(part_version);
  metadata["raykiln.part.index"] = std::to_string(part.index);
  metadata["raykiln.part.count"] = std::to_string(part.count);
  metadata["raykiln.part.total_samples"] = std::to_string(total);
  metadata[part_mark] = fingerprint.contents;
  metadata[details_attribute] = fingerprint.details;
}

bool is_part(const ImageMetadata& metadata) { return metadata.contains(part_mark); }

std::vector<ImageChannel> part_channels(RenderResult& result) {
  result.metadata["raykiln.part.guide_samples"] = std::to_string(result.guides.samples);
  RkFilmPixel& first = result.film.pixels[0];
  std::vector<ImageChannel> channels;
  for (const auto& [name, value] : {std::pair{"samples", &first.samples},
                                    {"coverage", &first.sum.w},
                                    {"squares", &first.luminance_squares},
                                    {"caught", &first.caught_light},
                                    {"unshadowed", &first.caught_unshadowed}})
    channels.push_back({fmt::format("raykiln.{}", name), value, sizeof(RkFilmPixel)});
  if (result.backdrop) {
    const auto backdrop = std::make_shared<FloatImage>(result.film.size());
    for (int y = 0; y < backdrop->size.y; ++y)
      for (int x = 0; x < backdrop->size.x; ++x)
        backdrop->at(x, y) = vec4(result.backdrop->at({x, y}, backdrop->size), 1);
    add_backdrop_channels(*backdrop, channels);
    result.backdrop = Backdrop{.picture = backdrop};
  }
  if (result.guides.samples == 0) return channels;
  RkGuide& guide = result.guides.sums[0];
  for (const auto& [name, sums] :
       {std::pair{"albedo", &guide.albedo}, {"shape", &guide.normal}, {"glow", &guide.emission}})
    for (int i = 0; i < 4; ++i)
      channels.push_back({fmt::format("raykiln.{}{}", name, i), &(*sums)[i], sizeof(RkGuide)});
  return channels;
}

RenderResult merge_parts(const std::vector<Path>& files, bool allow_partial) {
  // In the order of their indices, so that the sums do not depend on the order of the files.
  std::map<int, PartHeader> parts;
  std::optional<PartHeader> reference;
  for (const Path& file : files) {
    const PartHeader header = read_part_header(file);
    if (reference) check_same_render(header, *reference);
    if (!reference || !reference->metadata.contains(details_attribute)) reference = header;
    if (const auto [other, is_new] = parts.emplace(header.part.index, header); !is_new)
      throw Error("part {}/{} is given twice: as {} and as {}", header.part.index, header.part.count,
                  other->second.file.string(), file.string());
  }
  const std::string lacking = what_is_lacking(parts);
  if (!lacking.empty() && !allow_partial) throw Error("{}; --partial merges what there is", lacking);

  const PartHeader& first = parts.begin()->second;
  read_film_settings(first.metadata, first.file.string());
  RenderResult whole{.film = Film(SampleRange{{ivec2(0), first.size}}),
                     .metadata = first.metadata,
                     .is_complete = lacking.empty()};
  for (const auto& [index, part] : parts) add_part(part, whole);
  whole.samples = count_samples(whole.film);
  std::erase_if(whole.metadata, [](const auto& item) {
    return item.first.starts_with("raykiln.part.") || item.first == incomplete_mark;
  });
  return whole;
}

}  // namespace raykiln
