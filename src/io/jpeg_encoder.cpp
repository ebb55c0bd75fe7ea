#include "io/jpeg_encoder.h"

#include <array>
#include <cstdio>
#include <memory>

// It needs <cstdio> first.
#include <jpeglib.h>

#include "core/error.h"

namespace raykiln {
namespace {

constexpr int jpeg_quality = 95;

[[noreturn]] void throw_jpeg_error(j_common_ptr encoder) {
  std::array<char, JMSG_LENGTH_MAX> message{};
  encoder->err->format_message(encoder, message.data());
  throw Error("cannot encode a JPEG file: {}", message.data());
}

/// jpeg_mem_dest leaves no safe way to free its memory after an error.
struct JpegDestination : jpeg_destination_mgr {
  JpegDestination() : jpeg_destination_mgr{nullptr, 0, begin, grow, end} {}

  static JpegDestination& of(j_compress_ptr encoder) { return *static_cast<JpegDestination*>(encoder->dest); }
  static void begin(j_compress_ptr encoder) { grow(encoder); }
  static boolean grow(j_compress_ptr encoder) {
    JpegDestination& own = of(encoder);
    own.free_in_buffer = 1 << 16;
    own.bytes.resize(own.bytes.size() + own.free_in_buffer);
    own.next_output_byte = reinterpret_cast<JOCTET*>(&own.bytes[own.bytes.size() - own.free_in_buffer]);
    return TRUE;
  }
  static void end(j_compress_ptr encoder) {
    of(encoder).bytes.resize(of(encoder).bytes.size() - of(encoder).free_in_buffer);
  }

  std::string bytes;
};

}  // namespace

std::string encode_jpeg_file(std::string rgb, ivec2 size, std::string_view comment) {
  jpeg_error_mgr errors{};
  JpegDestination file;
  jpeg_compress_struct encoder{.err = jpeg_std_error(&errors)};
  errors.error_exit = throw_jpeg_error;
  jpeg_create_compress(&encoder);
  const std::unique_ptr<jpeg_compress_struct, decltype(&jpeg_destroy_compress)> owner(&encoder,
                                                                                      jpeg_destroy_compress);
  encoder.dest = &file;
  encoder.image_width = size.x;
  encoder.image_height = size.y;
  encoder.input_components = 3;
  encoder.in_color_space = JCS_RGB;
  jpeg_set_defaults(&encoder);
  jpeg_set_quality(&encoder, jpeg_quality, TRUE);
  // Colour keeps its full resolution.
  encoder.comp_info[0].h_samp_factor = encoder.comp_info[0].v_samp_factor = 1;
  jpeg_start_compress(&encoder, TRUE);
  if (!comment.empty())
    jpeg_write_marker(&encoder, JPEG_COM, reinterpret_cast<const JOCTET*>(comment.data()), comment.size());
  for (size_t y = 0; y < size_t(size.y); ++y) {
    auto* row = reinterpret_cast<JSAMPLE*>(&rgb[3 * y * size.x]);
    jpeg_write_scanlines(&encoder, &row, 1);
  }
  jpeg_finish_compress(&encoder);
  return std::move(file.bytes);
}

}  // namespace raykiln
