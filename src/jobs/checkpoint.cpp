#include "jobs/checkpoint.h"

#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "core/error.h"
#include "core/temporary_files.h"

namespace raykiln {
namespace {

constexpr std::string_view checkpoint_magic = "RKCHECK\n";
constexpr uint32_t checkpoint_version = 1;
constexpr uint32_t most_stored_side = 32768, most_stored_samples = 1 << 24;

struct CheckpointHeader {
  char magic[8];
  uint32_t version, first_sample;
  char fingerprint[32];
  uint32_t width, height;
  double seconds;
};

static_assert(std::endian::native == std::endian::little && sizeof(CheckpointHeader) == 64);
static_assert(sizeof(RkFilmPixel) == 32, "another film needs another version of the format");

template <class T>
std::string_view stored_bytes(const T* items, size_t count = 1) {
  return {reinterpret_cast<const char*>(items), count * sizeof(T)};
}

/// The pixels' hash is the seed of the header's, so neither need be copied next to the other.
uint64_t checksum_of(std::string_view header, std::string_view pixels) {
  return XXH64(header.data(), header.size(), XXH64(pixels.data(), pixels.size(), 0));
}

size_t checkpoint_bytes(size_t pixels) {
  return sizeof(CheckpointHeader) + pixels * sizeof(RkFilmPixel) + sizeof(uint64_t);
}

bool is_plausible(const CheckpointHeader& header) {
  return std::min(header.width, header.height) > 0 &&
         std::max(header.width, header.height) <= most_stored_side &&
         header.first_sample < most_stored_samples && header.seconds >= 0 && std::isfinite(header.seconds);
}

bool has_whole_count(const RkFilmPixel& pixel) {
  return pixel.samples >= 0 && pixel.samples <= most_stored_samples &&
         pixel.samples == std::floor(pixel.samples);
}

}  // namespace

Checkpoint parse_checkpoint(std::string_view bytes, std::string_view name) {
  const auto damaged = [&](std::string_view how) {
    return Error("{}: the checkpoint is damaged: {}", name, how);
  };
  if (!bytes.starts_with(checkpoint_magic)) throw Error("{}: this is not a raykiln checkpoint", name);
  CheckpointHeader header{};
  if (bytes.size() < checkpoint_bytes(0)) throw damaged("it is cut off");
  std::memcpy(&header, bytes.data(), sizeof(header));
  if (header.version != checkpoint_version)
    throw Error("{}: the checkpoint has version {}, and this raykiln reads version {}", name, header.version,
                checkpoint_version);
  if (!is_plausible(header)) throw damaged("its header is wrong");
  const size_t expected = checkpoint_bytes(size_t(header.width) * header.height);
  if (bytes.size() != expected) throw damaged(fmt::format("it has {} bytes of {}", bytes.size(), expected));

  const std::string_view pixels = bytes.substr(sizeof(header), expected - checkpoint_bytes(0));
  const uint64_t checksum = checksum_of(stored_bytes(&header), pixels);
  if (!bytes.ends_with(stored_bytes(&checksum))) throw damaged("its checksum is wrong");
  Film film({{ivec2(0), ivec2(header.width, header.height)}, int(header.first_sample)});
  std::memcpy(film.pixels.data(), pixels.data(), pixels.size());
  if (!std::all_of(film.pixels.begin(), film.pixels.end(), has_whole_count))
    throw damaged("a pixel's count of samples is wrong");
  film.seconds = header.seconds;
  film.is_empty = false;
  return {{header.fingerprint, sizeof(header.fingerprint)}, std::move(film)};
}

Film open_checkpoint(const Path& file, const Fingerprint& fingerprint, const Shot& shot) {
  check_writable(file, checkpoint_bytes(shot.region.pixels()));
  if (!exists(file)) return Film(shot);
  Checkpoint saved = parse_checkpoint(read_file(file), file.string());
  // A checkpoint from raykiln 0.1.0 knows nothing of the details.
  const bool is_same_scene =
      saved.fingerprint == fingerprint.whole() || saved.fingerprint == fingerprint.contents;
  if (!is_same_scene || saved.film.size() != shot.region.size)
    throw Error(
        "{}: the checkpoint is from another scene, or from other settings. To start again, remove it or name "
        "another file",
        file.string());
  if (saved.film.shot.first_sample != shot.first_sample)
    throw Error("{}: the checkpoint is of a part that began at sample {}, and with this spp it begins at {}",
                file.string(), saved.film.shot.first_sample, shot.first_sample);
  saved.film.shot = shot;
  return std::move(saved.film);
}

void write_checkpoint(const Path& file, const Fingerprint& fingerprint, const Film& film) {
  CheckpointHeader header{.version = checkpoint_version,
                          .first_sample = uint32_t(film.shot.first_sample),
                          .width = uint32_t(film.size().x),
                          .height = uint32_t(film.size().y),
                          .seconds = film.seconds};
  checkpoint_magic.copy(header.magic, sizeof(header.magic));
  fingerprint.whole().copy(header.fingerprint, sizeof(header.fingerprint));
  const std::string_view pixels = stored_bytes(film.pixels.data(), film.pixels.size());
  const uint64_t checksum = checksum_of(stored_bytes(&header), pixels);
  Draft draft(file);
  for (const std::string_view piece : {stored_bytes(&header), pixels, stored_bytes(&checksum)})
    draft.write(piece);
  draft.publish();
}

}  // namespace raykiln
