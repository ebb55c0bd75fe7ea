#include "session/film/cryptomatte.h"

#include <bit>
#include <cstring>
#include <set>

#include "document/names.h"
#include "io/input_file.h"

namespace raykiln {
namespace {

/// Austin Appleby's MurmurHash3 of 32 bits, with a seed of 0.
uint32_t murmur_hash(std::string_view bytes) {
  uint32_t hash = 0;
  for (size_t at = 0; at < bytes.size(); at += 4) {
    uint32_t word = 0;
    const size_t length = bytes.copy(reinterpret_cast<char*>(&word), 4, at);
    hash ^= std::rotl(word * 0xcc9e2d51u, 15) * 0x1b873593u;
    if (length == 4) hash = std::rotl(hash, 13) * 5 + 0xe6546b64u;
  }
  hash ^= uint32_t(bytes.size());
  hash = (hash ^ hash >> 16) * 0x85ebca6bu;
  hash = (hash ^ hash >> 13) * 0xc2b2ae35u;
  return hash ^ hash >> 16;
}

}  // namespace

uint32_t cryptomatte_id(std::string_view name) {
  const uint32_t hash = murmur_hash(name), exponent = hash >> 23 & 255;
  return exponent == 0 || exponent == 255 ? hash ^ 1u << 23 : hash;
}

Cryptomatte::Cryptomatte(std::string type, std::vector<std::string> names)
    : type_(std::move(type)), names_(std::move(names)) {
  for (std::string& name : names_)
    ids_.push_back(std::bit_cast<float>(cryptomatte_id(name = unicode_name(name))));
}

Cryptomatte Cryptomatte::of_objects(const Scene& scene) {
  return {"CryptoObject", made_unique(names_of(scene.objects), "object")};
}

Cryptomatte Cryptomatte::of_materials(const Scene& scene) {
  return {"CryptoMaterial", names_of(scene.materials)};
}

void Cryptomatte::describe(size_t pixels, ImagePlanes& planes, ImageMetadata& metadata) {
  // A TOML string is a JSON string too.
  std::string manifest;
  for (const std::string& name : std::set(names_.begin(), names_.end()))
    manifest +=
        fmt::format("{}{}:\"{:08x}\"", manifest.empty() ? "" : ",", format_value(name), cryptomatte_id(name));
  const std::string key = fmt::format("cryptomatte/{:07x}/", cryptomatte_id(type_) >> 4);
  metadata[key + "name"] = type_;
  metadata[key + "hash"] = "MurmurHash3_32";
  metadata[key + "conversion"] = "uint32_to_float32";
  metadata[key + "manifest"] = "{" + manifest + "}";
  for (size_t i = 0; i < channels_.size(); ++i)
    channels_[i] =
        (planes[fmt::format("{}{:02}.{}", type_, i / 4, "RGBA"[i % 4])] = std::vector<float>(pixels)).data();
}

void Cryptomatte::set_pixel(size_t pixel, std::span<const uvec2> counts, int samples) const {
  // Negative counts and ids, so that the largest share comes first. Materials may share a name.
  std::vector<std::pair<int, float>> shares;
  for (const uvec2 count : counts) {
    if (count.y == 0) break;
    const auto known = std::ranges::find(shares, ids_[count.x], &std::pair<int, float>::second);
    (known != shares.end() ? *known : shares.emplace_back(0, ids_[count.x])).first -= int(count.y);
  }
  std::ranges::sort(shares);
  for (size_t rank = 0; rank < std::min<size_t>(shares.size(), ranks); ++rank) {
    channels_[2 * rank][pixel] = shares[rank].second;
    channels_[2 * rank + 1][pixel] = float(-shares[rank].first) / float(samples);
  }
}

}  // namespace raykiln
