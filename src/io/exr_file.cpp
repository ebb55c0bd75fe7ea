#include "io/exr_file.h"

#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfMatrixAttribute.h>
#include <ImfOutputFile.h>
#include <ImfStringAttribute.h>
#include <ImfThreading.h>
#include <fmt/format.h>

#include <fmt/ranges.h>
#include <mutex>
#include <span>
#include <sstream>

#include "core/error.h"
#include "core/parallel.h"
#include "core/permissions.h"
#include "core/temporary_files.h"
#include "io/limits.h"

namespace raykiln {
namespace {

/// OpenEXR rewords or swallows exceptions, so the first failure is kept for `publish`.
class ExrOutputStream : public Imf::OStream {
 public:
  explicit ExrOutputStream(const Path& path) : Imf::OStream(path.native().c_str()), temporary_(path) {}

  void write(const char* bytes, int count) override {
    try {
      if (!failure_) temporary_.write_at(position_, {bytes, size_t(count)});
    } catch (const Error&) {
      failure_ = std::current_exception();
    }
    position_ += count;
  }
  uint64_t tellp() override { return position_; }
  void seekp(uint64_t position) override { position_ = position; }

  void publish() {
    if (failure_) std::rethrow_exception(failure_);
    temporary_.publish();
  }

 private:
  AtomicFile temporary_;
  uint64_t position_ = 0;
  std::exception_ptr failure_;
};

void start_exr_threads() {
  if (!is_granted(Permission::global_thread_pools)) return;
  static std::once_flag once;
  std::call_once(once, [] { Imf::setGlobalThreadCount(thread_count()); });
}

Imf::FrameBuffer exr_slices(const std::vector<ImageChannel>& channels, const Imath::Box2i& window) {
  Imf::FrameBuffer frame;
  for (const ImageChannel& channel : channels)
    frame.insert(channel.name, Imf::Slice::Make(Imf::FLOAT, channel.first, window, channel.stride));
  return frame;
}

Imath::M44f parse_exr_matrix(const std::string& text) {
  Imath::M44f matrix;
  std::istringstream words(text);
  for (auto& row : matrix.x)
    for (float& number : row) words >> number;
  return matrix;
}

}  // namespace

void write_exr(const Path& path, ivec2 size, const std::vector<ImageChannel>& channels,
               const ImageMetadata& metadata) {
  start_exr_threads();
  Imf::Header header(size.x, size.y);
  for (const auto& [name, value] : metadata) {
    if (name == "worldToCamera" || name == "worldToNDC")
      header.insert(name, Imf::M44fAttribute(parse_exr_matrix(value)));
    else
      header.insert(name, Imf::StringAttribute(value));
  }
  for (const ImageChannel& channel : channels)
    header.channels().insert(channel.name, Imf::Channel(Imf::FLOAT));
  ExrOutputStream temporary(path);
  {
    // Its destructor completes the table of offsets.
    Imf::OutputFile file(temporary, header);
    file.setFrameBuffer(exr_slices(channels, header.dataWindow()));
    file.writePixels(size.y);
  }
  temporary.publish();
}

struct ExrReader::File : Imf::InputFile {
  using InputFile::InputFile;
};

ExrReader::ExrReader(const Path& path) : path_(path) {
  start_exr_threads();
  Imf::Header::setMaxImageSize(limits::image_side, limits::image_side);
  try {
    file_ = std::make_unique<File>(platform::name_for_library(path).c_str());
  } catch (const Iex::BaseExc& failure) {
    throw Error("{}: not a readable EXR picture: {}", path.string(), failure.what());
  }
}

ExrReader::~ExrReader() = default;

ivec2 ExrReader::size() const {
  const Imath::V2i extent = file_->header().dataWindow().size();
  return {extent.x + 1, extent.y + 1};
}

ImageMetadata ExrReader::metadata() const {
  ImageMetadata metadata;
  const Imf::Header& header = file_->header();
  for (auto item = header.begin(); item != header.end(); ++item) {
    if (const auto* text = dynamic_cast<const Imf::StringAttribute*>(&item.attribute()))
      metadata[item.name()] = text->value();
    if (const auto* matrix = dynamic_cast<const Imf::M44fAttribute*>(&item.attribute()))
      metadata[item.name()] = fmt::format("{}", fmt::join(std::span(matrix->value().getValue(), 16), " "));
  }
  return metadata;
}

std::vector<std::string> ExrReader::channel_names() const {
  std::vector<std::string> names;
  const Imf::ChannelList& channels = file_->header().channels();
  for (auto channel = channels.begin(); channel != channels.end(); ++channel)
    names.emplace_back(channel.name());
  return names;
}

void ExrReader::read(const std::vector<ImageChannel>& channels) {
  for (const ImageChannel& channel : channels)
    if (!file_->header().channels().findChannel(channel.name))
      throw Error("{}: it has no channel {}", path_.string(), channel.name);
  try {
    const Imath::Box2i window = file_->header().dataWindow();
    file_->setFrameBuffer(exr_slices(channels, window));
    file_->readPixels(window.min.y, window.max.y);
  } catch (const Iex::BaseExc& failure) {
    throw Error("{}: the picture is damaged: {}", path_.string(), failure.what());
  }
}

}  // namespace raykiln
