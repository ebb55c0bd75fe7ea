#pragma once

#include <string>
#include <vector>

namespace raykiln::bench {

/// Figures by row and scene, printed as Markdown with each row's geometric mean.
class Table {
 public:
  void begin_scene(const std::string& name) { scenes_.push_back(name); }
  void add(const std::string& row, double value, int decimals);
  void print() const;

 private:
  struct Row {
    std::string name;
    int decimals;
    std::vector<double> values;
  };

  std::vector<std::string> scenes_;
  std::vector<Row> rows_;
};

}  // namespace raykiln::bench
