// Training paths are camera paths that note what they find at each bounce.
#include <integrator/light_training.h>
#include <integrator/padded_grid.h>
#include <integrator/traced_step.h>
#include <math/packing.h>

/// One tile of paths in so many also tries the lights and the sky for the light tables.
#define PATHS_PER_PROBE 2u
/// Bounds a path's relative variance, which single fireflies would otherwise rule.
#define MAX_RELATIVE_SQUARE 1e4f

/// Where a pass of training puts what it finds.
typedef struct {
  global const RkCellNode* nodes;  ///< Null for a pilot pass, which only lists its `points`.
  global RkTrainingPoint* points;
  global uint* tallies;
  global RkReservoir *reservoirs, *variances;
  global RkGuideSample* samples;
  float unit;  ///< The image's mean luminance.
} Findings;

/// A bounce, until the light that follows it is known.
typedef struct {
  RkTrainingPoint point;
  RkGuideSample sample;
  uint cell;
  float direct, scale;
} Bounce;

/// Traces one ray to a light, and one by the cosine to the sky.
RK_INLINE void probe_lights(RkScene* scene, RkVisit visit, global uint* tally, RkRandom random) {
  const float2 u = rk_random2(&random), choices = rk_random2(&random);
  const int groups = (int)scene->world.light_groups;
  float pick = choices.x;
  const int entry = choices.y < rk_table_share(scene) ? rk_pick_entry(scene, scene->light_table, &pick, 0.0f)
                                                      : min((int)(pick * (float)groups), groups - 1);
  RkLightSample light = rk_sample_entry(scene, entry, visit.position, u, rk_random_independent(&random, 0u));
  atomic_add(tally, 1u);
  for (int ray = 0; ray < (rk_sky_is_lit(scene) ? 2 : 1); ++ray) {
    if (ray == 1) {
      light = rk_no_light();
      light.direction = rk_cosine_direction(visit.shading_normal, rk_random2(&random));
      light.weight = rk_splat3(1.0f);
    }
    const float cosine = dot(light.direction, visit.shading_normal);
    float seen = fmax(cosine, 0.0f) * rk_luminance(light.weight) / RK_PI;
    if (seen > 0.0f)
      seen *= rk_max3(rk_trace_transmittance(scene, rk_ray_to_light(visit.origin, visit.position, light)));
    if (ray == 0 && entry < groups)
      rk_tally_group(tally, entry, seen);
    else if (seen > 0.0f)
      rk_tally_sky(scene, tally, light.direction, cosine);
  }
}

RK_INLINE void record_bounce(const Findings* findings, Bounce bounce, uint index, uint random) {
  global RkReservoir* reservoirs = findings->reservoirs + bounce.cell * RK_RESERVOIRS_PER_CELL;
  const float to_white = 1.0f / (bounce.point.reflected * findings->unit);
  atomic_add(&reservoirs[RK_CELL_TOTALS].winner, 1u);
  if (bounce.direct > 0.0f) rk_add_to_sum(reservoirs + RK_CELL_TOTALS, bounce.direct * to_white, random);
  if (bounce.scale <= 0.0f) return;
  atomic_add(&reservoirs[RK_CELL_TOTALS].tag, 1u);
  const float weight = fmin(bounce.point.light * bounce.scale * to_white, 1e6f);
  if (!(weight > 1e-6f && bounce.sample.value > 0.0f)) return;
  bounce.sample.value *= weight;
  findings->samples[index] = bounce.sample;
  rk_add_to_reservoir(reservoirs + random % RK_GUIDE_SLOTS, index, weight, rk_hash(random));
}

/// Pilots are spread as evenly as can be. Other paths come in tiles of 32, so that a warp's rays stay close.
RK_INLINE int2 training_pixel(const RkScene* scene, uint number, bool is_pilot) {
  RkRandom random = rk_random_start(scene->world.seed, RK_NONE - 2u, is_pilot ? number : number / 32u);
  const float2 u = rk_random2(&random);
  const int width = scene->world.camera.width, height = scene->world.camera.height,
            lane = is_pilot ? 0 : (int)(number % 32u);
  return make_int2(((int)(u.x * (float)width) + lane % 8) % width,
                   ((int)(u.y * (float)height) + lane / 8) % height);
}

RK_KERNEL_BODY void trace_training_path(RkScene* scene, RkCells cells, const RkPhotons* photons,
                                        const Findings* findings, uint number, uint place) {
  const RkRandom random = rk_random_start(scene->world.seed, RK_NONE, number);
  RkPath path = rk_begin_path(scene, 0u, training_pixel(scene, number, !findings->nodes), random);
  Bounce bounces[RK_TRAINING_POINTS];
  int count = 0;
  for (bool goes_on = true; goes_on;) {
    float4 direct[2];
    const RkStep step = rk_traced_step(scene, cells, photons, &path, random, direct);
    goes_on = step.goes_on;
    const float sampled = rk_luminance(rk_xyz(direct[0] + direct[1])),
                found = sampled + rk_luminance(step.light);
    if (!(found < RK_FAR)) break;
    for (int i = 0; i < count; ++i) bounces[i].point.light += found;
    const RkVisit visit = step.visit;
    if (!(visit.reflected > 0.0f) || count == RK_TRAINING_POINTS || (findings->nodes && !visit.has_cell))
      continue;
    const Bounce bounce = {
        {rk_pack3(visit.position), visit.reflected, rk_pack3(visit.has_cell ? visit.normal : rk_splat3(0.0f)),
         0.0f},
        {rk_pack3(visit.position), rk_pack_direction(path.direction), path.density, visit.bsdf_density, 0.0f,
         0u},
        findings->nodes ? rk_find_cell(findings->nodes, visit.position, visit.normal) : RK_NONE,
        sampled,
        visit.survival};
    bounces[count++] = bounce;
    if (!findings->nodes || number / 32u % PATHS_PER_PROBE != 0u) continue;
    probe_lights(scene, visit, findings->tallies + bounce.cell * RK_TALLY_SIZE(scene->world),
                 rk_random_start(scene->world.seed, RK_NONE - 3u - (uint)count, number));
  }

  const uint key = rk_hash(rk_hash(number) + scene->world.seed);
  for (int i = 0; i < count; ++i) {
    const uint index = place * RK_TRAINING_POINTS + (uint)i;
    if (findings->nodes) {
      record_bounce(findings, bounces[i], index, rk_hash(key + (uint)i));
    } else {
      bounces[i].point.light += bounces[i].direct;
      findings->points[index] = bounces[i].point;
    }
  }
  if (!findings->nodes || count == 0 || path.importance == 0.0f) return;
  global RkReservoir* sum = findings->variances + number / 32u % RK_VARIANCE_SUMS;
  atomic_add(&sum->tag, 1u);
  rk_add_to_sum(
      sum,
      fmin(rk_square((bounces[0].point.light + bounces[0].direct) * path.importance), MAX_RELATIVE_SQUARE),
      key);
}

/// The paths are sampled by RK_CELLS, and tallied in the cells of `nodes`. A pilot pass has `points` instead.
/// `first_place` is the first path's index among those whose `samples` or `points` are kept.
kernel RK_BLOCK(32,
                16) void trace_training_paths(RK_SCENE, RK_CELLS, RK_PHOTONS, uint first_path,
                                              uint first_place, uint paths, int is_pilot, float unit,
                                              global const RkCellNode* nodes, global RkTrainingPoint* points,
                                              global uint* tallies, global RkReservoir* reservoirs,
                                              global RkReservoir* variances, global RkGuideSample* samples) {
  RkScene scene = RK_OPEN_SCENE;
  const RkCells cells = RK_OPEN_CELLS;
  const RkPhotons photons = RK_OPEN_PHOTONS;
  const Findings findings = {is_pilot ? 0 : nodes, points, tallies, reservoirs, variances, samples, unit};
  const uint id = rk_padded_id(paths);
  if (id < paths) trace_training_path(&scene, cells, &photons, &findings, first_path + id, first_place + id);
}

/// A warp for each cell.
kernel void write_tables(RK_SCENE, uint cells, global const uint* tallies, global const float2* sky_bins,
                         global float* tables) {
  const RkScene scene = RK_OPEN_SCENE;
  const uint cell = rk_padded_id(cells * RK_WARP_SIZE) / RK_WARP_SIZE;
  if (cell < cells)
    rk_write_table(&scene, tallies + cell * RK_TALLY_SIZE(scene.world), sky_bins,
                   tables + cell * scene.world.light_table_size);
}
