#include <gmock/gmock.h>

#include <random>

#include "box_scene.h"
#include "render/path/path_tracer.h"
#include "session/devices/sampling.h"
#include "support/devices.h"
#include "support/error_text.h"

namespace raykiln {
namespace {

using testing::HasSubstr;

/// A real device, until it has recorded so many events, or is asked for more bytes.
class FailingDevice final : public compute::Device {
 public:
  FailingDevice(const compute::DeviceInfo& info, int events, size_t bytes)
      : real_(compute::open_device(info)), events_(events), bytes_(bytes) {}

  const compute::DeviceInfo& info() const override { return real_->info(); }
  size_t allocated_bytes() const override { return real_->allocated_bytes(); }
  double compile_seconds() const override { return real_->compile_seconds(); }
  std::unique_ptr<compute::Buffer> create_buffer(size_t bytes) override {
    if (bytes > bytes_) throw compute::OutOfMemory("it is out of memory");
    return real_->create_buffer(bytes);
  }
  std::unique_ptr<compute::Texture> create_texture(const compute::TextureShape& shape) override {
    return real_->create_texture(shape);
  }
  std::unique_ptr<compute::Program> build(const compute::ProgramSource& source) override {
    return real_->build(source);
  }
  std::unique_ptr<compute::Imported<compute::Texture>> import_texture(
      const compute::GraphicsTexture& texture) override {
    return real_->import_texture(texture);
  }
  std::unique_ptr<compute::Imported<compute::Buffer>> import_buffer(
      const compute::GraphicsBuffer& buffer) override {
    return real_->import_buffer(buffer);
  }
  void launch(compute::Kernel& kernel, const compute::LaunchShape& shape) override {
    real_->launch(kernel, shape);
  }
  /// Only slices of real work are followed by events.
  std::unique_ptr<compute::Event> record() override {
    if (events_-- <= 0) throw compute::DeviceFault(info().name, "unplugged");
    return real_->record();
  }
  void finish() override { real_->finish(); }

 private:
  std::unique_ptr<Device> real_;
  int events_;
  size_t bytes_;
};

class DevicePools : public DeviceTest {
 protected:
  /// A device for each number: the events that it records before it fails.
  static std::vector<PendingDevice> open(const std::vector<int>& lives, size_t bytes = SIZE_MAX) {
    std::vector<PendingDevice> devices;
    devices.reserve(lives.size());
    for (const int life : lives)
      devices.push_back({device().info(), std::async([=]() -> std::unique_ptr<compute::Device> {
                           return std::make_unique<FailingDevice>(device().info(), life, bytes);
                         })});
    return devices;
  }

  Film filled(DevicePool& pool, const SamplingGoal& goal) const {
    Film film(whole);
    EXPECT_TRUE(fill_film(pool, film, goal));
    return film;
  }

  static constexpr int for_ever = INT32_MAX;
  GeometryCache cache;
  const Scene scene = box_scene({45, 30});
  const SampleRange whole{{ivec2(0), scene.render.size}};
};

TEST_P(DevicePools, GiveTheSameSumsInTilesOnSeveralDevicesAndAfterAFailure) {
  DevicePool alone(open({for_ever}), scene, cache);
  const Film truth = filled(alone, {9});
  EXPECT_EQ(count_samples(truth).total, 45 * 30 * 9);

  DevicePool pool(open({for_ever, 3, for_ever}), scene, cache, 3);
  EXPECT_EQ(filled(pool, {9}).pixels, truth.pixels);
  const auto reports = pool.reports();
  EXPECT_TRUE(reports[1].has_failed);
  for (const DeviceReport& report : reports) EXPECT_GT(report.render.paths, 0);
  EXPECT_EQ(reports[0].render.paths + reports[1].render.paths + reports[2].render.paths, 45 * 30 * 9);
}

TEST_P(DevicePools, EvenOutAFilmThatWasLeftAtAnyCounts) {
  DevicePool pool(open({for_ever}), scene, cache, 16);
  std::vector<Film> films{Film(whole)};
  for (int samples = 1; samples <= 4; ++samples) films.push_back(filled(pool, {samples}));
  Film mixed = films[4];
  std::mt19937 random(1);
  for (size_t i = 0; i < mixed.pixels.size(); ++i) mixed.pixels[i] = films[random() % films.size()].pixels[i];
  EXPECT_TRUE(fill_film(pool, mixed, {4}));
  EXPECT_EQ(mixed.pixels, films[4].pixels);
}

TEST_P(DevicePools, KeepTheWorkDoneWhenTheLastDeviceFails) {
  DevicePool pool(open({3}), scene, cache, 4);
  Film film(whole);
  EXPECT_THAT(error_text([&] { fill_film(pool, film, {1}); }), HasSubstr("unplugged"));
  EXPECT_EQ(count_samples(film).total, 4 * 45);
}

TEST_P(DevicePools, StopQuietRegionsEarlyAndReachTheNoiseLevel) {
  DevicePool pool(open({for_ever}), scene, cache);
  Scene far = scene;
  far.camera.position.z = 9;
  pool.set_scene(far);
  const Film film = filled(pool, {.samples = 1 << 24, .noise = 0.2});
  EXPECT_EQ(film.pixels[0].samples, NoiseMap::min_samples(0.2)) << "the corner is black";
  EXPECT_GT(film.pixels[15 * 45 + 22].samples, film.pixels[0].samples);
  EXPECT_EQ(NoiseMap(film, 0.2).noisy_pixels(), 0);
  EXPECT_EQ(count_samples(filled(pool, {.samples = 40, .noise = 0.03})).most, 40);
}

TEST_P(DevicePools, SayWhatASceneNeedsWhenItDoesNotFit) {
  Scene textured = scene;
  textured.materials[0].map(MapSlot::base_color).image =
      std::make_shared<TextureImage>(ByteImage(ivec2(1024, 512)));
  EXPECT_THAT(error_text([&] { const DevicePool pool(open({for_ever}, 1 << 20), textured, cache); }),
              HasSubstr("needs about 2 MB: 0 for geometry and 2 for textures. Try --max-texture-size 512"));
}

TEST_P(DevicePools, ResolveAsTheDeviceDoes) {
  PathTracer tracer(device(), scene);
  tracer.restart(scene, whole);
  Film film(SampleRange{{ivec2(0), ivec2(3, 1)}});
  film.pixels[1] = {.sum = {1, 2, 3, 2}, .samples = 4};
  film.pixels[2] = {.sum = {1, 1, 1, 1}, .samples = 8, .caught_light = 1, .caught_unshadowed = 4};
  tracer.resume(film.range, {}, film.pixels);
  const auto frame = device().create_texture({.size = {3, 1, 1}});
  tracer.present(*frame);
  FloatImage presented(film.size());
  frame->read({&presented.pixels[0].x, 12});
  EXPECT_EQ(resolve_film(film).pixels, presented.pixels);
}

RAYKILN_ON_EVERY_DEVICE(DevicePools);

TEST(DevicePool, CountsOneCardOnce) {
  compute::DeviceInfo card = compute::choose_devices("auto")[0];
  card.uuid = "one";
  EXPECT_EQ(open_devices({card, card}).size(), 1);
}

TEST(DevicePool, SharesRowsBySpeed) {
  const std::vector<std::vector<Rows>> expected{{{0, 10}, {50, 70}}, {}, {{70, 80}}};
  EXPECT_EQ(share_rows({{0, 10}, {50, 80}}, {3, 0.001, 1}), expected);
}

}  // namespace
}  // namespace raykiln
