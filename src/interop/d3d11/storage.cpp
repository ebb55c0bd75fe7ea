#include "interop/d3d11/storage.h"

#include <thread>

#include "interop/d3d11/description.h"
#include "interop/shared_definitions.h"

namespace raykiln::interop::d3d11 {

struct Storage::State {
  explicit State(ID3D11Resource* resource) : resource(resource), description(resource) {
    resource->GetDevice(&device);
    device->GetImmediateContext(&context);
  }

  /// Made at the first copy, so that what is shared has none.
  ID3D11Resource* staging() {
    if (!staging_) staging_ = description.for_staging().create(device.Get());
    return staging_.Get();
  }

  /// Calls `visit` with each row of the mapped resource, and where that row lies without padding.
  template <class Visit>
  void map_rows(ID3D11Resource* mapped, D3D11_MAP manner, const Visit& visit) const {
    const ivec3 size = description.size();
    const size_t row_bytes = description.row_bytes();
    D3D11_MAPPED_SUBRESOURCE memory{};
    check(context->Map(mapped, 0, manner, 0, &memory), "Map");
    for (size_t z = 0; z < size_t(size.z); ++z)
      for (size_t y = 0; y < size_t(size.y); ++y)
        visit(std::span(static_cast<std::byte*>(memory.pData) + z * memory.DepthPitch + y * memory.RowPitch,
                        row_bytes),
              (z * size.y + y) * row_bytes);
    context->Unmap(mapped, 0);
  }

  /// Kernels have red first.
  void copy_row(std::span<const std::byte> from, std::byte* to) const {
    if (!is_bgra) return void(std::ranges::copy(from, to));
    for (size_t i = 0; i < from.size(); ++i) to[i] = from[i % 2 == 0 ? i ^ 2 : i];
  }

  ComPtr<ID3D11Resource> resource;
  Description description;
  const bool is_bgra = description.dimensions() > 0 && description.format().is_bgra;
  ComPtr<ID3D11Device> device;
  ComPtr<ID3D11DeviceContext> context;

 private:
  ComPtr<ID3D11Resource> staging_;
};

Storage::Storage(ID3D11Resource* resource) {
  if (!resource) throw Error("the Direct3D resource is null");
  state_ = std::make_shared<State>(resource);
}

Storage Storage::like_it_but_tiny() const {
  return Storage(state_->description.tiny().create(state_->device.Get()).Get());
}

ID3D11Resource* Storage::name() const { return state_->resource.Get(); }

size_t Storage::bytes() const {
  const ivec3 size = state_->description.size();
  return state_->description.row_bytes() * size.y * size.z;
}

bool Storage::is_immutable() const { return state_->description.usage() == D3D11_USAGE_IMMUTABLE; }

void Storage::check_usage() const {
  // Mapping a dynamic resource gives it other memory.
  if (state_->description.usage() != D3D11_USAGE_DEFAULT)
    throw Error("only resources of D3D11_USAGE_DEFAULT are shared");
}

void Storage::finish() const {
  const D3D11_QUERY_DESC kind{D3D11_QUERY_EVENT, 0};
  ComPtr<ID3D11Query> event;
  check(state_->device->CreateQuery(&kind, &event), "CreateQuery");
  state_->context->End(event.Get());
  HRESULT result = S_FALSE;
  while ((result = state_->context->GetData(event.Get(), nullptr, 0, 0)) == S_FALSE)
    std::this_thread::yield();
  check(result, "GetData");
}

std::string Storage::renderer_name() const {
  ComPtr<IDXGIDevice> device;
  ComPtr<IDXGIAdapter> adapter;
  DXGI_ADAPTER_DESC description{};
  if (FAILED(state_->device.As(&device)) || FAILED(device->GetAdapter(&adapter)) ||
      FAILED(adapter->GetDesc(&description)))
    return "an unknown adapter";
  return std::filesystem::path(description.Description).string();
}

void Storage::write(std::span<const std::byte> bytes) {
  const auto fill = [&](std::span<std::byte> row, size_t offset) {
    state_->copy_row(bytes.subspan(offset, row.size()), row.data());
  };
  // The GPU cannot write a dynamic resource.
  if (state_->description.usage() == D3D11_USAGE_DYNAMIC)
    return state_->map_rows(name(), D3D11_MAP_WRITE_DISCARD, fill);
  state_->map_rows(state_->staging(), D3D11_MAP_WRITE, fill);
  state_->context->CopySubresourceRegion(name(), 0, 0, 0, 0, state_->staging(), 0, nullptr);
}

void Storage::read(std::span<std::byte> bytes) const {
  state_->context->CopySubresourceRegion(state_->staging(), 0, 0, 0, 0, name(), 0, nullptr);
  state_->map_rows(state_->staging(), D3D11_MAP_READ,
                   [&](std::span<std::byte> row, size_t offset) { state_->copy_row(row, &bytes[offset]); });
}

TextureStorage TextureStorage::adopt(ID3D11Resource* texture) {
  TextureStorage storage(texture);
  if (storage.state_->description.dimensions() == 0)
    throw Error("that Direct3D resource is a buffer, not a texture");
  return storage;
}

compute::TextureShape TextureStorage::shape() const {
  const Description& description = state_->description;
  return {description.dimensions(), description.size(), description.format().channels,
          description.format().type};
}

void TextureStorage::check_shareable(const compute::Device&) const {
  check_usage();
  if (!state_->description.format().is_shareable) throw Error("sRGB and BGRA formats are not shared");
  if (state_->description.dimensions() == 1)
    throw Error("a 1D texture is not shared, but a 2D one of one row is");
}

BufferStorage BufferStorage::adopt(ID3D11Buffer* buffer) { return BufferStorage(buffer); }

void BufferStorage::write_range(size_t offset, std::span<const std::byte> part) {
  if (is_immutable()) throw Error("a buffer of D3D11_USAGE_IMMUTABLE cannot be updated");
  if (offset > bytes() || part.size() > bytes() - offset)
    throw Error("{} bytes at offset {} do not fit in a buffer of {}", part.size(), offset, bytes());
  if (part.empty()) return;
  D3D11_BUFFER_DESC fields{};
  static_cast<ID3D11Buffer*>(name())->GetDesc(&fields);
  // Direct3D replaces all other kinds only whole.
  if (fields.Usage == D3D11_USAGE_DEFAULT && !(fields.BindFlags & D3D11_BIND_CONSTANT_BUFFER)) {
    const D3D11_BOX range{UINT(offset), 0, 0, UINT(offset + part.size()), 1, 1};
    return state_->context->UpdateSubresource(name(), 0, &range, part.data(), 0, 0);
  }
  std::vector<std::byte> whole(bytes());
  read(whole);
  std::ranges::copy(part, &whole[offset]);
  write(whole);
}

}  // namespace raykiln::interop::d3d11

template class raykiln::interop::Shared<raykiln::interop::d3d11::TextureStorage>;
template class raykiln::interop::Shared<raykiln::interop::d3d11::BufferStorage>;
