#pragma once

#include "io/exr_file.h"
#include "program_fixture.h"
#include "session/film/checkpoint.h"

namespace raykiln {

class LongRender : public ProgramFixture {
 protected:
  Words box(Words options) const {
    options.insert(options.begin(), {"render", cornell_box, "--size", "24x16"});
    return options;
  }

  std::string succeed(const Words& words) const {
    const Finished finished = run(words);
    if (finished.status != 0) throw Error("status {}: {}", finished.status, finished.err);
    return finished.err;
  }

  void expect_refusal(const Words& words, const char* message, int status = 1) const {
    const Finished refused = run(words);
    EXPECT_EQ(refused.status, status) << message;
    EXPECT_THAT(refused.err, HasSubstr(message));
  }

  std::vector<float> plane(const Path& file, const std::string& channel) const {
    ExrReader reader(folder / file);
    std::vector<float> values(size_t(reader.size().x) * reader.size().y);
    reader.read({{channel, values.data()}});
    return values;
  }

  void expect_same(const Path& file, const Path& other, const Words& channels = {"R", "G", "B", "A"}) const {
    for (const std::string& channel : channels)
      EXPECT_THAT(plane(file, channel), testing::Pointwise(testing::FloatNear(1e-5f), plane(other, channel)))
          << channel;
  }

  ImageMetadata metadata(const Path& file) const { return ExrReader(folder / file).metadata(); }
  SampleCounts saved_samples() const {
    return count_samples(parse_checkpoint(read_file(folder / "c"), "c").film);
  }

  const Path stored = data_folder() / "tests/app/stored";
};

}  // namespace raykiln
