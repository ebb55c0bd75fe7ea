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
};

Model read_gltf(const Path& path, std::string bytes, const ModelOptions& options);
Model read_obj(const Path& path, std::string bytes, const ModelOptions& options);
Model read_ply(const Path& path, std::string bytes, const ModelOptions& options);
Model read_with_assimp(const Path& path, std::string bytes, const ModelOptions& options);

}  // namespace raykiln
