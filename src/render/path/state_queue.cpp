#include "render/path/state_queue.h"

#include "shared/path_state.h"

namespace raykiln {

#define RAYKILN_ROW(buffer, vector, type, scalar) queue.add(defines, #buffer, sizeof(vec4), "1");
#define RAYKILN_WORD(buffer, type, scalar, initial, is_kept) \
  queue.add(defines, #buffer, sizeof(type), #is_kept);

StateQueue StateQueue::of_paths(const Defines& defines) {
  StateQueue queue;
  RK_PATH_STATE(RAYKILN_ROW, RAYKILN_WORD)
  return queue;
}

StateQueue StateQueue::of_shadows(const Defines& defines) {
  StateQueue queue;
  RK_SHADOW_STATE(RAYKILN_ROW, RAYKILN_WORD)
  return queue;
}

#undef RAYKILN_ROW
#undef RAYKILN_WORD

void StateQueue::add(const Defines& defines, const std::string& name, size_t item_bytes,
                     const char* is_kept) {
  const auto define = defines.find(is_kept);
  const bool is_off = define != defines.end() && define->second == "0";
  columns_.push_back({name, "next_" + name, is_off ? 0 : item_bytes});
}

size_t StateQueue::item_bytes() const {
  size_t bytes = 0;
  for (const Column& column : columns_) bytes += column.item_bytes;
  return bytes;
}

void StateQueue::resize(compute::Device& device, size_t items) {
  for (Column& column : columns_) {
    column.buffer.reset();
    column.buffer = device.create_buffer(items * column.item_bytes);
  }
}

void StateQueue::bind_input(compute::Kernel& kernel) const {
  for (const Column& column : columns_)
    if (kernel.has_parameter(column.name)) kernel.set(column.name, *column.buffer);
}

void StateQueue::bind_output(compute::Kernel& kernel) const {
  for (const Column& column : columns_) kernel.set(column.output_name, *column.buffer);
}

}  // namespace raykiln
