#include <gmock/gmock.h>

#include "compute/devices.h"
#include "compute/source/build_log.h"
#include "compute/source/includes.h"
#include "compute/source/preprocessor.h"
#include "compute/source/signatures.h"
#include "compute/source/wide_longs.h"
#include "support/error_text.h"
#include "support/scratch_folder.h"

namespace raykiln::compute {
namespace {

using testing::ElementsAre, testing::HasSubstr;

std::vector<Signature> signatures_of(const std::string& text, Backend backend = Backend::opencl) {
  return read_signatures(expand_includes({.text = text}, backend).text, backend);
}

/// Each parameter of the only kernel, as "type name" and then "|comment" if it has one.
std::vector<std::string> parameters_of(const std::string& text, Backend backend = Backend::opencl) {
  const std::vector<Signature> signatures = signatures_of(text, backend);
  if (signatures.size() != 1) return {fmt::format("{} kernels", signatures.size())};
  std::vector<std::string> result;
  for (const Parameter& parameter : signatures[0].parameters)
    result.push_back(parameter.type + ' ' + parameter.name +
                     (parameter.comment.empty() ? "" : '|' + parameter.comment));
  return result;
}

/// The words that a compiler would see, each as "word@FILE:LINE".
std::vector<std::string> words_in(const Path& file) {
  const std::string text = expand_includes({.file = file}, Backend::opencl).text;
  Preprocessor preprocessor({});
  std::vector<std::string> words;
  for (const Token& token : without_comments(preprocessor.run(text)))
    words.push_back(fmt::format("{}@{}:{}", token.text, Path(token.file).filename().string(), token.line));
  return words;
}

TEST(BuildLog, PlacesInTheExpandedTextBecomeTrueOnes) {
  const std::string text =
      "#line 1 \"a.cl\"\none\n#line 7 \"my \\\"b\\\".h\"\nseven\neight\n#line 3 \"a.cl\"\nthree\n";
  EXPECT_EQ(
      with_true_places("<kernel>:2:5: error\n<kernel>:5:1: note, see <kernel>:7:2, <kernel>: end", text),
      "a.cl:1:5: error\nmy \"b\".h:8:1: note, see a.cl:3:2, <kernel>: end");
}

TEST(Signatures, CommentsQualifiersAndLineBreaksDoNotConfuse) {
  EXPECT_THAT(parameters_of(R"(
    // kernel void old(int gone) {}
    constant char note[] = "kernel void fake(int no) {";
    kernel void render(int declared_only);
    __kernel __attribute__((reqd_work_group_size(8, 8, 1))) void
    render(  // Not a parameter's (really, no)
        __global const float4 * restrict points,  // two, (words
        // float removed,  // = 1
        const unsigned
            int count /* = 3 */, /* = 2.5 */
        /* = 7 */ volatile global unsigned char bytes[],
        float4 tint  ///< = (1, 0.5, 0.2, 1) color
        , struct Thing thing __attribute__((unused)),
        float last) {  // = 4 [0.1, 20]
      // = 9
    })"),
              ElementsAre("float4* points|two, (words", "uint count|= 3 = 2.5", "uchar* bytes|= 7",
                          "float4 tint|= (1, 0.5, 0.2, 1) color", "Thing thing", "float last|= 4 [0.1, 20]"));
  EXPECT_THAT(parameters_of("kernel void k(float a)  // = 1\r\n{ // = 2\r\n}"), ElementsAre("float a|= 1"));
  EXPECT_THAT(parameters_of("kernel void k(void) {}"), ElementsAre());
}

TEST(Signatures, MacrosConditionsAndTypedefsAreFollowed) {
  EXPECT_THAT(parameters_of(R"(
    #define N 4  // Components.
    #define JOIN_(a, b) a##b
    #define JOIN(a, b) JOIN_(a, b)
    #define TEXTURE(name) read_only image2d_t name, sampler_t name##_sampler
    #define ALIAS TEXTURE
    #define ENTRY(name, ...) kernel void name(int first, ##__VA_ARGS__)
    #define COMMON float gain, /* = 2 */ \
                   real bias
    #define bias bias
    typedef float real;
    ENTRY(render, JOIN(float, N) tint, ALIAS(photo), COMMON,
    #if defined(N) && (N * 2 - 1 > 6 ? !defined MISSING : 0) && __OPENCL_VERSION__ >= 120
      int chosen
    #  ifdef MISSING
      , int nested
    #  endif
    #elif 1
      int second
    #else
      int third
    #endif
    ) {})"),
              ElementsAre("int first", "float4 tint", "image2d_t photo", "sampler_t photo_sampler",
                          "float gain|= 2", "float bias", "int chosen"));
}

TEST(Signatures, KindsAreTheSameUnderBothApis) {
  using enum ParameterKind;
  for (const Backend backend : {Backend::opencl, Backend::cuda}) {
    const auto signatures = signatures_of(
        "#include <compat/prelude.h>\nkernel RK_BLOCK(64, 2)\nvoid k(write_only image2d_t a, read_only "
        "image3d_t b, sampler_t c,\n"
        "global const uint4* RK_RESTRICT d, global int* const e, uint2 f, Thing g) {}",
        backend);
    ASSERT_EQ(signatures.size(), 1);
    std::vector<ParameterKind> kinds;
    for (const Parameter& parameter : signatures[0].parameters) kinds.push_back(parameter.kind);
    EXPECT_THAT(kinds, ElementsAre(written_image, texture, sampler, buffer, buffer, number, structure));
    EXPECT_EQ(signatures[0].place, "<text>:3");
    EXPECT_EQ(signatures[0].find("b")->dimensions, 3);
    EXPECT_TRUE(signatures[0].find("d")->is_const);
    EXPECT_FALSE(signatures[0].find("e")->is_const);
    EXPECT_EQ(signatures[0].find("f")->number, (NumberType{NumberType::Kind::unsigned_integer, 4, 2}));
    EXPECT_EQ(signatures[0].find("f")->place, "<text>:4");
  }
}

TEST(Signatures, PlainCuda) {
  EXPECT_THAT(
      parameters_of(R"(#include <stdint.h>
    using Real = float;
    extern "C" { __global__ void __launch_bounds__(256) render(cudaSurfaceObject_t frame, const float* __restrict__ global,
                                                  uint32_t local, unsigned kernel, Real scale = 2.0f) {} })",
                    Backend::cuda),
      ElementsAre("cudaSurfaceObject_t frame", "float* global", "uint local", "uint kernel", "float scale"));
}

TEST(Includes, PlacesStayTrueAndOnceMeansOnce) {
  const ScratchFolder folder;
  folder.write("once.h", "\xEF\xBB\xBF#pragma once\r\n#include \"sub/guarded.h\"\r\nonce");
  folder.write("sub/guarded.h", "#ifndef G\n#define G\n#include \"../once.h\"\nguarded\n#endif // G");
  folder.write("twice.h", "twice // and no line end");
  const Path main = folder.write("main.cl", R"(/*
#include "twice.h"
*/ first
#ifdef ABSENT
#include "once.h"
#else
second
#endif
  #  include "once.h"  // Needed: the branch above was not taken.
#include "sub\guarded.h"
#include "once.h"
#include "twice.h"
#include "twice.h"
third)");
  EXPECT_THAT(words_in(main),
              ElementsAre("first@main.cl:3", "second@main.cl:7", "guarded@guarded.h:4", "once@once.h:3",
                          "twice@twice.h:1", "twice@twice.h:1", "third@main.cl:14"));
}

TEST(Includes, BadInputIsNamed) {
  const ScratchFolder folder;
  const Path circle = folder.write("circle.h", "#include \"circle.h\"\n#include \"circle.h\"\n");
  EXPECT_THAT(expand_includes({.file = circle}, Backend::opencl).text,
              HasSubstr("#error \"circle.h\" is included in a circle"));
  const Path wide = folder.write("wide.cl", std::string("\xFF\xFEk\0e\0", 6));
  EXPECT_THAT(error_text([&] { expand_includes({.file = wide}, Backend::opencl); }),
              HasSubstr("save it as UTF-8"));
  EXPECT_THAT(error_text([&] { expand_includes({.file = folder / "absent.cl"}, Backend::opencl); }),
              HasSubstr("absent.cl: No such file"));
  EXPECT_THAT(error_text([&] {
                expand_includes({.defines = {{"A B", "1"}}}, Backend::opencl);
              }),
              HasSubstr("\"A B\""));
}

TEST(Longs, AreWidenedWhereverTheyAreSpelled) {
  EXPECT_EQ(with_wide_longs("unsigned long a = 1ul << 40 | 0xEL; ulong2 b = make_long4(2LU);"),
            "unsigned long long a = 1ull << 40 | 0xELL; ulonglong2 b = make_longlong4(2LLU);");
  for (const char* same : {"long long a = 1ll; long unsigned long b;", "long double c = 1e3L + 2.l; // long",
                           R"(f("long", belong, long5, longlong2);)"})
    EXPECT_EQ(with_wide_longs(same), same);
}

TEST(Longs, Have64BitsUnderCudaOnEverySystem) {
  if (const auto reason = why_no_cuda_compiler()) GTEST_SKIP() << *reason;
  EXPECT_EQ(
      compile_cuda(
          {.text = "#include <compat/prelude.h>\n#include <stdint.h>\n#include <limits.h>\n"
                   "static_assert(sizeof(long) + sizeof(ulong) + sizeof(int64_t) + sizeof(long2) == 40);\n"
                   "static_assert(1ul << 40 >> 40 == 1);"})
          .log,
      "");
}

}  // namespace
}  // namespace raykiln::compute
