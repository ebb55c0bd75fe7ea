#include "io/ies_file.h"

#include <algorithm>
#include <numbers>
#include <span>
#include <sstream>

#include "core/error.h"
#include "core/text.h"

namespace raykiln {
namespace {

constexpr double max_ies_angles = 10'000;

class IesNumbers {
 public:
  explicit IesNumbers(std::string text) {
    std::ranges::replace(text, ',', ' ');
    words_.str(text);
  }

  std::vector<double> take(double count) {
    if (!(count >= 1 && count <= max_ies_angles) || count != std::floor(count))
      throw Error("it gives {} as a count of angles", count);
    std::vector<double> numbers(static_cast<size_t>(count));
    for (double& number : numbers)
      if (!(words_ >> number))
        throw Error("{}", words_.eof() ? "the file is cut off" : "it has text where a number belongs");
    return numbers;
  }

 private:
  std::istringstream words_;
};

/// The place of an angle among rising ones, with a fraction.
double place_among(const std::vector<double>& angles, double angle) {
  const size_t above = std::ranges::upper_bound(angles, angle) - angles.begin();
  if (above == 0 || above == angles.size()) return above == 0 ? 0 : double(above - 1);
  return double(above - 1) + (angle - angles[above - 1]) / (angles[above] - angles[above - 1]);
}

/// A file lists only the planes that its lamp's symmetry does not give.
double listed_azimuth(const std::vector<double>& azimuths, double azimuth) {
  if (azimuths.front() == 90 && azimuths.back() == 270)
    return azimuth < 90 ? 180 - azimuth : azimuth > 270 ? 540 - azimuth : azimuth;
  if (azimuths.back() <= 180 && azimuth > 180) azimuth = 360 - azimuth;
  return azimuths.back() <= 90 && azimuth > 90 ? 180 - azimuth : azimuth;
}

}  // namespace

LightProfile parse_ies(std::string_view text) {
  const std::string lower = lowercase(text);
  size_t tilt = lower.find("tilt");
  while (tilt != std::string::npos && !((tilt == 0 || std::isspace(uint8_t(lower[tilt - 1]))) &&
                                        trim(lower.substr(tilt + 4, 8)).starts_with('=')))
    tilt = lower.find("tilt", tilt + 1);
  if (tilt == std::string::npos) throw Error("this is not an IES file: it has no TILT line");
  const size_t line_end = std::min(lower.find_first_of("\r\n", tilt), lower.size());
  IesNumbers numbers(lower.substr(line_end));
  // How the output changes as the lamp tilts, which scaling the peak to 1 undoes.
  if (lower.substr(tilt, line_end - tilt).find("include") != std::string::npos)
    numbers.take(2 * numbers.take(2)[1]);

  const std::vector<double> header = numbers.take(13);
  if (header[5] != 1)
    throw Error("it has photometry of type {}, and only type C is read", header[5] == 2 ? "B" : "A");
  const std::vector<double> polars = numbers.take(header[3]);
  std::vector<double> azimuths = numbers.take(header[4]);
  if (!std::ranges::is_sorted(polars) || !std::ranges::is_sorted(azimuths))
    throw Error("its angles do not rise");
  std::vector<std::vector<double>> planes;
  while (planes.size() < azimuths.size()) planes.push_back(numbers.take(header[3]));
  if (azimuths.front() == 0 && azimuths.back() > 180 && azimuths.back() < 360) {
    azimuths.push_back(360);
    planes.push_back(planes[0]);
  }

  const auto blend = [](double place, const auto& value_at) {
    return glm::mix(value_at(size_t(place)), value_at(size_t(std::ceil(place))), glm::fract(place));
  };
  std::vector<double> values;
  for (int row = 0; row < LightProfile::rows; ++row)
    for (int column = 0; column < LightProfile::columns; ++column) {
      const double polar = 180.0 * row / (LightProfile::rows - 1);
      const double azimuth = listed_azimuth(azimuths, 360.0 * column / LightProfile::columns);
      const double value = blend(place_among(azimuths, azimuth), [&](size_t plane) {
        return blend(place_among(polars, polar), [&](size_t i) { return std::max(planes[plane][i], 0.0); });
      });
      values.push_back(polar < polars.front() || polar > polars.back() ? 0 : value);
    }
  const double peak = std::ranges::max(values);
  if (!(peak > 0 && std::isfinite(peak))) throw Error("its lamp gives no light");

  LightProfile profile;
  double weights = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    const size_t row = i / LightProfile::columns;
    const double weight = std::sin(std::numbers::pi * double(row) / (LightProfile::rows - 1)) + 1e-3;
    profile.mean += weight * profile.values.emplace_back(float(values[i] / peak));
    weights += weight;
  }
  profile.mean /= weights;
  return profile;
}

}  // namespace raykiln
