#include <dlfcn.h>

#include <cstdlib>
#include <mutex>

#include "core/parallel.h"
#include "session/denoise/image_denoiser.h"

namespace raykiln {
namespace {

constexpr int oidn_cpu_device = 1, oidn_three_floats = 3;

/// The part of the C interface that is used. The library stays loaded, since its threads outlive its devices.
class OidnLibrary {
  static void* open() {
    const char* chosen = std::getenv("RAYKILN_OIDN");
    void* handle = dlopen(chosen && *chosen ? chosen : "libOpenImageDenoise.so.2", RTLD_NOW | RTLD_LOCAL);
    if (!handle) throw Error("Open Image Denoise 2 does not load: {}", dlerror());
    return handle;
  }

  template <class Function>
  Function* find(const char* name) const {
    void* address = dlsym(handle_, name);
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
  RAYKILN_OIDN_FUNCTION(SetSharedFilterImage,
                        void(void*, const char*, void*, int, size_t, size_t, size_t, size_t, size_t));
  RAYKILN_OIDN_FUNCTION(SetFilterBool, void(void*, const char*, bool));
  RAYKILN_OIDN_FUNCTION(SetFilterProgressMonitorFunction, void(void*, bool (*)(void*, double), void*));
  RAYKILN_OIDN_FUNCTION(CommitFilter, void(void*));
  RAYKILN_OIDN_FUNCTION(ExecuteFilter, void(void*));
  RAYKILN_OIDN_FUNCTION(ReleaseFilter, void(void*));
#undef RAYKILN_OIDN_FUNCTION
};

using OidnHandle = std::unique_ptr<void, void (*)(void*)>;

class OidnDenoiser final : public ImageDenoiser {
 public:
  explicit OidnDenoiser(std::optional<int> threads)
      : device_(api_.NewDevice(oidn_cpu_device), api_.ReleaseDevice) {
    check();
    api_.SetDeviceInt(device_.get(), "numThreads", threads.value_or(0));
    api_.SetDeviceBool(device_.get(), "setAffinity", false);
    api_.CommitDevice(device_.get());
    check();
  }

  std::string name() const override {
    const int version = api_.GetDeviceInt(device_.get(), "version");
    return fmt::format("Open Image Denoise {}.{}.{}", version / 10000, version / 100 % 100, version % 100);
  }

  std::optional<FloatImage> denoise(const Film& film, const GuideImage& guides, const Camera&, int,
                                    const std::function<bool()>& is_stopped) override {
    const std::lock_guard lock(mutex_);
    FloatImage image = resolve_film(film);
    std::vector<vec3> albedos(image.pixels.size()), normals(image.pixels.size());
    parallel_for(albedos.size(), 1 << 16, [&](size_t i) {
      const RkGuide& guide = guides.sums[i];
      // With its own colour as albedo, the background keeps its detail.
      albedos[i] = clamp(vec3(guide.albedo + guide.emission) / float(guides.samples), 0.0f, 1.0f);
      normals[i] = vec3(guide.normal) / float(guides.samples);
    });

    const OidnHandle filter(api_.NewFilter(device_.get(), "RT"), api_.ReleaseFilter);
    check();
    const auto set_image = [&](const char* role, auto& pixels) {
      api_.SetSharedFilterImage(filter.get(), role, pixels.data(), oidn_three_floats, image.size.x,
                                image.size.y, 0, sizeof(pixels[0]), 0);
    };
    set_image("color", image.pixels);
    set_image("albedo", albedos);
    set_image("normal", normals);
    set_image("output", image.pixels);
    api_.SetFilterBool(filter.get(), "hdr", true);
    std::function<bool()> stopped = is_stopped;
    api_.SetFilterProgressMonitorFunction(
        filter.get(), [](void* ask, double) { return !(*static_cast<std::function<bool()>*>(ask))(); },
        &stopped);
    api_.CommitFilter(filter.get());
    api_.ExecuteFilter(filter.get());
    if (is_stopped()) return std::nullopt;
    check();
    // Colour is premultiplied, so none may spill where nothing covers the pixel.
    for (size_t i = 0; i < image.pixels.size(); ++i)
      if (film.pixels[i].sum == vec4(0)) image.pixels[i] = vec4(vec3(0), image.pixels[i].w);
    return image;
  }

 private:
  void check() const {
    const char* message = nullptr;
    if (api_.GetDeviceError(device_.get(), &message) != 0)
      throw Error("Open Image Denoise failed: {}", message ? message : "it gave no reason");
  }

  OidnLibrary api_;
  OidnHandle device_;
  std::mutex mutex_;
};

}  // namespace

std::unique_ptr<ImageDenoiser> open_oidn(std::optional<int> threads) {
  return std::make_unique<OidnDenoiser>(threads);
}

}  // namespace raykiln
