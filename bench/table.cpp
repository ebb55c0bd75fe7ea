#include "table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace raykiln::bench {

void Table::add(const std::string& row, double value, int decimals) {
  auto found = std::find_if(rows_.begin(), rows_.end(), [&](const Row& other) { return other.name == row; });
  if (found == rows_.end()) found = rows_.insert(found, {row, decimals, {}});
  found->values.resize(scenes_.size(), NAN);
  found->values.back() = value;
}

void Table::print() const {
  size_t width = 0;
  for (const Row& row : rows_) width = std::max(width, row.name.size());
  std::string head = fmt::format("| {:{}} |", "", width), rule = fmt::format("|{:-<{}}|", "", width + 2);
  for (const std::string& scene : scenes_) {
    head += fmt::format(" {:>11} |", scene);
    rule += "------------:|";
  }
  fmt::print("{}    mean |\n{}--------:|\n", head, rule);
  for (const Row& row : rows_) {
    fmt::print("| {:{}} |", row.name, width);
    double logarithms = 0;
    for (const double value : row.values) {
      fmt::print(" {:11.{}f} |", value, row.decimals);
      logarithms += std::log(value);
    }
    fmt::print(" {:7.{}f} |\n", std::exp(logarithms / row.values.size()), row.decimals);
  }
}

}  // namespace raykiln::bench
