#include "document/map_keys.h"

#include <algorithm>
#include <map>

#include "core/text.h"

namespace raykiln {
namespace {

/// Lower-case words, which end at signs, at digits, and before a capital that follows a small letter.
Words words_of_name(const std::string& name) {
  Words words(1);
  unsigned char last = 0;
  for (const unsigned char letter : name) {
    const bool is_letter = std::isalpha(letter) || letter > 127;
    if (!words.back().empty() && (!is_letter || (std::isupper(letter) && std::islower(last))))
      words.emplace_back();
    if (is_letter) words.back() += char(std::tolower(letter));
    last = letter;
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

struct MapWord {
  std::string_view spellings;
  std::vector<std::string_view> keys;
  bool is_inverted = false;
};

const MapWord* find_map_word(const std::string& word) {
  static const MapWord known[] = {
      {" color colour col basecolor basecolour albedo diffuse diff ", {"base_color_map"}},
      {" roughness rough rgh ", {"roughness_map"}},
      {" gloss glossiness smoothness ", {"roughness_map"}, true},
      {" metallic metalness metal ", {"metallic_map"}},
      {" arm orm metallicroughness ", {"roughness_map", "metallic_map"}},
      {" normal normals nor nrm norm normalgl ", {"normal_map"}},
      {" normaldx ", {"normal_map"}, true},
      {" bump height displacement disp ", {"bump_map"}},
      {" emission emissive ", {"emission_map"}},
      {" opacity alpha ", {"alpha_map"}},
      {" ao occlusion ambientocclusion preview thumb thumbnail sphere specular spec refl cavity ", {}}};
  for (const MapWord& one : known)
    if (one.spellings.find(" " + word + " ") != std::string_view::npos) return &one;
  return nullptr;
}

}  // namespace

std::span<const MapKey> map_keys_of_material() {
  using S = MapSlot;
  using U = TextureUse;
  static constexpr MapKey keys[] = {
      {"base_color_map", S::base_color, U::color, "base_color"},
      {"roughness_map", S::roughness, U::data, "roughness"},
      {"metallic_map", S::metallic, U::data, "metallic"},
      {"bump_map", S::normal, U::bump},
      {"normal_map", S::normal, U::normal},
      {"emission_map", S::emission, U::color, "emission"},
      {"alpha_map", S::alpha, U::single, "alpha"},
      {"specular_map", S::specular, U::single, "specular"},
      {"specular_color_map", S::specular_color, U::color, "specular_color"},
      {"transmission_map", S::transmission, U::data, "transmission"},
      {"clearcoat_map", S::clearcoat, U::data, "clearcoat"},
      {"clearcoat_roughness_map", S::clearcoat_roughness, U::data, "clearcoat_roughness"},
      {"clearcoat_normal_map", S::clearcoat_normal, U::normal},
      {"sheen_color_map", S::sheen_color, U::color, "sheen_color"},
      {"sheen_roughness_map", S::sheen_roughness, U::single, "sheen_roughness"},
      {"anisotropy_map", S::anisotropy, U::data, "anisotropy"},
      {"iridescence_map", S::iridescence, U::data, "iridescence"},
      {"iridescence_thickness_map", S::iridescence_thickness, U::data},
      {"diffuse_transmission_map", S::diffuse_transmission, U::single, "diffuse_transmission"},
      {"diffuse_transmission_color_map", S::diffuse_transmission_color, U::color,
       "diffuse_transmission_color"}};
  return keys;
}

const MapKey* find_map_key(std::string_view key) {
  const auto keys = map_keys_of_material();
  const auto found = std::ranges::find(keys, key, &MapKey::key);
  return found == keys.end() ? nullptr : &*found;
}

Words map_key_names() {
  Words names{map_set_key};
  for (const MapKey& key : map_keys_of_material()) names.emplace_back(key.key);
  return names;
}

bool is_picture_file(const Path& file) {
  constexpr std::string_view known =
      ".png .jpg .jpeg .webp .avif .tif .tiff .tga .bmp .gif .psd .exr .hdr .dds .ktx2 .ppm .pgm ";
  return file.has_extension() && known.find(lowercase_extension(file) + " ") != std::string_view::npos;
}

std::vector<MapFile> uses_of_map_file(const Path& file) {
  if (!is_picture_file(file) || file.filename().string().starts_with('.')) return {};
  const Words words = words_of_name(file.stem().string());
  // The first of several words names the set, as in `metal_plate.png`.
  for (size_t i = words.size(); i-- > (words.size() > 1 ? 1 : 0);) {
    const MapWord* word = i > 0 ? find_map_word(words[i - 1] + words[i]) : nullptr;
    if (!word) word = find_map_word(words[i]);
    if (!word || (words[i] == "metal" && words.size() == 1 && lowercase(file.stem().string()) != "metal"))
      continue;
    const bool is_direct_x = std::ranges::count(words, "dx") + std::ranges::count(words, "direct") +
                                 std::ranges::count(words, "directx") >
                             0;
    std::vector<MapFile> uses;
    uses.reserve(word->keys.size());
    for (const std::string_view key : word->keys)
      uses.push_back({file, key, word->is_inverted || (key == "normal_map" && is_direct_x)});
    return uses;
  }
  return {};
}

std::vector<MapFile> match_map_files(std::vector<Path> files) {
  std::ranges::sort(files);
  const auto rank = [](const MapFile& use) {
    return std::tuple(!use.is_inverted, uses_of_map_file(use.file).size() == 1);
  };
  std::map<std::string_view, MapFile> best;
  for (const Path& file : files) {
    // `rusty_metal.png` beside `rusty_metal_diff.png` is the set's preview.
    const auto extends_it = [&](const Path& other) {
      return other.stem() != file.stem() && other.stem().string().starts_with(file.stem().string());
    };
    if (std::ranges::count_if(files, extends_it) > 1) continue;
    for (const MapFile& use : uses_of_map_file(file))
      if (const auto [known, is_new] = best.try_emplace(use.key, use);
          !is_new && rank(use) > rank(known->second))
        known->second = use;
  }
  if (best.contains("normal_map")) best.erase("bump_map");
  std::vector<MapFile> matched;
  matched.reserve(best.size());
  for (const auto& [key, use] : best) matched.push_back(use);
  return matched;
}

std::vector<MapFile> map_files_in(const Path& folder) {
  constexpr int max_depth = 2;
  std::vector<Path> files;
  std::error_code failure;
  for (fs::recursive_directory_iterator next(folder, failure), end; next != end; next.increment(failure)) {
    if (next.depth() == max_depth) next.disable_recursion_pending();
    if (next->is_regular_file(failure) && !uses_of_map_file(next->path()).empty())
      files.push_back(next->path());
  }
  return match_map_files(std::move(files));
}

}  // namespace raykiln
