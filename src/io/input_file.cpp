#include "io/input_file.h"

#include <unicode/normalizer2.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unicode/ustring.h>

#include <climits>

#include "core/error.h"
#include "core/text.h"

namespace raykiln {
namespace {

icu::UnicodeString decoded_name(std::string_view name, const char* other_encoding) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, name.data(), int(name.size()), &status);
  return {name.data(), int(name.size()), status == U_INVALID_CHAR_FOUND ? other_encoding : "UTF-8"};
}

std::string normalized_name(std::string_view name, const icu::Normalizer2* (*form)(UErrorCode&),
                            const char* other_encoding) {
  UErrorCode status = U_ZERO_ERROR;
  std::string result;
  return form(status)->normalize(decoded_name(name, other_encoding), status).toUTF8String(result);
}

}  // namespace

std::string read_input(const Path& path) {
  std::string bytes = read_file(path);
  const std::string start = lowercase(trim(without_byte_order_mark(std::string_view(bytes).substr(0, 256))));
  if (start.starts_with("version https://git-lfs"))
    throw Error("{}: this is a Git LFS pointer, not the file itself; run `git lfs pull`", path.string());
  if (start.starts_with("<!doctype html") || start.starts_with("<html"))
    throw Error("{}: this is a web page, not the file itself; download the raw file", path.string());
  return bytes;
}

std::string without_signature(std::string bytes) {
  UErrorCode status = U_ZERO_ERROR;
  int length = 0;
  const int size = int(std::min<size_t>(bytes.size(), INT_MAX));
  const char* encoding = ucnv_detectUnicodeSignature(bytes.data(), size, &length, &status);
  bytes.erase(0, length);
  if (!encoding || std::string_view(encoding) == "UTF-8") return bytes;
  if (size == INT_MAX) throw Error("a text of over 2 GB must be saved as UTF-8, not as {}", encoding);
  std::string text;
  icu::UnicodeString(bytes.data(), size - length, encoding).toUTF8String(text);
  return text;
}

std::string unicode_name(std::string_view name, const char* other_encoding) {
  return normalized_name(name, icu::Normalizer2::getNFCInstance, other_encoding);
}

std::string name_key(std::string_view name) {
  return normalized_name(name, icu::Normalizer2::getNFKCCasefoldInstance, "windows-1252");
}

}  // namespace raykiln
