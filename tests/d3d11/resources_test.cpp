// The results are the same by a copy and through each of the stand-in drivers.
#include "d3d11/fixture.h"

namespace host {
namespace {

using Resources = Sharing;
INSTANTIATE_TEST_SUITE_P(, Resources, testing::Values("copy", "KHR", "NV", "cuda"), by_parameter);

TEST_P(Resources, ABufferCarriesEachSidesChangesToTheOther) {
  Device device = open();
  Kernel count = counter(device);
  for (const D3D11_USAGE usage : {D3D11_USAGE_DEFAULT, D3D11_USAGE_DYNAMIC}) {
    const auto buffer = direct3d.make_buffer({1, 2, 3, 4, 5}, usage);
    d3d11::Buffer shared(device, buffer.Get());
    EXPECT_EQ(shared.is_shared(), shares() && usage == D3D11_USAGE_DEFAULT) << shared.copy_reason();
    EXPECT_EQ(shared.copy_reason().empty(), shared.is_shared());
    // It stays bound, though a driver may move it.
    count.set(0, *shared.acquire());
    const auto run = [&] {
      const auto acquired = shared.acquire();
      device.launch(count, one_thread);
    };
    run();
    EXPECT_THAT(direct3d.contents_of(buffer.Get()), ElementsAre(2, 2, 3, 4, 5));
    shared.update(std::array{30, 40}, 2);
    EXPECT_THAT(direct3d.contents_of(buffer.Get()), ElementsAre(2, 2, 30, 40, 5));
    run();
    EXPECT_THAT(shared.acquire()->read<int>(), ElementsAre(3, 2, 30, 40, 5));
    if (usage != D3D11_USAGE_DEFAULT) continue;
    direct3d.context->UpdateSubresource(buffer.Get(), 0, nullptr, std::array{9, 8, 7, 6, 5}.data(), 0, 0);
    run();
    EXPECT_THAT(direct3d.contents_of(buffer.Get()), ElementsAre(10, 8, 7, 6, 5));
  }
}

TEST_P(Resources, AnUpdateReachesKernelsThatOnlyWrite) {
  const auto buffer = direct3d.make_buffer({1, 2, 3, 4});
  d3d11::Buffer shared(open(), buffer.Get(), Access::write);
  shared.acquire()->write(std::array{5}, 0);
  shared.update(std::array{7}, 3);
  shared.acquire()->write(std::array{6}, sizeof(int));
  EXPECT_THAT(direct3d.contents_of(buffer.Get()), ElementsAre(5, 6, 3, 7));
}

TEST_P(Resources, TexturesOfEachShapeKeepTheirTexels) {
  const Device device = open();
  constexpr DXGI_FORMAT format = DXGI_FORMAT_R32G32B32A32_FLOAT;
  for (const int dimensions : {1, 2, 3}) {
    const Size size = probed_size(dimensions);
    std::vector<Float4> texels(size.x * size.y * size.z);
    for (size_t i = 0; i < texels.size(); ++i) texels[i] = {float(i), 1, 2, 3};
    const auto texture = direct3d.make_texture(dimensions, size, format, texels.data(), sizeof(Float4));
    d3d11::Texture shared(device, texture.Get());
    EXPECT_EQ(shared.is_shared(), shares() && dimensions > 1) << shared.copy_reason();
    {
      const auto acquired = shared.acquire();
      EXPECT_EQ(acquired->size(), size);
      EXPECT_EQ(acquired->read<Float4>(), texels);
      std::ranges::reverse(texels);
      acquired->write(texels);
    }
    EXPECT_EQ(direct3d.contents_of<Float4>(texture.Get(), dimensions, size, format), texels) << dimensions;
    EXPECT_EQ(d3d11::Texture(device, texture.Get(), Access::read).is_shared(), shared.is_shared());
  }
}

TEST_P(Resources, AKernelPaintsRedAsRedInEveryOrderOfChannels) {
  if (is_cuda()) GTEST_SKIP() << "the stand-in runs no kernel";
  Device device = open();
  Kernel paint = device.build_source(kernels).kernel("paint");
  for (const DXGI_FORMAT format :
       {DXGI_FORMAT_R8G8B8A8_UNORM, DXGI_FORMAT_R8G8B8A8_UNORM_SRGB, DXGI_FORMAT_B8G8R8A8_UNORM}) {
    const auto texture = direct3d.make_texture(2, {5, 3}, format);
    d3d11::Texture shared(device, texture.Get());
    {
      const auto frame = shared.acquire();
      device.launch(paint.set("frame", *frame).set("size", std::array{5, 3}).set("tag", 1.0f),
                    {.threads = {5, 3}});
    }
    EXPECT_EQ(direct3d.contents_of<uint32_t>(texture.Get(), 2, {5, 3}, format).back(),
              format == DXGI_FORMAT_B8G8R8A8_UNORM ? 0xFF0402FF : 0xFFFF0204);
    EXPECT_EQ(shared.acquire()->read<uint32_t>().back(), 0xFFFF0204);
  }
}

TEST_P(Resources, MisuseIsAnErrorThatLosesNothing) {
  Device device = open();
  const auto buffer = direct3d.make_buffer({1, 2, 3, 4}),
             fixed = direct3d.make_buffer({7}, D3D11_USAGE_IMMUTABLE);
  d3d11::Buffer shared(device, buffer.Get());
  Kernel count = counter(device);
  {
    const auto acquired = shared.acquire();
    count.set(0, *acquired);
    EXPECT_THAT(failure([&] { std::ignore = shared.acquire(); }), HasSubstr("acquired already"));
    EXPECT_THAT(failure([&] { shared.update(std::array{9}, 0); }), HasSubstr("while the device had it"));
  }
  EXPECT_THAT(failure([&] { device.launch(count, one_thread); }), HasSubstr("belongs to Direct3D"));
  for (const size_t first : {size_t(3), SIZE_MAX / 4 + 1})
    EXPECT_THAT(failure([&] { shared.update(std::array{9, 9}, first); }), HasSubstr("do not fit"));
  EXPECT_THAT(direct3d.contents_of(buffer.Get()), ElementsAre(1, 2, 3, 4));

  EXPECT_THAT(failure([&] { d3d11::Buffer(device, nullptr); }), HasSubstr("null"));
  EXPECT_THAT(failure([&] { d3d11::open_device(nullptr); }), HasSubstr("null"));
  EXPECT_THAT(failure([&] { d3d11::Texture(device, buffer.Get()); }), HasSubstr("not a texture"));
  EXPECT_THAT(failure([&] {
                d3d11::Texture(device, direct3d.make_texture(2, {4, 4}, DXGI_FORMAT_R32_UINT).Get());
              }),
              HasSubstr("DXGI format 42"));
  EXPECT_THAT(failure([&] { d3d11::Buffer(device, fixed.Get()); }), HasSubstr("Access::read"));
  d3d11::Buffer read_only(device, fixed.Get(), Access::read);
  EXPECT_THAT(read_only.acquire()->read<int>(), ElementsAre(7));
  EXPECT_THAT(failure([&] { read_only.update(std::array{1}, 0); }), HasSubstr("IMMUTABLE"));
}

TEST_P(Resources, OutliveTheHostsReferenceAndLeaveNoneBehind) {
  auto buffer = direct3d.make_buffer({1, 2, 3, 4});
  ID3D11Buffer* plain = buffer.Get();
  {
    d3d11::Buffer shared(open(), plain);
    buffer.Reset();
    EXPECT_THAT(shared.acquire()->read<int>(), ElementsAre(1, 2, 3, 4));
    buffer = plain;
  }
  EXPECT_EQ(buffer.Reset(), 0u);
}

}  // namespace
}  // namespace host
