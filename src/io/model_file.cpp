#include "io/model_file.h"

#include <new>

#include "io/archive/unpack.h"
#include "io/input_file.h"
#include "io/model/readers.h"

namespace raykiln {
namespace {

enum class ModelFormat { unknown, gltf, obj, ply, stl, threemf, fbx, collada, archive };

ModelFormat model_format(const Path& path) {
  const std::string extension = lowercase_extension(path);
  if (extension == ".gltf" || extension == ".glb") return ModelFormat::gltf;
  if (extension == ".obj") return ModelFormat::obj;
  if (extension == ".ply") return ModelFormat::ply;
  if (extension == ".stl") return ModelFormat::stl;
  if (extension == ".3mf") return ModelFormat::threemf;
  if (extension == ".fbx") return ModelFormat::fbx;
  if (extension == ".dae") return ModelFormat::collada;
  return is_archive_file(path) ? ModelFormat::archive : ModelFormat::unknown;
}

Model read_model_bytes(const Path& path, std::string bytes, const ModelOptions& options) {
  if (bytes.empty()) throw Error("the file is empty");
  const ModelFormat format = model_format(path);
  if (format == ModelFormat::archive) return read_archived_model(path, std::move(bytes), options);
  if (options.member) throw Error("there is no member \"{}\"; only archives have them", *options.member);
  if (format == ModelFormat::gltf) return read_gltf(path, std::move(bytes), options);
  if (options.scene) throw Error("there is no scene \"{}\"; only glTF files have them", *options.scene);
  if (options.variant) throw Error("there is no variant \"{}\"; only glTF files have them", *options.variant);
  if (format == ModelFormat::obj) return read_obj(path, std::move(bytes), options);
  if (format == ModelFormat::ply) return read_ply(path, std::move(bytes), options);
  if (format == ModelFormat::stl) return read_stl(path, bytes, options);
  if (format == ModelFormat::threemf) return read_3mf(path, std::move(bytes), options);
  if (format == ModelFormat::fbx) return read_fbx(path, std::move(bytes), options);
  return read_collada(path, std::move(bytes), options);
}

}  // namespace

bool is_model_file(const Path& path) { return model_format(path) != ModelFormat::unknown; }

Model read_model(const Path& path, const ModelOptions& options) {
  if (!is_model_file(path))
    throw Error(
        "{}: not a known kind of model; these are: {}, alone or in a .zip, .7z, .rar, .tar or .tar.gz file",
        path.string(), model_extensions_text);
  std::string bytes = read_input(path);
  try {
    return read_model_bytes(path, std::move(bytes), options);
  } catch (const PlacedError&) {
    throw;
  } catch (const Error& error) {
    throw Error("{}: {}", path.string(), error.what());
  } catch (const std::bad_alloc&) {
    throw Error("{}: there is not enough memory for this model", path.string());
  }
}

}  // namespace raykiln
