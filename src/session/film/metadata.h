#pragma once

#include "io/image_writer.h"
#include "io/poses_file.h"
#include "session/film/film.h"

// What an image's file says about how it was made. docs/long-renders.md lists it.
namespace raykiln {

inline constexpr const char* incomplete_mark = "raykiln.incomplete";

/// The version, seed, camera and film settings.
ImageMetadata describe_view(const Scene& scene, const Region& region);
IdTables id_tables(const Scene& scene);
/// Adds the table of each layer of ids that is among `aovs`.
void describe_ids(const Scene& scene, const std::set<std::string>& aovs, ImageMetadata& metadata);
/// Whether metadata of this name belongs only where the layers go.
bool describes_layers(std::string_view name);

void describe_samples(const SampleCounts& counts, ImageMetadata& metadata);

/// What `describe_view` recorded of the film. Throws an Error that begins with `name` if a value is missing
/// or wrong.
FilmSettings read_film_settings(const ImageMetadata& metadata, const std::string& name);

/// The `count` numbers of one value, each within the limits.
std::vector<double> read_numbers(const ImageMetadata& metadata, const std::string& key, size_t count,
                                 double low, double high, const std::string& name);

}  // namespace raykiln
