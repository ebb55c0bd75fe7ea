#include <gmock/gmock.h>

#include "io/array_files.h"
#include "io/npy_file.h"
#include "support/error_text.h"
#include "support/npy_bytes.h"
#include "support/scratch_folder.h"

namespace raykiln {
namespace {

using testing::ElementsAre, testing::HasSubstr;

std::vector<double> numbers_in(const std::string& bytes) {
  const NumberArray array = parse_npy(bytes);
  std::vector<double> numbers(array.count());
  for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = array.at(i);
  return numbers;
}

TEST(Npy, GivesTheSameNumbersHoweverTheyWereSaved) {
  const auto counts = ElementsAre(1, 2, 3, 4, 5, -6);
  EXPECT_THAT(numbers_in(npy_bytes<float>("'<f4'", "(2, 3)", {1, 2, 3, 4, 5, -6})), counts);
  EXPECT_THAT(numbers_in(npy_bytes<double>("'<f8'", "(2, 3)", {1, 4, 2, 5, 3, -6}, true)), counts);
  EXPECT_THAT(numbers_in(npy_bytes<int64_t>("'<i8'", "(6L,)", {1, 2, 3, 4, 5, -6})), counts);
  EXPECT_THAT(numbers_in(npy_bytes<uint16_t>("'>i2'", "(6,)", {0x100, 0x200, 0x300, 0x400, 0x500, 0xfaff})),
              counts);
  EXPECT_THAT(
      numbers_in(npy_bytes<uint16_t>("'<f2'", "(6,)", {0x3c00, 0x4000, 0x4200, 0x4400, 0x4500, 0xc600})),
      counts);
  EXPECT_THAT(parse_npy(npy_bytes<float>("'<c8'", "(3,)", {1, 2, 3, 4, 5, -6})).shape, ElementsAre(3, 2));
  EXPECT_EQ(
      parse_npy(npy_bytes<float>("[('a', '<f4'), ('shape', '<i4')]", "(3,)", {1, 2, 3, 4, 5, 6})).scalar,
      (Scalar{Scalar::Kind::record, 8}));
}

TEST(Npy, WritesWhatNumPyDoes) {
  const std::string bytes = npy_bytes<int32_t>("'<i4'", "(3,)", {7, 8, 9});
  EXPECT_EQ(encode_npy(parse_npy(bytes)), bytes);
}

TEST(Npy, NamesWhatIsWrong) {
  const auto refusal = [](const std::string& bytes) {
    return error_text([&] { converted(parse_npy(bytes), {Scalar::Kind::unsigned_integer, 1}); });
  };
  EXPECT_THAT(refusal("PK\3\4"), HasSubstr(".npz"));
  EXPECT_THAT(refusal(npy_bytes<float>("'<f4'", "(3,)", {1, 2})), HasSubstr("8 bytes of data"));
  EXPECT_THAT(refusal(npy_bytes<float>("'<U1'", "(1,)", {1})), HasSubstr("no numbers"));
  EXPECT_THAT(refusal(npy_bytes<float>("'<f4'", "(1,)", {0.5})), HasSubstr("0.5 does not fit uint8"));
  EXPECT_THAT(refusal(npy_bytes<int32_t>("'<i4'", "(1,)", {256})), HasSubstr("256 does not fit uint8"));
}

TEST(Npy, MakesTexturesOfSeveralChannels) {
  ScratchFolder folder;
  const Path file = folder.write("a.npy", npy_bytes<double>("'<f8'", "(1, 3, 2)", {1, 2, 3, 4, 5, 6}));
  const Texels flat = read_texels(file, {}, 0, true), solid = read_texels(file, {}, 1, true);
  EXPECT_EQ(flat.size, ivec3(3, 1, 1));
  EXPECT_THAT(flat.values, ElementsAre(1, 2, 0, 1, 3, 4, 0, 1, 5, 6, 0, 1));
  EXPECT_EQ(solid.dimensions, 3);
  EXPECT_EQ(solid.size, ivec3(2, 3, 1));
  EXPECT_THAT(error_text([&] { read_texels(file, {}, 3, true); }), HasSubstr("(1, 3, 2)"));
  const float raw[] = {1, 2, 3, 4, 5, 6};
  EXPECT_THAT(
      read_texels(folder.write("a.raw", {reinterpret_cast<const char*>(raw), sizeof raw}), {2}, 3, true)
          .values,
      ElementsAre(1, 2, 3, 1, 4, 5, 6, 1));
}

}  // namespace

}  // namespace raykiln
