#pragma once

#include <cmath>
#include <numeric>
#include <span>

namespace raykiln {

/// Fills `cdf`, one longer than `weights`, from 0 to 1 for the kernels' rk_sample_cdf. They are multiples of
/// 2^-24, as random numbers are, so the difference of two is exactly an entry's probability.
inline double fill_cdf(std::span<const double> weights, std::span<float> cdf) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  double so_far = 0;
  cdf[0] = 0;
  for (size_t i = 0; i < weights.size(); ++i) {
    so_far += weights[i];
    const double share = total > 0 ? so_far / total : double(i + 1) / weights.size();
    cdf[i + 1] = float(std::floor(share * 0x1p24 + 0.5) * 0x1p-24);
  }
  return total;
}

}  // namespace raykiln
