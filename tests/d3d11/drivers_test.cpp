// The order of calls, and what comes of a driver's errors. See tests/drivers/windows.
#include "d3d11/fixture.h"

namespace host {
namespace {

using Drivers = Sharing;
INSTANTIATE_TEST_SUITE_P(, Drivers, testing::Values("KHR", "NV", "cuda"), by_parameter);

TEST_P(Drivers, AreProvedFirstAndLaunchOnlyBetweenAcquireAndRelease) {
  Device device = open();
  Kernel count = counter(device);
  const auto buffer = direct3d.make_buffer({1, 2, 3, 4});
  take_calls();
  {
    d3d11::Buffer shared(device, buffer.Get());
    EXPECT_EQ(take_calls(), "register acquire release unregister register");
    for (int frame = 0; frame < 2; ++frame) {
      const auto acquired = shared.acquire();
      device.launch(count.set(0, *acquired), one_thread);
    }
    EXPECT_EQ(take_calls(), "acquire launch release acquire launch release");
    EXPECT_ANY_THROW({
      const auto acquired = shared.acquire();
      throw std::runtime_error("the host's own");
    });
  }
  EXPECT_EQ(take_calls(), "acquire release unregister");
}

TEST_P(Drivers, ThatFailOrLieAreReplacedByACopy) {
  std::vector<std::pair<std::string, std::string>> faults{
      {"register", is_cuda() ? "cuGraphicsD3D11RegisterResource failed: CUDA_ERROR_UNKNOWN"
                             : "CL_INVALID_D3D11_RESOURCE_KHR"},
      {"acquire", is_cuda() ? "cuGraphicsMapResources failed" : "clEnqueueAcquireD3D11Objects failed"},
      {"deaf", "the device does not see what Direct3D wrote"},
      {"mute", "Direct3D does not see what the device wrote"}};
  if (!is_cuda())
    faults.insert(faults.end(), {{"context", "refused the Direct3D device (CL_INVALID_D3D11_DEVICE_KHR)"},
                                 {"functions", "neither cl_khr_d3d11_sharing nor"}});
  for (const auto& [fault, reason] : faults) {
    const raykiln::ScopedVariable variable("RAYKILN_TEST_FAULT", fault);
    Device device = open();
    const auto buffer = direct3d.make_buffer({1, 2, 3, 4});
    d3d11::Buffer shared(device, buffer.Get());
    d3d11::Texture texture(device, direct3d.make_texture(2, {4, 4}, DXGI_FORMAT_R8G8B8A8_UNORM).Get());
    EXPECT_THAT(shared.copy_reason(), HasSubstr(reason));
    EXPECT_THAT(texture.copy_reason(), HasSubstr(reason));
    EXPECT_THAT(take_calls(), testing::Not(HasSubstr("while-acquired")));
    {
      const auto acquired = shared.acquire();
      device.launch(counter(device).set(0, *acquired), one_thread);
    }
    EXPECT_THAT(direct3d.contents_of(buffer.Get()), ElementsAre(2, 2, 3, 4)) << fault;
    EXPECT_EQ(take_calls(), "launch");
  }
}

TEST_P(Drivers, ThatFailLaterGiveAnErrorAndMayRecover) {
  const auto buffer = direct3d.make_buffer({1, 2, 3, 4});
  d3d11::Buffer shared(open(), buffer.Get());
  take_calls();
  {
    const raykiln::ScopedVariable variable("RAYKILN_TEST_FAULT", "acquire");
    EXPECT_THAT(failure<DeviceError>([&] { std::ignore = shared.acquire(); }), HasSubstr("ALREADY"));
  }
  EXPECT_THAT(shared.acquire()->read<int>(), ElementsAre(1, 2, 3, 4));
  EXPECT_EQ(take_calls(), "acquire acquire release");
}

TEST_P(Drivers, CopyWhatOpenClWasNotOpenedFor) {
  const auto own = direct3d.make_buffer({1}), foreign = Direct3d().make_buffer({2});
  EXPECT_EQ(d3d11::Buffer(Device(is_cuda() ? "cuda" : "cpu"), own.Get()).is_shared(), is_cuda());
  d3d11::Buffer shared(open(), foreign.Get());
  EXPECT_EQ(shared.is_shared(), is_cuda());
  EXPECT_THAT(shared.acquire()->read<int>(), ElementsAre(2));
}

}  // namespace
}  // namespace host
