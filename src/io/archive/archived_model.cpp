// Chooses a model in an archive, and reads it from a temporary folder that no result or message names.
#include <algorithm>
#include <array>

#include "document/names.h"
#include "io/archive/temporary_folder.h"
#include "io/archive/unpack.h"
#include "io/input_file.h"
#include "io/model/readers.h"

namespace raykiln {
namespace {

/// Downloads often hold one model in several formats. Those that keep more of its look come first.
size_t format_rank(const Path& file) {
  constexpr std::array<std::string_view, 8> order{".glb", ".gltf", ".fbx", ".obj",
                                                  ".dae", ".3mf",  ".ply", ".stl"};
  return std::find(order.begin(), order.end(), lowercase_extension(file)) - order.begin();
}

/// The likeliest first: by format, then the archive's namesake, then the largest.
Words ranked_models(const Words& files, const Path& folder, const Path& archive) {
  std::vector<std::tuple<size_t, bool, int64_t, std::string>> ranks;
  const std::string own_name = name_key(archive.stem().string());
  std::error_code ignored;
  for (const std::string& file : files)
    if (is_model_file(file))
      ranks.emplace_back(format_rank(file), name_key(Path(file).stem().string()) != own_name,
                         -int64_t(file_size(folder / file, ignored)), file);
  std::sort(ranks.begin(), ranks.end());
  Words models;
  for (const auto& rank : ranks) models.push_back(std::get<std::string>(rank));
  return models;
}

/// By its path or index or, if that is enough to tell, by the end of its path.
const std::string& chosen_model(const std::string& choice, const Words& models) {
  if (const auto index = find_name_or_index(choice, models)) return models[*index];
  const std::string ending = name_key("/" + choice);
  const auto matches = [&](const std::string& model) { return name_key("/" + model).ends_with(ending); };
  if (std::count_if(models.begin(), models.end(), matches) == 1)
    return *std::find_if(models.begin(), models.end(), matches);
  throw Error("member \"{}\" does not pick one of its models, which are {}", choice, list_names(models));
}

std::string advice_on_other_models(const Words& models, const Path& archive) {
  return fmt::format(
      "it holds {} models, and \"{}\" was taken; for {}, set `member`, as in "
      "--set \"model.{}.member={}\"",
      models.size(), models[0], list_names({models.begin() + 1, models.end()}, "or"), archive.stem().string(),
      models[1]);
}

[[noreturn]] void refuse_without_model(const UnpackedArchive& contents) {
  std::string message = fmt::format("it holds no model of a known kind ({})", model_extensions_text);
  if (!contents.files.empty()) message += ", only " + list_names(contents.files);
  if (!contents.warnings.empty()) message += "; " + contents.warnings[0];
  throw Error("{}", message);
}

std::string with_folder_renamed(std::string text, const std::string& from, const std::string& to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

}  // namespace

Model read_archived_model(const Path& path, std::string bytes, const ModelOptions& options) {
  const TemporaryFolder temporary;
  const Path& folder = temporary.path();
  UnpackedArchive contents = unpack_archive(std::string(std::move(bytes)), folder);
  const Words models = ranked_models(contents.files, folder, path);
  if (models.empty()) refuse_without_model(contents);
  const std::string advice = models.size() > 1 && !options.member ? advice_on_other_models(models, path) : "";
  if (!advice.empty()) contents.warnings.push_back(advice);

  const Path file = folder / (options.member ? chosen_model(*options.member, models) : models[0]);
  ModelOptions inner = options;
  inner.member.reset();
  inner.archive_folder = folder;
  Model model;
  try {
    model = read_model(file, inner);
  } catch (const Error& error) {
    throw PlacedError(with_folder_renamed(error.what(), folder, path) +
                      (advice.empty() ? "" : fmt::format(" ({}: {})", path.string(), advice)));
  }

  for (std::string& warning : model.warnings) warning = with_folder_renamed(warning, folder, path);
  for (const std::string& warning : contents.warnings)
    model.warnings.push_back(fmt::format("{}: {}", path.string(), warning));
  for (std::vector<Path>* files : {&model.files, &model.references})
    std::erase_if(*files, [&](const Path& read) { return read.native().starts_with(folder.native()); });
  model.files.insert(model.files.begin(), path);
  model.members = models;
  return model;
}

}  // namespace raykiln
