#include <nlohmann/json.hpp>

#include "program_fixture.h"

namespace raykiln {
namespace {

using testing::AllOf, testing::Not;

class FaultyDevice : public ProgramFixture {
 protected:
  Finished render(const std::string& fault, Words words) const {
    words.insert(words.begin(),
                 {"render", "--size", "8x8", "--spp", "1", "-o", "a.png", "--stats", "s.json"});
    return run(words, with_faulty_device(fault));
  }
};

TEST_F(FaultyDevice, AutoGoesOnToTheNextAndSaysWhy) {
  for (const auto& [fault, reason] :
       {std::pair{"open", "CL_DEVICE_NOT_AVAILABLE"}, {"build", "does not compile"}}) {
    const Finished finished = render(fault, {cornell_box, "--denoiser", "builtin"});
    ASSERT_EQ(finished.status, 0) << finished.err;
    EXPECT_THAT(finished.err,
                AllOf(HasSubstr("opencl:0 (Faulty) cannot start, so opencl:1"), HasSubstr(reason)));
    EXPECT_NE(nlohmann::json::parse(read_file(folder / "s.json"))["device"], "Faulty");
    EXPECT_EQ(render(fault, {cornell_box, "--device", "opencl:0"}).status, 1) << "it was asked for by name";
  }
}

TEST_F(FaultyDevice, AMistakeInAUsersKernelIsNoFaultOfTheDevice) {
  const Finished finished = render("build", {folder.write("bad.cl", "mistake")});
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.err,
              AllOf(HasSubstr("frame_tools.cl does not compile"), HasSubstr("bad.cl does not compile"),
                    Not(HasSubstr(") takes over: " + (folder / "bad.cl").string()))));
}

TEST_F(FaultyDevice, IsListedWithTheReasonWhyItIsLeftOut) {
  EXPECT_THAT(run({"devices"}, with_faulty_device("images")).out,
              AllOf(HasSubstr("leaves out Faulty: its driver has no support for images"),
                    HasSubstr(on_windows ? "graphics driver" : "RUSTICL_ENABLE")));
  EXPECT_THAT(
      nlohmann::json::parse(run({"devices", "--json"}, with_faulty_device("images")).out)["dropped"].dump(),
      HasSubstr("Faulty"));
}

class MemoryCap : public ProgramFixture {
 protected:
  Finished render(const std::string& megabytes, const std::string& size) const {
    return run({"render", cornell_box, "--size", size, "--spp", "1", "-o", "a.png", "--stats", "s.json"},
               {"RAYKILN_DEVICE_MB=" + megabytes});
  }
};

TEST_F(MemoryCap, ARenderStaysWithinItOrSaysWhyItCannot) {
  const auto peak = [&] {
    return nlohmann::json::parse(read_file(folder / "s.json"))["device_bytes"].get<double>();
  };
  ASSERT_EQ(render("", "512x512").status, 0);
  ASSERT_GT(peak(), 4e6);
  const Finished capped = render("4", "512x512");
  ASSERT_EQ(capped.status, 0) << capped.err;
  EXPECT_LE(peak(), 4e6);
  const Finished refused =
      run({"render", cornell_box, "--kernel", "ao", "--size", "512x512", "--spp", "1", "-o", "a.png"},
          {"RAYKILN_DEVICE_MB=1"});
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, AllOf(HasSubstr("out of memory"), HasSubstr("RAYKILN_DEVICE_MB")));
  EXPECT_THAT(render("2GB", "8x8").err, HasSubstr("expected a whole number of megabytes"));
}

}  // namespace
}  // namespace raykiln
