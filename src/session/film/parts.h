#pragma once

#include "session/film/fingerprint.h"
#include "session/render_result.h"

// docs/long-renders.md has the format.
namespace raykiln {

/// The metadata that only a part has.
inline constexpr const char* part_mark = "raykiln.part.render";

/// Share `index`, from 1, of `count`.
struct Part {
  int index = 1, count = 1;

  int first_sample(int total) const { return int(int64_t(total) * (index - 1) / count); }
  int samples(int total) const { return int(int64_t(total) * index / count) - first_sample(total); }
};

/// Adds the metadata that makes an image a part of a render of `total` samples.
void describe_part(Part part, int total, const Fingerprint& fingerprint, ImageMetadata& metadata);

bool is_part(const ImageMetadata& metadata);

/// The channels that a part's file has beyond its colours and layers. They point into `result`.
std::vector<ImageChannel> part_channels(RenderResult& result);

/// Throws unless the files are parts of one render, each given once. Unless `allow_partial`, all its parts
/// must be there, and complete.
RenderResult merge_parts(const std::vector<Path>& files, bool allow_partial);

}  // namespace raykiln
