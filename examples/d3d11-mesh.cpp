// A kernel moves the vertices of a subdivided octahedron in this program's vertex buffer, and Direct3D 11
// draws them. The host then pins one eighth of the mesh, by updating that range of vertices. With FRAMES it
// ends after so many, and with OUT.ppm it saves the last one.
#include <raykiln/d3d11.h>

#include <iostream>

#include "d3d11-window.h"

namespace compute = raykiln::compute;
using compute::Float4;

struct Vertex {
  Float4 position, color;
  Float4 rest;  // A point of the octahedron, and how far it may move.
};

// With this header, one source serves OpenCL and CUDA.
constexpr const char* source = R"(#include <compat/prelude.h>
kernel void wobble(global float4* vertices, int count, float time) {
  const int i = get_global_id(0);
  if (i >= count) return;
  const float4 rest = vertices[3 * i + 2];
  const float3 normal = normalize(make_float3(rest.x, rest.y, rest.z));
  const float radius = 0.6f + 0.2f * rest.w * sin(3.0f * time) * cos(6.0f * normal.y);
  vertices[3 * i] = make_float4(radius * normal.x, radius * normal.y, 0.5f + 0.5f * radius * normal.z, 1.0f);
  vertices[3 * i + 1] = make_float4(0.5f + 0.5f * normal.x, 0.5f + 0.5f * normal.y, rest.w, 1.0f);
})";

constexpr const char* shaders = R"(
struct Vertex { float4 position : POSITION; float4 color : COLOR; };
struct Pixel { float4 position : SV_POSITION; float4 color : COLOR; };
Pixel place(Vertex vertex) { Pixel pixel; pixel.position = vertex.position; pixel.color = vertex.color; return pixel; }
float4 paint(Pixel pixel) : SV_TARGET { return pixel.color; })";

// Each level makes four triangles of one.
void subdivide(const Float4& a, const Float4& b, const Float4& c, int levels, std::vector<Vertex>& vertices) {
  if (levels == 0) return void(vertices.insert(vertices.end(), {{{}, {}, a}, {{}, {}, b}, {{}, {}, c}}));
  const auto middle = [](const Float4& p, const Float4& q) {
    return Float4{(p[0] + q[0]) / 2, (p[1] + q[1]) / 2, (p[2] + q[2]) / 2, 1};
  };
  const Float4 ab = middle(a, b), bc = middle(b, c), ca = middle(c, a);
  for (const auto& [p, q, r] : {std::array{a, ab, ca}, {ab, b, bc}, {ca, bc, c}, {ab, bc, ca}})
    subdivide(p, q, r, levels - 1, vertices);
}

void animate(const char* choice, int frames, const char* screenshot) {
  std::vector<Vertex> mesh;
  for (const float z : {-1.0f, 1.0f})
    for (const float y : {-1.0f, 1.0f})
      for (const float x : {-1.0f, 1.0f}) subdivide({x, 0, 0, 1}, {0, y, 0, 1}, {0, 0, z, 1}, 5, mesh);
  const int count = int(mesh.size());

  D3d11Window window(L"d3d11-mesh", 512, shaders);
  const D3D11_BUFFER_DESC kind{
      UINT(sizeof(Vertex) * count), D3D11_USAGE_DEFAULT, D3D11_BIND_VERTEX_BUFFER, 0, 0, 0};
  const D3D11_SUBRESOURCE_DATA contents{mesh.data(), 0, 0};
  ComPtr<ID3D11Buffer> buffer;
  check(window.device->CreateBuffer(&kind, &contents, &buffer), "CreateBuffer");

  compute::Device device = raykiln::d3d11::open_device(window.device.Get(), choice);
  raykiln::d3d11::Buffer vertices(device, buffer.Get());
  std::cout << device.info().id << ' ' << device.info().name << ": the buffer is "
            << (vertices.is_shared() ? "shared" : "copied, because " + vertices.copy_reason()) << std::endl;
  compute::Kernel wobble = device.build_source(source).kernel("wobble");

  for (int frame = 0; window.poll(); ++frame) {
    if (frame == 1) {
      // The face at the upper right.
      const size_t first = 3 * mesh.size() / 8;
      const std::span face(&mesh[first], mesh.size() / 8);
      for (Vertex& vertex : face) vertex.rest[3] = 0;
      vertices.update(face, first);
    }
    {
      const auto acquired = vertices.acquire();
      wobble.set("vertices", *acquired).set("count", count).set("time", float(frame) / 60);
      device.launch(wobble, {.threads = {count}});
    }
    window.draw(buffer.Get(), sizeof(Vertex), count);
    if (frame + 1 == frames) return screenshot ? window.save(screenshot) : void();
    window.present();
  }
}

int main(int argc, char** argv) try {
  if (argc > 1 && argv[1][0] == '-')
    throw std::runtime_error("usage: d3d11-mesh [DEVICE [FRAMES [OUT.ppm]]]");
  animate(argc > 1 ? argv[1] : "auto", argc > 2 ? std::stoi(argv[2]) : 0, argc > 3 ? argv[3] : nullptr);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
