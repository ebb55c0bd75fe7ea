
#include <cstdlib>
#include <mutex>

#include "core/parallel.h"
#include "platform/drivers.h"
#include "platform/libraries.h"
#include "platform/system.h"
#include "session/denoise/image_denoiser.h"

namespace raykiln {
namespace {

constexpr int oidn_fastest_device = 0, oidn_cpu_device = 1, oidn_three_floats = 3;

/// The part of the C interface that is used. The library stays loaded, since its threads outlive its devices.
class OidnLibrary {
  static void* open() {
    const Path chosen = platform::environment_variable("RAYKILN_OIDN");
    void* handle = platform::open_library(chosen.empty() ? platform::oidn_library() : chosen);
    if (!handle) throw Error("Open Image Denoise 2 does not load: {}", platform::library_failure());
    return handle;
  }

  template <class Function>
  Function* find(const char* name) const {
    void* address = platform::find_symbol(handle_, name);
    if (!address) throw Error("Open Image Denoise is not of version 2: it has no {}", name);
    return reinterpret_cast<Function*>(address);
  }

  void* handle_ = open();

 public:
#define RAYKILN_OIDN_FUNCTION(name, ...) \
  std::add_pointer_t<__VA_ARGS__> name = find<__VA_ARGS__>("oidn" #name)
  RAYKILN_OIDN_FUNCTION(NewDevice, void*(int));
  RAYKILN_OIDN_FUNCTION(SetDeviceInt, void(void*, const char*, int));
  RAYKILN_OIDN_FUNCTION(SetDeviceBool, void(void*, const char*, bool));
  RAYKILN_OIDN_FUNCTION(GetDeviceInt, int(void*, const char*));
  RAYKILN_OIDN_FUNCTION(CommitDevice, void(void*));
  RAYKILN_OIDN_FUNCTION(GetDeviceError, int(void*, const char**));
  RAYKILN_OIDN_FUNCTION(ReleaseDevice, void(void*));
  RAYKILN_OIDN_FUNCTION(NewFilter, void*(void*, const char*));
  RAYKILN_OIDN_FUNCTION(NewBuffer, void*(void*, size_t));
  RAYKILN_OIDN_FUNCTION(WriteBuffer, void(void*, size_t, size_t, const void*));
  RAYKILN_OIDN_FUNCTION(ReadBuffer, void(void*, size_t, size_t, void*));
  RAYKILN_OIDN_FUNCTION(ReleaseBuffer, void(void*));
  RAYKILN_OIDN_FUNCTION(SetFilterImage,
                        void(void*, const char*, void*, int, size_t, size_t, size_t, size_t, size_t));
  RAYKILN_OIDN_FUNCTION(SetFilterBool, void(void*, const char*, bool));
  RAYKILN_OIDN_FUNCTION(SetFilterProgressMonitorFunction, void(void*, bool (*)(void*, double), void*));
  RAYKILN_OIDN_FUNCTION(CommitFilter, void(void*));
  RAYKILN_OIDN_FUNCTION(ExecuteFilter, void(void*));
  RAYKILN_OIDN_FUNCTION(ReleaseFilter, void(void*));
#undef RAYKILN_OIDN_FUNCTION
};

using OidnHandle = std::unique_ptr<void, void (*)(void*)>;

/// As `finish_alpha` in entry/pyramid.cl.
void keep_certain_pixels(const Film& film, const FloatImage& noisy, const GuideImage& guides,
                         FloatImage& image) {
  const ivec2 size = film.size();
  const auto is_opaque = [&](size_t i) { return film.pixels[i].sum.w >= film.pixels[i].samples; };
  parallel_for(film.pixels.size(), 1 << 14, [&](size_t i) {
    int opaque = 0, clear = 0;
    for (int dy = -RK_ALPHA_REACH; dy <= RK_ALPHA_REACH; ++dy)
      for (int dx = -RK_ALPHA_REACH; dx <= RK_ALPHA_REACH; ++dx) {
        const ivec2 tap = clamp(ivec2(i % size.x, i / size.x) + ivec2(dx, dy), ivec2(0), size - 1);
        opaque += is_opaque(size_t(tap.y) * size.x + tap.x);
        clear += noisy.at(tap.x, tap.y).a == 0;
      }
    if (clear == RK_ALPHA_TAPS && guides.sums[i].emission.w == 0) image.pixels[i] = noisy.pixels[i];
    if (is_opaque(i) && opaque >= RK_OPAQUE_TAPS_NEEDED(film.pixels[i].samples)) image.pixels[i].a = 1;
  });
}

class OidnDenoiser final : public ImageDenoiser {
 public:
  OidnDenoiser(bool may_use_gpu, std::optional<int> threads)
      : device_(api_.NewDevice(may_use_gpu ? oidn_fastest_device : oidn_cpu_device), api_.ReleaseDevice) {
    check();
    is_cpu_ = api_.GetDeviceInt(device_.get(), "type") == oidn_cpu_device;
    if (is_cpu_) {
      api_.SetDeviceInt(device_.get(), "numThreads", threads.value_or(0));
      api_.SetDeviceBool(device_.get(), "setAffinity", false);
    }
    api_.CommitDevice(device_.get());
    check();
  }

  std::string name() const override {
    const int version = api_.GetDeviceInt(device_.get(), "version");
    return fmt::format("Open Image Denoise {}.{}.{} on the {}", version / 10000, version / 100 % 100,
                       version % 100, is_cpu_ ? "CPU" : "GPU");
  }

  std::optional<FloatImage> denoise(const Film& film, const GuideImage& guides,
                                    const std::function<bool()>& is_stopped) override {
    const std::lock_guard lock(mutex_);
    FloatImage image = resolve_film(film);
    const size_t count = image.pixels.size();
    std::vector<vec3> colors(count), albedos(count), normals(count);
    parallel_for(count, 1 << 16, [&](size_t i) {
      const RkGuide& guide = guides.sums[i];
      colors[i] = image.pixels[i];
      // With its own colour as albedo, the background keeps its detail.
      albedos[i] = clamp(vec3(guide.albedo + guide.emission) / float(guides.samples), 0.0f, 1.0f);
      normals[i] = vec3(guide.normal) / float(guides.samples);
    });
    if (!filter(image.size, colors, albedos, normals, is_stopped)) return std::nullopt;
    const std::optional<FloatImage> noisy = has_alpha(film) ? std::optional(image) : std::nullopt;
    for (size_t i = 0; i < count; ++i) image.pixels[i] = vec4(colors[i], image.pixels[i].a);
    if (!noisy) return image;

    // Alpha is denoised as the light on a white surface.
    for (size_t i = 0; i < count; ++i) colors[i] = vec3(std::min(image.pixels[i].a, 1.f));
    std::ranges::fill(albedos, vec3(1));
    if (!filter(image.size, colors, albedos, normals, is_stopped)) return std::nullopt;
    for (size_t i = 0; i < count; ++i) image.pixels[i].a = std::min(colors[i].g, 1.f);
    keep_certain_pixels(film, *noisy, guides, image);
    return image;
  }

 private:
  /// Returns whether it came to the end.
  bool filter(ivec2 size, std::span<vec3> colors, std::span<const vec3> albedos,
              std::span<const vec3> normals, std::function<bool()> is_stopped) {
    const OidnHandle filter(api_.NewFilter(device_.get(), "RT"), api_.ReleaseFilter);
    check();
    const auto set_image = [&](const char* role, void* buffer) {
      api_.SetFilterImage(filter.get(), role, buffer, oidn_three_floats, size.x, size.y, 0, 0, 0);
    };
    const auto upload = [&](const char* role, std::span<const vec3> pixels) {
      OidnHandle buffer(api_.NewBuffer(device_.get(), pixels.size_bytes()), api_.ReleaseBuffer);
      check();
      api_.WriteBuffer(buffer.get(), 0, pixels.size_bytes(), pixels.data());
      set_image(role, buffer.get());
      return buffer;
    };
    const std::array buffers{upload("color", colors), upload("albedo", albedos), upload("normal", normals)};
    set_image("output", buffers[0].get());
    // For alpha too, or else its values of 1 would be taken for clipped ones, and shadows would darken.
    api_.SetFilterBool(filter.get(), "hdr", true);
    api_.SetFilterProgressMonitorFunction(
        filter.get(), [](void* ask, double) { return !(*static_cast<std::function<bool()>*>(ask))(); },
        &is_stopped);
    api_.CommitFilter(filter.get());
    api_.ExecuteFilter(filter.get());
    if (is_stopped()) {
      // Stopping leaves an error, which the next picture must not find.
      api_.GetDeviceError(device_.get(), nullptr);
      return false;
    }
    api_.ReadBuffer(buffers[0].get(), 0, colors.size_bytes(), colors.data());
    check();
    return true;
  }

  void check() const {
    const char* message = nullptr;
    if (api_.GetDeviceError(device_.get(), &message) != 0)
      throw Error("Open Image Denoise failed: {}", message ? message : "it gave no reason");
  }

  OidnLibrary api_;
  OidnHandle device_;
  bool is_cpu_ = true;
  std::mutex mutex_;
};

}  // namespace

std::unique_ptr<ImageDenoiser> open_oidn(bool may_use_gpu, std::optional<int> threads) {
  return std::make_unique<OidnDenoiser>(may_use_gpu, threads);
}

}  // namespace raykiln
