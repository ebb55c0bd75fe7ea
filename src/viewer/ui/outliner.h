#pragma once

#include <set>

#include "viewer/app.h"

namespace raykiln::viewer::ui {

/// The list of a scene's models, objects, lights and materials, with a search.
class Outliner {
 public:
  /// Fills the present window.
  void draw(App& app);

 private:
  struct Row {
    std::string label;
    std::optional<SectionId> item;
    std::string group;  ///< Names the rows that it folds. Empty where it folds none.
    bool is_member = false;

    bool is_visible = true;
    std::string material;  ///< For its swatch.
  };

  void list_rows(const Workspace& workspace);
  void add_group(const Row& head, const std::vector<Row>& members);
  void draw_row(App& app, const Row& row);

  std::string search_;
  std::set<std::string> folded_;
  std::vector<Row> rows_;
  std::optional<uint64_t> listed_assembly_;
  uint64_t seen_selection_ = 0;
};

}  // namespace raykiln::viewer::ui
