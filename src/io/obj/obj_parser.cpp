// tinyobjloader reads the numbers. It gets one cleaned and checked line at a time, so that every fault has
// a line number, and a large file needs no second copy.
#include "io/obj/obj_parser.h"

#include <tiny_obj_loader.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <exception>
#include <istream>

#include "core/parallel.h"
#include "io/image/srgb.h"
#include "io/input_file.h"
#include "io/limits.h"
#include "io/model/readers.h"
#include "io/obj/statements.h"

namespace raykiln::obj {
namespace {

struct Counts {
  size_t lines = 0, positions = 0, uvs = 0, normals = 0;
};

struct Chunk {
  std::string_view text;
  Counts before, own;
  size_t faces = 0;
  std::vector<vec4> colors;  ///< As written; negative for a vertex that has none.
  std::exception_ptr failure;
};

std::vector<Chunk> split_stretches(std::string_view text, size_t block_bytes) {
  std::vector<Chunk> chunks;
  while (!text.empty()) {
    size_t end = text.find('\n', block_bytes);
    const auto continues = [&] {
      return text.substr(0, text.find_last_not_of(" \t\r", end - 1) + 1).ends_with('\\');
    };
    while (end != std::string_view::npos && continues()) end = text.find('\n', end + 1);
    chunks.push_back({text.substr(0, std::min(end, text.size()) + 1)});
    text.remove_prefix(chunks.back().text.size());
  }
  return chunks;
}

void count_statements(Chunk& chunk) {
  StatementReader reader(chunk.text, 0);
  while (const Statement* statement = reader.next()) {
    const std::string_view keyword = statement->keyword;
    chunk.own.positions += keyword == "v";
    chunk.own.uvs += keyword == "vt";
    chunk.own.normals += keyword == "vn";
    chunk.faces += keyword == "f";
  }
  chunk.own.lines = reader.line();
}

class ChunkParser : private std::streambuf {
 public:
  ChunkParser(Chunk& chunk, VertexPool& pool, FaceBlock& block, const Path& path)
      : stretch_(chunk),
        pool_(pool),
        block_(block),
        path_(path),
        reader_(chunk.text, chunk.before.lines + 1),
        next_(chunk.before) {}

  void parse() {
    block_.sizes.reserve(stretch_.faces);
    block_.corners.reserve(3 * stretch_.faces);
    tinyobj::callback_t callbacks;
    callbacks.vertex_cb = [](void* self, double x, double y, double z, double) {
      from(self).add_position({x, y, z});
    };
    callbacks.normal_cb = [](void* self, double x, double y, double z) { from(self).add_normal({x, y, z}); };
    callbacks.texcoord_cb = [](void* self, double u, double v, double) { from(self).add_uv({u, 1 - v}); };
    callbacks.index_cb = [](void* self, tinyobj::index_t* corners, int count) {
      from(self).add_face({corners, size_t(count)});
    };
    std::istream lines(this);
    lines.exceptions(std::ios::badbit);
    tinyobj::LoadObjWithCallback(lines, callbacks, this);
  }

 private:
  static ChunkParser& from(void* self) { return *static_cast<ChunkParser*>(self); }

  int_type underflow() override {
    while ((statement_ = reader_.next()))
      if (clean_statement()) {
        line_ += '\n';
        setg(line_.data(), line_.data(), line_.data() + line_.size());
        return traits_type::to_int_type(line_[0]);
      }
    return traits_type::eof();
  }

  [[noreturn]] void fail(std::string_view problem) const {
    throw PlacedError(path_, statement_->line,
                      fmt::format("{}{}", statement_->unterminated ? "the file is cut off: " : "", problem));
  }

  /// True if `line_` now holds something for tinyobjloader.
  bool clean_statement() {
    const std::string_view keyword = statement_->keyword;
    line_ = keyword;
    if (keyword == "f") return clean_face();
    if (keyword == "v" || keyword == "vn" || keyword == "vt") {
      clean_numbers(keyword == "vt" ? 1 : 3);
      return true;
    }
    if (keyword == "o" || keyword == "g" || keyword == "s" || keyword == "usemtl" || keyword == "mtllib" ||
        keyword == "t")
      block_.changes.push_back({line_, std::string(statement_->arguments), block_.sizes.size(),
                                block_.corners.size(), statement_->line});
    if (keyword == "#mrgb") block_.polypaint.push_back({next_.positions, std::string(statement_->arguments)});
    block_.has_old_maps |= keyword == "usemap" && statement_->arguments != "off";
    block_.has_points_or_lines |= keyword == "p" || keyword == "l";
    block_.has_curves |= keyword == "curv" || keyword == "surf";
    if (keyword.find('\0') != std::string_view::npos) fail("binary data where text should be");
    return false;
  }

  void clean_numbers(size_t needed) {
    finite_ = true;
    numbers_ = 0;
    std::string_view rest = statement_->arguments;
    for (std::string_view word; !(word = take_value(rest)).empty();) {
      if (numbers_ == 3) color_offset_ = line_.size();
      const NumberKind kind = append_number(word, line_);
      if (kind == NumberKind::invalid)
        fail(fmt::format("\"{}\" is not a number", unicode_name(word.substr(0, 40))));
      finite_ &= kind == NumberKind::finite || numbers_ >= 3;
      ++numbers_;
    }
    if (numbers_ < needed)
      fail(fmt::format("\"{}\" has {} of {} numbers", statement_->keyword, numbers_, needed));
  }

  /// Checks the form "v", "v/t", "v//n" or "v/t/n", and returns a number that tells the forms apart.
  int check_corner(std::string_view word) const {
    constexpr int max_digits = 9;
    int slashes = 0, digits = 0;
    for (size_t i = 0; i < word.size(); ++i) {
      const char c = word[i];
      const bool sign = (c == '-' || c == '+') && (i == 0 || word[i - 1] == '/') && i + 1 < word.size();
      if (c == '/' && i > 0 && ++slashes < 3)
        digits = 0;
      else if (!sign && (c < '0' || c > '9'))
        fail(fmt::format("\"{}\" is not a corner of a face", unicode_name(word.substr(0, 40))));
      else if (!sign && ++digits > max_digits)
        fail(fmt::format("index {} is out of range", word.substr(0, 40)));
    }
    return 2 * slashes + word.ends_with('/');
  }

  bool clean_face() {
    size_t corners = 0;
    int first_form = 0;
    bool last_is_short = false;
    std::string_view rest = statement_->arguments;
    for (std::string_view word; !(word = take_value(rest)).empty(); ++corners) {
      const int form = check_corner(word);
      if (corners == 0) first_form = form;
      last_is_short = form != first_form;
      // After a last slash, tinyobjloader would read on into the next corner.
      (line_ += ' ') += word.substr(0, word.find_last_not_of('/') + 1);
    }
    if (statement_->unterminated && (corners < 3 || last_is_short)) fail("its last face is incomplete");
    block_.has_points_or_lines |= corners < 3;
    return corners >= 3;
  }

  void add_position(const dvec3& position) {
    if (numbers_ >= 6) add_color();
    pool_.positions[next_.positions++] = finite_ ? position : dvec3(NAN);
  }
  void add_normal(const dvec3& normal) { pool_.normals[next_.normals++] = finite_ ? normal : dvec3(0); }
  void add_uv(const dvec2& uv) { pool_.uvs[next_.uvs++] = uv; }

  /// tinyobjloader's callbacks leave colours out.
  void add_color() {
    vec4 color(1);
    std::string_view rest = std::string_view(line_).substr(color_offset_);
    for (int i = 0; i < (numbers_ == 7 ? 4 : 3); ++i) {
      const std::string_view word = take_word(rest);
      std::from_chars(word.data() + word.starts_with('+'), word.data() + word.size(), color[i]);
    }
    block_.has_vertex_alpha |= color.w > 0 && color.w != 1 && color.w != 255;
    color.w = 1;
    stretch_.colors.resize(stretch_.own.positions, vec4(-1));
    stretch_.colors[next_.positions - stretch_.before.positions] = color;
  }

  uint32_t resolve(int index, size_t so_far, size_t total, std::string_view kind) const {
    const int64_t resolved = index < 0 ? int64_t(so_far) + index : index - 1;
    if (resolved < 0 || size_t(resolved) >= total)
      throw PlacedError(path_, statement_->line,
                        fmt::format("{} index {} is out of range; there are {}{}", kind, index,
                                    index < 0 ? so_far : total, index == 0 ? ", counted from 1" : ""));
    return uint32_t(resolved);
  }

  void add_face(std::span<const tinyobj::index_t> corners) {
    block_.sizes.push_back(uint32_t(corners.size()));
    for (const tinyobj::index_t& index : corners) {
      PolygonCorner corner{resolve(index.vertex_index, next_.positions, pool_.positions.size(), "vertex")};
      block_.names_uvs |= index.texcoord_index != 0;
      block_.names_normals |= index.normal_index != 0;
      // Some exporters drop a whole list, and keep the indices into it.
      if (index.texcoord_index && !pool_.uvs.empty())
        corner.uv = resolve(index.texcoord_index, next_.uvs, pool_.uvs.size(), "texture coordinate");
      if (index.normal_index && !pool_.normals.empty())
        corner.normal = resolve(index.normal_index, next_.normals, pool_.normals.size(), "normal");
      block_.corners.push_back(corner);
    }
  }

  Chunk& stretch_;
  VertexPool& pool_;
  FaceBlock& block_;
  const Path& path_;
  StatementReader reader_;
  Counts next_;
  const Statement* statement_ = nullptr;
  std::string line_;
  size_t numbers_ = 0, color_offset_ = 0;
  bool finite_ = true;
};

/// Colours are sRGB, from 0 to 1 or, from some scanners, to 255.
void gather_colors(const std::vector<Chunk>& chunks, VertexPool& pool) {
  float largest = -1;
  for (const Chunk& chunk : chunks)
    for (const vec4& color : chunk.colors) largest = std::max(largest, max_component(color));
  if (largest < 0) return;
  const vec4 scale(vec3(largest > 2 ? 1 / 255.0f : 1), 1);
  pool.colors.assign(pool.positions.size(), vec4(1));
  parallel_for(chunks.size(), 1, [&](size_t s) {
    const Chunk& chunk = chunks[s];
    for (size_t i = 0; i < chunk.colors.size(); ++i)
      if (chunk.colors[i].w > 0)
        pool.colors[chunk.before.positions + i] = decode_srgb(chunk.colors[i] * scale);
  });
}

/// Exporters write an object's vertices and then its faces, so a file that stops among vertices is not whole.
void check_ending(const Chunk& last, const ObjContents& contents, const Path& path) {
  StatementReader reader(last.text, last.before.lines + 1);
  while (const Statement* statement = reader.next()) {
    if (!statement->unterminated || !statement->keyword.starts_with('v') || contents.pool.positions.empty())
      continue;
    for (const FaceBlock& block : contents.blocks)
      for (const PolygonCorner& corner : block.corners)
        if (corner.position + 1 == contents.pool.positions.size()) return;
    throw PlacedError(path, statement->line, "the file is cut off: it ends among vertices that no face uses");
  }
}

}  // namespace

ObjContents parse_obj(std::string_view text, const Path& path, size_t block_bytes) {
  // Counting first tells each stretch what its relative indices mean, and where its vertices go.
  std::vector<Chunk> chunks = split_stretches(text, block_bytes);
  parallel_for(chunks.size(), 1, [&](size_t i) { count_statements(chunks[i]); });
  Counts total;
  for (Chunk& chunk : chunks) {
    chunk.before = total;
    const Counts& own = chunk.own;
    total = {total.lines + own.lines, total.positions + own.positions, total.uvs + own.uvs,
             total.normals + own.normals};
  }
  if (std::max({total.positions, total.uvs, total.normals}) > limits::mesh_vertices)
    throw Error("it has more than {} vertices", limits::mesh_vertices);

  ObjContents contents;
  contents.pool.positions.resize(total.positions);
  contents.pool.uvs.resize(total.uvs);
  contents.pool.normals.resize(total.normals);
  contents.blocks.resize(chunks.size());
  parallel_for(chunks.size(), 1, [&](size_t i) {
    try {
      ChunkParser(chunks[i], contents.pool, contents.blocks[i], path).parse();
    } catch (const Error&) {
      chunks[i].failure = std::current_exception();
    }
  });
  // The first fault in the file, whichever thread met one first.
  for (const Chunk& chunk : chunks)
    if (chunk.failure) std::rethrow_exception(chunk.failure);
  if (!chunks.empty()) check_ending(chunks.back(), contents, path);
  gather_colors(chunks, contents.pool);
  return contents;
}

}  // namespace raykiln::obj
