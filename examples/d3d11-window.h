#pragma once

#include <d3d11.h>
#include <d3dcompiler.h>
#include <wrl/client.h>

#include <cstring>
#include <fstream>
#include <stdexcept>
#include <string>

using Microsoft::WRL::ComPtr;

inline void check(HRESULT result, const std::string& call) {
  if (FAILED(result)) throw std::runtime_error(call + " failed");
}

/// A square window that draws triangles, whose vertices begin with a position and a colour. There is nothing
/// of raykiln's in it.
class D3d11Window {
 public:
  /// `shaders` has the functions `place` and `paint`.
  D3d11Window(const wchar_t* title, UINT side, const char* shaders) : side_(side) {
    WNDCLASSW kind{};
    kind.lpfnWndProc = DefWindowProcW;
    kind.lpszClassName = title;
    RegisterClassW(&kind);
    constexpr DWORD style = WS_CAPTION | WS_SYSMENU | WS_VISIBLE;
    RECT frame{0, 0, LONG(side), LONG(side)};
    AdjustWindowRect(&frame, style, FALSE);
    window_ = CreateWindowW(title, title, style, CW_USEDEFAULT, CW_USEDEFAULT, frame.right - frame.left,
                            frame.bottom - frame.top, nullptr, nullptr, nullptr, nullptr);
    const DXGI_SWAP_CHAIN_DESC chain{{side, side, {}, DXGI_FORMAT_R8G8B8A8_UNORM, {}, {}},
                                     {1, 0},
                                     DXGI_USAGE_RENDER_TARGET_OUTPUT,
                                     1,
                                     window_,
                                     TRUE,
                                     DXGI_SWAP_EFFECT_DISCARD,
                                     0};
    check(D3D11CreateDeviceAndSwapChain(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, nullptr, 0,
                                        D3D11_SDK_VERSION, &chain, &chain_, &device, nullptr, &context_),
          "D3D11CreateDeviceAndSwapChain");
    check(chain_->GetBuffer(0, IID_PPV_ARGS(&back_)), "GetBuffer");
    check(device->CreateRenderTargetView(back_.Get(), nullptr, &colors_), "CreateRenderTargetView");
    const auto depths = make_texture(DXGI_FORMAT_D32_FLOAT, D3D11_USAGE_DEFAULT, D3D11_BIND_DEPTH_STENCIL, 0);
    check(device->CreateDepthStencilView(depths.Get(), nullptr, &depths_), "CreateDepthStencilView");
    set_pipeline(shaders);
  }

  /// False once the window is closed.
  bool poll() const {
    for (MSG message; PeekMessageW(&message, nullptr, 0, 0, PM_REMOVE);) DispatchMessageW(&message);
    return IsWindow(window_);
  }

  void draw(ID3D11Buffer* vertices, UINT stride, UINT count) const {
    const float black[4] = {};
    const UINT offset = 0;
    context_->ClearRenderTargetView(colors_.Get(), black);
    context_->ClearDepthStencilView(depths_.Get(), D3D11_CLEAR_DEPTH, 1, 0);
    context_->OMSetRenderTargets(1, colors_.GetAddressOf(), depths_.Get());
    context_->IASetVertexBuffers(0, 1, &vertices, &stride, &offset);
    context_->Draw(count, 0);
  }

  void present() const { chain_->Present(1, 0); }

  /// Saves what has been drawn, as a PPM file.
  void save(const std::string& path) const {
    const auto copy = make_texture(DXGI_FORMAT_R8G8B8A8_UNORM, D3D11_USAGE_STAGING, 0, D3D11_CPU_ACCESS_READ);
    context_->CopyResource(copy.Get(), back_.Get());
    D3D11_MAPPED_SUBRESOURCE pixels{};
    check(context_->Map(copy.Get(), 0, D3D11_MAP_READ, 0, &pixels), "Map");
    std::ofstream file(path, std::ios::binary);
    file << "P6\n" << side_ << ' ' << side_ << "\n255\n";
    for (size_t y = 0; y < side_; ++y)
      for (size_t x = 0; x < side_; ++x)
        file.write(static_cast<char*>(pixels.pData) + y * pixels.RowPitch + 4 * x, 3);
    context_->Unmap(copy.Get(), 0);
    if (!file.flush()) throw std::runtime_error("cannot write " + path);
  }

  ComPtr<ID3D11Device> device;

 private:
  ComPtr<ID3D11Texture2D> make_texture(DXGI_FORMAT format, D3D11_USAGE usage, UINT binding,
                                       UINT access) const {
    const D3D11_TEXTURE2D_DESC kind{side_, side_, 1, 1, format, {1, 0}, usage, binding, access, 0};
    ComPtr<ID3D11Texture2D> texture;
    check(device->CreateTexture2D(&kind, nullptr, &texture), "CreateTexture2D");
    return texture;
  }

  void set_pipeline(const char* shaders) const {
    const auto compile = [&](const char* entry, const char* profile) {
      ComPtr<ID3DBlob> code;
      check(D3DCompile(shaders, std::strlen(shaders), nullptr, nullptr, nullptr, entry, profile, 0, 0, &code,
                       nullptr),
            "D3DCompile");
      return code;
    };
    const auto place = compile("place", "vs_4_0"), paint = compile("paint", "ps_4_0");
    const D3D11_INPUT_ELEMENT_DESC fields[] = {
        {"POSITION", 0, DXGI_FORMAT_R32G32B32A32_FLOAT, 0, 0, D3D11_INPUT_PER_VERTEX_DATA, 0},
        {"COLOR", 0, DXGI_FORMAT_R32G32B32A32_FLOAT, 0, 16, D3D11_INPUT_PER_VERTEX_DATA, 0}};
    const D3D11_RASTERIZER_DESC both_sides{
        D3D11_FILL_SOLID, D3D11_CULL_NONE, FALSE, 0, 0, 0, TRUE, FALSE, FALSE, FALSE};
    const D3D11_VIEWPORT viewport{0, 0, float(side_), float(side_), 0, 1};
    ComPtr<ID3D11VertexShader> vertex_shader;
    ComPtr<ID3D11PixelShader> pixel_shader;
    ComPtr<ID3D11InputLayout> layout;
    ComPtr<ID3D11RasterizerState> rasterizer;
    check(device->CreateVertexShader(place->GetBufferPointer(), place->GetBufferSize(), nullptr,
                                     &vertex_shader),
          "CreateVertexShader");
    check(
        device->CreatePixelShader(paint->GetBufferPointer(), paint->GetBufferSize(), nullptr, &pixel_shader),
        "CreatePixelShader");
    check(device->CreateInputLayout(fields, 2, place->GetBufferPointer(), place->GetBufferSize(), &layout),
          "CreateInputLayout");
    check(device->CreateRasterizerState(&both_sides, &rasterizer), "CreateRasterizerState");
    context_->VSSetShader(vertex_shader.Get(), nullptr, 0);
    context_->PSSetShader(pixel_shader.Get(), nullptr, 0);
    context_->IASetInputLayout(layout.Get());
    context_->IASetPrimitiveTopology(D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    context_->RSSetState(rasterizer.Get());
    context_->RSSetViewports(1, &viewport);
  }

  UINT side_;
  HWND window_ = nullptr;
  ComPtr<IDXGISwapChain> chain_;
  ComPtr<ID3D11DeviceContext> context_;
  ComPtr<ID3D11Texture2D> back_;
  ComPtr<ID3D11RenderTargetView> colors_;
  ComPtr<ID3D11DepthStencilView> depths_;
};
