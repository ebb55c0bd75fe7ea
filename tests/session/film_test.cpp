#include <gmock/gmock.h>

#include <random>

#include "box_scene.h"
#include "io/file_cache.h"
#include "io/scene_file.h"
#include "session/film/checkpoint.h"
#include "session/film/fingerprint.h"
#include "session/output/sequence.h"
#include "support/error_text.h"
#include "support/scratch_folder.h"

namespace raykiln {
namespace {

using testing::HasSubstr;

/// Grey pixels of `count` samples with that mean and standard deviation.
Film even_film(ivec2 size, float count, float mean, float deviation) {
  Film film(SampleRange{{ivec2(0), size}});
  film.is_empty = false;
  film.pixels.assign(film.pixels.size(),
                     {vec4(mean * count), (mean * mean + deviation * deviation) * count, count});
  return film;
}

Film open_checkpoint(const Path& file, const Fingerprint& fingerprint, const SampleRange& range) {
  Film film(range);
  resume_from_checkpoint(file, fingerprint, film);
  return film;
}

TEST(NoiseMap, JudgesByTheRelativeStandardError) {
  // 2 / 4 / sqrt(100) is 0.05.
  const Film film = even_film({9, 5}, 101, 4, 2);
  EXPECT_EQ(NoiseMap(film, 0.049).noisy_pixels(), 45);
  EXPECT_EQ(NoiseMap(film, 0.051).noisy_pixels(), 0);
}

TEST(NoiseMap, KeepsBlackPixelsGoingAtFirstAndBesideARareBrightSample) {
  EXPECT_EQ(NoiseMap(even_film({32, 32}, 31, 0, 0), 0.1).noisy_pixels(), 32 * 32);
  Film film = even_film({32, 32}, 32, 0, 0);
  EXPECT_EQ(NoiseMap(film, 0.1).noisy_pixels(), 0);
  film.pixels[13 * 32 + 13] = {vec4(50), 2500, 32};
  const NoiseMap map(film, 0.1);
  EXPECT_EQ(map.noisy_pixels(), 12 * 12);
  EXPECT_TRUE(map.is_noisy(8, 19));
}

TEST(Checkpoint, ComesBackWholeAndIsRefusedAfterAnyDamage) {
  const ScratchFolder folder;
  Film film = even_film({3, 2}, 7, 0.5f, 1);
  film.range.first_sample = 40;
  film.seconds = 2.5;
  write_checkpoint(folder / "a", {digest("scene")}, film);
  const Film again = open_checkpoint(folder / "a", {digest("scene")}, film.range);
  EXPECT_EQ(again.pixels, film.pixels);
  EXPECT_EQ(again.seconds, 2.5);
  EXPECT_THAT(error_text([&] { open_checkpoint(folder / "a", {digest("other")}, film.range); }),
              HasSubstr("another scene"));
  EXPECT_THAT(error_text([&] {
                open_checkpoint(folder / "a", {digest("scene")}, {film.range.region, 80});
              }),
              HasSubstr("began at sample 40"));

  const std::string bytes = read_file(folder / "a");
  std::mt19937 random(1);
  for (size_t i = 0; i < bytes.size(); ++i) {
    std::string flipped = bytes;
    flipped[i] = char(flipped[i] ^ 1 << random() % 8);
    EXPECT_THROW(parse_checkpoint(flipped, "a"), Error) << i;
    EXPECT_THROW(parse_checkpoint(bytes.substr(0, i), "a"), Error) << i;
  }
  EXPECT_THAT(error_text([&] { parse_checkpoint(std::string(bytes).replace(8, 1, "\4"), "a"); }),
              HasSubstr("version 4"));
}

TEST(Checkpoint, MindsTheDetailsOfAFingerprintUnlessItPredatesThem) {
  const ScratchFolder folder;
  const Film film = even_film({1, 1}, 7, 0.5f, 1);
  const Fingerprint older{digest("scene")}, first{older.contents, digest("a")},
      swapped{older.contents, digest("b")};
  write_checkpoint(folder / "a", older, film);
  EXPECT_EQ(open_checkpoint(folder / "a", first, film.range).pixels, film.pixels);
  write_checkpoint(folder / "a", first, film);
  EXPECT_EQ(open_checkpoint(folder / "a", first, film.range).pixels, film.pixels);
  EXPECT_THROW(open_checkpoint(folder / "a", swapped, film.range), Error);
}

TEST(Fingerprint, FollowsModelsTexturesAndSettingsButNotSppOrTheFolder) {
  const ScratchFolder folder;
  const auto write_scene = [&](const Path& place) {
    folder.write(place / "a.toml", "[[model]]\nfile = 'a.obj'\n");
    folder.write(place / "a.obj",
                 "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    folder.write(place / "a.mtl", "newmtl m\nmap_Kd a.ppm\n");
    folder.write(place / "a.ppm", "P6 1 1 255 abc");
  };
  const auto fingerprint = [&](const Path& place, const Words& sets = {}) {
    SceneDescription description = describe_scene({folder / place / "a.toml"});
    for (const std::string& text : sets) apply_override(parse_override(text), description);
    FileCache files;
    return scene_fingerprint(description, SceneAssembler(files).assemble(description)).whole();
  };
  write_scene("here");
  write_scene("there");
  const std::string first = fingerprint("here");
  EXPECT_EQ(fingerprint("there", {"render.spp=9", "render.seed=0", "film.exposure=2"}), first);
  for (const char* change : {"render.seed=1", "render.bounces=2", "film.transparent=true", "camera.fov=20",
                             "ground={}", "model.a.scale=2", "material.m.roughness=0.1"})
    EXPECT_NE(fingerprint("here", {change}), first) << change;
  for (const char* name : {"a.obj", "a.mtl", "a.ppm"}) {
    write_scene("there");
    folder.write(Path("there") / name, read_file(folder / "there" / name) + "\n");
    EXPECT_NE(fingerprint("there"), first) << name;
  }
}

TEST(Parts, CoverEverySampleOnce) {
  int next = 0;
  for (int index = 1; index <= 7; ++index) {
    EXPECT_EQ((Part{index, 7}.first_sample(1 << 24)), next);
    next += Part{index, 7}.samples(1 << 24);
  }
  EXPECT_EQ(next, 1 << 24);
}

TEST(Sequence, NamesItsFramesAndTurnsOnceWithoutRepeatingAFrame) {
  const SequenceSettings settings{FrameRange{9, 12}, 4, Turn::camera, camera_file_names({"front", "../up"})};
  Words names;
  for (const Frame& frame : plan_frames(settings, {2, 2}))
    names.push_back(frame_file_name("#/{camera}-###", settings, frame));
  EXPECT_EQ(names, (Words{"#/front-010", "#/front-012", "#/_._up-010", "#/_._up-012"}));
  EXPECT_EQ(frame_file_name("a#.png", {}, {}), "a#.png");
  EXPECT_THROW(check_name_pattern("take #2/{camera}.png", settings, "-o"), UsageError);
  EXPECT_EQ(camera_file_names({"in/out", "in_out", "a", "a", "a_2"}),
            (Words{"in_out_2", "in_out", "a", "a_3", "a_2"}));

  Scene scene{.camera = {.position = {1, 2, 5}, .target = {1, 0, 1}}};
  pose_frame(scene, settings, {10});
  EXPECT_EQ(scene.time, 2.5);
  EXPECT_LT(distance(scene.camera.position, dvec3(5, 2, 1)), 1e-9);
}

}  // namespace
}  // namespace raykiln
