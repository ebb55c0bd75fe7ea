#pragma once

#include "core/files.h"
#include "scene/value.h"

namespace raykiln::docs {

struct Block {
  std::string language;  ///< Empty for an indented block, and for a fence that names none.
  std::string text;
  int line = 0;
};

/// A Markdown file, taken apart as far as the tests need.
struct Page {
  Path file;
  std::vector<Block> blocks;
  std::string prose;  ///< The lines outside the blocks.
  Words anchors;      ///< Of the headings, as GitHub makes them.
};

Page read_page(const Path& file);

/// README.md and docs/*.md, relative to the checkout.
Words page_names();

/// The first group of each match.
Words find_all(const std::string& text, const std::string& pattern);

Words lines_of(const std::string& text);

}  // namespace raykiln::docs
