#include <gmock/gmock.h>

#include <future>

#include "compute/binary_cache.h"
#include "support/devices.h"
#include "support/error_text.h"
#include "support/scratch_folder.h"
#include "support/system.h"

namespace raykiln::compute {
namespace {

using testing::AllOf, testing::HasSubstr;

/// An empty kernel cache for the length of a test.
class ScratchCache : public ScratchFolder {
 public:
  std::vector<Path> entries() const {
    std::error_code absent;
    return {fs::directory_iterator(path() / "kernels", absent), {}};
  }

 private:
  ScopedVariable variable_{"RAYKILN_CACHE_DIR", path()};
};

TEST(BinaryCache, ReturnsOnlyWhatWasStoredUnderThatKey) {
  const ScratchCache cache;
  const std::string binary("a\0b", 3);
  CacheEntry({"ab", "c"}).store({binary, "a warning"});
  EXPECT_FALSE(CacheEntry({"a", "bc"}).load());
  const CompiledBinary loaded = CacheEntry({"ab", "c"}).load().value();
  EXPECT_EQ(loaded.binary, binary);
  EXPECT_EQ(loaded.log, "a warning");

  const Path file = cache.entries().at(0);
  const std::string whole = read_file(file);
  for (size_t i = 0; i < whole.size(); i += 7) {
    std::string changed = whole;
    changed[i] ^= 1;
    for (const std::string& damaged : {changed, whole.substr(0, i)}) {
      write_file_atomically(file, damaged);
      EXPECT_FALSE(CacheEntry({"ab", "c"}).load()) << i;
    }
  }
}

TEST(BinaryCache, AFolderThatCannotBeWrittenIsHarmless) {
  const ScratchCache cache;
  cache.write("kernels", "a file, where the folder should be");
  CacheEntry({"key"}).store({"binary"});
  EXPECT_FALSE(CacheEntry({"key"}).load());
}

TEST(BinaryCache, WritersThatShareItSeeOnlyWholeEntries) {
  const ScratchCache cache;
  const auto stays_whole = [](char letter) {
    for (int round = 0; round < 30; ++round) {
      CacheEntry({"key"}).store({std::string(100'000, letter)});
      const auto loaded = CacheEntry({"key"}).load();
      if (!loaded || loaded->binary != std::string(100'000, loaded->binary[0])) return false;
    }
    return true;
  };
  auto other = std::async(std::launch::async, stays_whole, 'a');
  EXPECT_TRUE(stays_whole('b'));
  EXPECT_TRUE(other.get());
  EXPECT_EQ(cache.entries().size(), 1u);
}

class Rebuilding : public DeviceTest {};
RAYKILN_ON_EVERY_DEVICE(Rebuilding);

TEST_P(Rebuilding, FollowsIncludesAndDefinesAndSurvivesDamage) {
  const ScratchCache cache;
  const Path main = cache.write("main.cl",
                                "#include <compat/prelude.h>\n#include \"part.h\"\nkernel void k(global int* "
                                "out) { *out = PART + EXTRA; }");
  const auto run = [&](const char* part, const char* extra) {
    cache.write("part.h", fmt::format("#define PART {}", part));
    const auto out = device().create_buffer(sizeof(int));
    const auto kernel = device().build({.file = main, .defines = {{"EXTRA", extra}}})->kernel("k");
    kernel->set("out", *out);
    device().launch(*kernel, {});
    return out->read<int>()[0];
  };
  EXPECT_EQ(run("1", "(5 + 5)"), 11);
  EXPECT_EQ(run("2", "(5 + 5)"), 12);
  EXPECT_EQ(run("1", "20"), 21);
  EXPECT_EQ(run("1", "20"), 21);
  EXPECT_EQ(cache.entries().size(),
            device().info().driver.starts_with("Portable Computing Language") ? 0 : 3);
  for (const Path& entry : cache.entries()) write_file_atomically(entry, read_file(entry).substr(0, 100));
  EXPECT_EQ(run("1", "20"), 21);
}

class CudaCompiler : public testing::Test {
  void SetUp() override {
    if (const auto reason = why_no_cuda_compiler()) GTEST_SKIP() << *reason;
  }
};

TEST_F(CudaCompiler, TakesTheHeadersOfAFileWrittenForNvcc) {
  const CompiledCuda compiled =
      compile_cuda({.text = "#include <cuda_runtime.h>\n#include \"math.h\"\n#include <cfloat>\n#include "
                            "<stdint.h>\n#include <cuda_fp16.h>\n"
                            "__global__ void render(float* out, uint32_t n) { *out = n ? FLT_MAX : "
                            "__half2float(__float2half(M_PI)); }"});
  EXPECT_THAT(compiled.binary, HasSubstr("_Z6render"));
}

TEST_F(CudaCompiler, GivesTruePlaces) {
  const ScratchFolder folder;
  const Path header = folder.write("part (1).h", "\nint f() { return first_fault; }");
  const Path main = folder.write("main.cu",
                                 "#if 0\n#include <absent>\n#include \"part (1).h\"\n#endif\nint g() { "
                                 "return second_fault; }\n#include \"part (1).h\"");
  EXPECT_THAT(error_text([&] { compile_cuda({.file = main}); }),
              AllOf(HasSubstr(header.string() + ":2: error"), HasSubstr(main.string() + ":5: error")));
}

}  // namespace
}  // namespace raykiln::compute
