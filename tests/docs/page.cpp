#include "docs/page.h"

#include <algorithm>
#include <regex>
#include <sstream>

#include "core/resources.h"
#include "core/text.h"

namespace raykiln::docs {
namespace {

std::string anchor_of(const std::string& heading) {
  std::string anchor = lowercase(trim(heading.substr(heading.find(' '))));
  std::erase_if(anchor, [](unsigned char c) { return !std::isalnum(c) && c != ' ' && c != '-' && c != '_'; });
  std::replace(anchor.begin(), anchor.end(), ' ', '-');
  return anchor;
}

}  // namespace

Page read_page(const Path& file) {
  Page page{.file = file};
  enum class In { gap, paragraph, fence, indented } in = In::gap;
  int number = 0;
  for (const std::string& line : lines_of(read_file(file))) {
    ++number;
    if (trim(line).starts_with("```")) {
      if (in != In::fence) page.blocks.push_back({std::string(trim(line).substr(3)), "", number});
      in = in == In::fence ? In::gap : In::fence;
    } else if (in == In::fence) {
      page.blocks.back().text += line + '\n';
    } else if (in != In::paragraph && line.starts_with("    ")) {
      if (in == In::gap) page.blocks.push_back({"", "", number});
      page.blocks.back().text += line.substr(4) + '\n';
      in = In::indented;
    } else {
      if (line.starts_with('#')) page.anchors.push_back(anchor_of(line));
      page.prose += line + '\n';
      in = line.empty() ? In::gap : In::paragraph;
    }
  }
  return page;
}

Words page_names() {
  Words names{"README.md"};
  for (const auto& entry : std::filesystem::directory_iterator(data_folder() / "docs"))
    if (entry.path().extension() == ".md") names.push_back("docs" / entry.path().filename());
  std::sort(names.begin(), names.end());
  return names;
}

Words find_all(const std::string& text, const std::string& pattern) {
  const std::regex expression(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), expression, 1), {}};
}

Words lines_of(const std::string& text) {
  Words lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

}  // namespace raykiln::docs
