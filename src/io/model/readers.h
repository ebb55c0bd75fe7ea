#pragma once

#include "core/error.h"
#include "io/model_file.h"

// One function a format, given the file's bytes. read_model puts the file's name before their messages.
namespace raykiln {

/// An Error whose message begins with its place already.
class PlacedError : public Error {
 public:
  PlacedError(const Path& file, size_t line, std::string_view message)
      : Error("{}:{}: {}", file.string(), line, message) {}
  explicit PlacedError(std::string_view placed_message) : Error("{}", placed_message) {}
};

inline constexpr std::string_view model_extensions_text = ".gltf .glb .obj .ply .stl .fbx .dae .3mf";

Model read_archived_model(const Path& path, std::string bytes, const ModelOptions& options);
Model read_3mf(const Path& path, std::string bytes, const ModelOptions& options);
Model read_stl(const Path& path, const std::string& bytes, const ModelOptions& options);
Model read_gltf(const Path& path, std::string bytes, const ModelOptions& options);
Model read_obj(const Path& path, std::string bytes, const ModelOptions& options);
Model read_ply(const Path& path, std::string bytes, const ModelOptions& options);
Model read_fbx(const Path& path, std::string bytes, const ModelOptions& options);
Model read_collada(const Path& path, std::string bytes, const ModelOptions& options);

}  // namespace raykiln
