#include "core/log.h"
#include "jobs/checkpoint.h"
#include "jobs/studio.h"

namespace raykiln {
namespace {

constexpr size_t most_plain_film_pixels = 1 << 25, slab_pixels = 1 << 23;

/// Sums take twice the memory of colours. A large picture that has no use for them is finished slab by slab.
bool goes_by_slabs(const Assignment& assignment) {
  return assignment.shot.region.pixels() > most_plain_film_pixels && !assignment.needs_film &&
         !assignment.checkpoint && !assignment.goal.seconds && !assignment.goal.noise;
}

class PathStudio final : public Studio {
 public:
  PathStudio(std::vector<HiredDevice> devices, const Assignment& first, int tile_rows)
      : crew_(std::move(devices), first.scene, tile_rows) {
    const Region corner{ivec2(0), ivec2(1)};
    const Oversight never_stops;
    trace_layers(crew_, corner, first.layers, 1, never_stops.is_stopped);
    if (first.guide_samples > 0) trace_guides(crew_, {corner}, 1, never_stops.is_stopped);
  }

  Picture shoot(const Assignment& assignment, Film film, const Oversight& oversight) override {
    crew_.show(assignment.scene);
    // Layers come first, so that a signal finds them ready.
    auto layers = trace_layers(crew_, assignment.shot.region, assignment.layers, assignment.scene.render.spp,
                               oversight.is_stopped);
    Picture picture{
        .film = std::move(film), .layers = std::move(layers).value_or(ImagePlanes()), .is_complete = false};
    try {
      if (goes_by_slabs(assignment))
        fill_slabs(assignment, oversight, picture);
      else
        fill_whole(assignment, oversight, picture);
    } catch (const Error& failure) {
      picture.failure = failure.what();
    }
    if (picture.samples.total == 0 && !picture.film.is_empty) picture.samples = count_samples(picture.film);
    return picture;
  }

  std::vector<DeviceReport> reports() const override { return crew_.reports(); }
  bool is_starting() const override { return crew_.is_starting(); }

 private:
  void fill_whole(const Assignment& assignment, Oversight oversight, Picture& picture) {
    // A disk that is full now may have room later, and the picture may go to another one.
    const auto save = [&](const Film& film) -> std::string {
      try {
        if (assignment.checkpoint) write_checkpoint(*assignment.checkpoint, assignment.fingerprint, film);
        return {};
      } catch (const Error& failure) {
        return failure.what();
      }
    };
    oversight.save = [&](const Film& film) {
      if (const std::string failure = save(film); !failure.empty())
        log::warning("{}; the render goes on", failure);
    };
    const SamplingGoal& goal = assignment.goal;
    const bool has_known_counts = picture.film.is_empty && !goal.seconds && !goal.noise;
    bool is_filled = false;
    try {
      is_filled = fill_film(crew_, picture.film, goal, oversight);
    } catch (const Error&) {
      save(picture.film);
      throw;
    }
    picture.failure = save(picture.film);
    if (!is_filled) return;
    picture.samples =
        has_known_counts ? SampleCounts{goal.samples, goal.samples, goal.samples * picture.film.pixels.size()}
                         : count_samples(picture.film);
    if (assignment.guide_samples > 0) {
      const int samples = std::min(assignment.guide_samples, picture.samples.least);
      auto guides = trace_guides(crew_, assignment.shot, samples, oversight.is_stopped);
      if (!guides) return;
      picture.guides = std::move(*guides);
    }
    picture.is_complete = true;
  }

  void fill_slabs(const Assignment& assignment, const Oversight& oversight, Picture& picture) {
    const Region& region = assignment.shot.region;
    picture.colors = FloatImage(region.size);
    SampleCounts counts;
    Film film;
    for (const Rows slab : split_rows({0, region.size.y}, int(slab_pixels / region.size.x))) {
      Oversight within = oversight;
      within.show = [&](const Headway& headway) {
        oversight.show({(slab.first + headway.share_done * slab.count()) / region.size.y, headway.samples});
      };
      film.clear({slab.within(region), assignment.shot.first_sample});
      const bool is_filled = fill_film(crew_, film, assignment.goal, within);
      develop_film(film, slab.of(picture.colors.pixels, region.size.x));
      counts.add(count_samples(film));
      picture.samples = counts;
      if (slab.end < region.size.y) picture.samples.least = 0;
      if (!is_filled) return;
    }
    picture.is_complete = true;
  }

  Crew crew_;
};

}  // namespace

Film open_film(const Assignment& assignment) {
  if (!assignment.scene.kernel.is_path_tracer() || goes_by_slabs(assignment)) return {};
  if (!assignment.checkpoint) return Film(assignment.shot);
  return open_checkpoint(*assignment.checkpoint, assignment.fingerprint, assignment.shot);
}

std::unique_ptr<Studio> make_path_studio(std::vector<HiredDevice> devices, const Assignment& first,
                                         int tile_rows) {
  return std::make_unique<PathStudio>(std::move(devices), first, tile_rows);
}

}  // namespace raykiln
