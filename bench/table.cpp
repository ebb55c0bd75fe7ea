#include "table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace raykiln::bench {

void Table::add(const std::string& row, double value, int decimals) {
  auto found = std::find_if(rows_.begin(), rows_.end(), [&](const Row& other) { return other.name == row; });
  if (found == rows_.end()) found = rows_.insert(found, {row, decimals, {}});
  found->values.resize(scenes_.size());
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
    // A scene may lack a stage, and then the row has no mean.
    const auto cell = [&](double value) {
      return value > 0 ? fmt::format("{:.{}f}", value, row.decimals) : "-";
    };
    double logarithms = 0;
    for (size_t i = 0; i < scenes_.size(); ++i) {
      const double value = i < row.values.size() ? row.values[i] : 0;
      fmt::print(" {:>11} |", cell(value));
      logarithms += std::log(value);
    }
    fmt::print(" {:>7} |\n", cell(std::exp(logarithms / double(scenes_.size()))));
  }
}

}  // namespace raykiln::bench
