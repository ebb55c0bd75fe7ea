#include "session/film/checkpoint.h"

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
/// Each kind of film is written in the oldest version that can hold it.
constexpr uint32_t film_version = 1, kernel_version = 2, layered_version = 3;
constexpr uint32_t max_stored_layers = 1024;
constexpr uint32_t max_stored_side = 32768, max_stored_samples = 1 << 24;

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

/// Each piece's hash is the seed of the next one's, so none need be copied next to another.
uint64_t checksum_of(std::string_view header, std::string_view body, std::string_view layers) {
  const uint64_t seed = layers.empty() ? 0 : XXH64(layers.data(), layers.size(), 0);
  return XXH64(header.data(), header.size(), XXH64(body.data(), body.size(), seed));
}

size_t checkpoint_bytes(size_t pixels, size_t layers = 0) {
  return sizeof(CheckpointHeader) + pixels * (sizeof(RkFilmPixel) + layers * sizeof(vec4)) + sizeof(uint64_t);
}

bool is_plausible(const CheckpointHeader& header) {
  return std::min(header.width, header.height) > 0 &&
         std::max(header.width, header.height) <= max_stored_side &&
         header.first_sample < max_stored_samples && header.seconds >= 0 && std::isfinite(header.seconds);
}

bool has_whole_count(const RkFilmPixel& pixel) {
  return pixel.samples >= 0 && pixel.samples <= max_stored_samples &&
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
  if (header.version < film_version || header.version > layered_version)
    throw Error("{}: the checkpoint has version {}, and this raykiln reads versions {} to {}", name,
                header.version, film_version, layered_version);
  if (!is_plausible(header)) throw damaged("its header is wrong");
  const SampleRange range{{ivec2(0), ivec2(header.width, header.height)}, int(header.first_sample)};
  const bool is_kernel = header.version == kernel_version;
  // The number of layers follows from the length.
  const size_t pixels = range.region.pixels(),
               beyond = bytes.size() - std::min(bytes.size(), checkpoint_bytes(pixels));
  const size_t layers = header.version == layered_version
                            ? std::clamp<size_t>(beyond / (pixels * sizeof(vec4)), 1, max_stored_layers)
                            : 0;
  if (const size_t expected = checkpoint_bytes(pixels, layers); !is_kernel && bytes.size() != expected)
    throw damaged(fmt::format("it has {} bytes of {}", bytes.size(), expected));

  const std::string_view body =
      bytes.substr(sizeof(header), bytes.size() - checkpoint_bytes(0) - pixels * layers * sizeof(vec4));
  const std::string_view layer_sums =
      bytes.substr(sizeof(header) + body.size(), pixels * layers * sizeof(vec4));
  const uint64_t checksum = checksum_of(stored_bytes(&header), body, layer_sums);
  if (!bytes.ends_with(stored_bytes(&checksum))) throw damaged("its checksum is wrong");
  Film film = is_kernel ? Film::of_kernel(range) : Film(range, int(layers));
  if (is_kernel) {
    uint32_t samples = 0;
    if (body.copy(reinterpret_cast<char*>(&samples), sizeof(samples)) < sizeof(samples) ||
        samples > max_stored_samples)
      throw damaged("its count of samples is wrong");
    film.kernel = {double(samples), std::string(body.substr(sizeof(samples)))};
  } else {
    std::memcpy(film.pixels.data(), body.data(), body.size());
    if (layers > 0) std::memcpy(film.layer_sums.data(), layer_sums.data(), layer_sums.size());
    if (!std::all_of(film.pixels.begin(), film.pixels.end(), has_whole_count))
      throw damaged("a pixel's count of samples is wrong");
  }
  film.seconds = header.seconds;
  film.is_empty = false;
  return {{header.fingerprint, sizeof(header.fingerprint)}, std::move(film)};
}

void resume_from_checkpoint(const Path& file, const Fingerprint& fingerprint, Film& film) {
  const SampleRange range = film.range;
  check_writable(file, checkpoint_bytes(range.region.pixels(), film.layers));
  if (!exists(file)) return;
  Checkpoint saved = parse_checkpoint(read_file(file), file.string());
  // A checkpoint from raykiln 0.1.0 knows nothing of the details.
  const bool is_same_scene =
      saved.fingerprint == fingerprint.whole() || saved.fingerprint == fingerprint.contents;
  if (!is_same_scene || saved.film.size() != film.size() ||
      saved.film.kernel.has_value() != film.kernel.has_value())
    throw Error(
        "{}: the checkpoint is from another scene, or from other settings. To start again, remove it or name "
        "another file",
        file.string());
  if (saved.film.layers != film.layers)
    throw Error(
        "{}: the checkpoint was made {} the layers `components` and `lights`, so it can only go on {} them",
        file.string(), saved.film.layers > 0 ? "with" : "without",
        saved.film.layers > 0 ? "with" : "without");
  if (saved.film.range.first_sample != range.first_sample)
    throw Error("{}: the checkpoint is of a part that began at sample {}, and with this spp it begins at {}",
                file.string(), saved.film.range.first_sample, range.first_sample);
  saved.film.range = range;
  film = std::move(saved.film);
}

void write_checkpoint(const Path& file, const Fingerprint& fingerprint, const Film& film) {
  CheckpointHeader header{.version = film.kernel       ? kernel_version
                                     : film.layers > 0 ? layered_version
                                                       : film_version,
                          .first_sample = uint32_t(film.range.first_sample),
                          .width = uint32_t(film.size().x),
                          .height = uint32_t(film.size().y),
                          .seconds = film.seconds};
  checkpoint_magic.copy(header.magic, sizeof(header.magic));
  fingerprint.whole().copy(header.fingerprint, sizeof(header.fingerprint));
  const auto samples = uint32_t(film.kernel ? film.kernel->samples : 0);
  const std::string state = film.kernel ? std::string(stored_bytes(&samples)) + film.kernel->memory : "";
  const std::string_view body = film.kernel ? state : stored_bytes(film.pixels.data(), film.pixels.size());
  const std::string_view layers = stored_bytes(film.layer_sums.data(), film.layer_sums.size());
  const uint64_t checksum = checksum_of(stored_bytes(&header), body, layers);
  AtomicFile temporary(file);
  for (const std::string_view piece : {stored_bytes(&header), body, layers, stored_bytes(&checksum)})
    temporary.write(piece);
  temporary.publish();
}

}  // namespace raykiln
