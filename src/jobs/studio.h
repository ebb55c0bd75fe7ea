#pragma once

#include "jobs/fingerprint.h"
#include "jobs/picture.h"
#include "jobs/sampling.h"

namespace raykiln {

/// What is wanted of one picture.
struct Assignment {
  Scene scene;
  Shot shot;
  SamplingGoal goal;
  std::set<std::string> layers;
  int guide_samples = 0;    ///< At most.
  bool needs_film = false;  ///< Whether its sums are of use once it is developed.
  std::optional<Path> checkpoint;
  Fingerprint fingerprint;  ///< Of the checkpoint.
};

/// The checkpoint's film, or an empty one. It has no pixels where the studio needs none.
Film open_film(const Assignment& assignment);

/// Makes picture after picture of one scene, which is loaded once.
class Studio {
 public:
  virtual ~Studio() = default;

  /// A failure after work was done comes back in the picture, so that the work can be saved.
  virtual Picture shoot(const Assignment& assignment, Film film, const Oversight& oversight) = 0;
  virtual std::vector<DeviceReport> reports() const = 0;
  /// Whether a device is still compiling, which its destructor would wait for.
  virtual bool is_starting() const { return false; }
};

/// Each has compiled all that `first` needs when it returns.
std::unique_ptr<Studio> make_path_studio(std::vector<HiredDevice> devices, const Assignment& first,
                                         int tile_rows);
/// For the other kernels, which draw whole pictures on one device.
std::unique_ptr<Studio> make_kernel_studio(HiredDevice device, const Assignment& first);

}  // namespace raykiln
