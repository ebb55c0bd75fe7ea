#include "io/gltf/pointers.h"

#include <charconv>

#include "core/error.h"

namespace raykiln::gltf {
namespace {

std::string_view take_step(std::string_view& path) {
  const std::string_view step = path.substr(0, path.find('/'));
  path.remove_prefix(std::min(step.size() + 1, path.size()));
  return step;
}

Json descendant(Json json, std::string_view path) {
  while (!path.empty()) json = json[take_step(path)];
  return json;
}

size_t parse_index(const Json& pointer, std::string_view step, size_t count) {
  size_t index = count;
  const char* end = step.data() + step.size();
  if (std::from_chars(step.data(), end, index).ptr != end || index >= count)
    pointer.fail(fmt::format("index \"{}\" is out of range; the list holds {}", step, count));
  return index;
}

std::optional<Track> node_track(const Json& pointer, uint32_t node, std::string_view path, size_t weights) {
  if (path == "translation") return Track{.node = node, .target = TrackTarget::translation, .width = 3};
  if (path == "rotation") return Track{.node = node, .target = TrackTarget::rotation, .width = 4};
  if (path == "scale") return Track{.node = node, .target = TrackTarget::scale, .width = 3};
  if (path == "extensions/KHR_node_visibility/visible")
    return Track{.node = node, .target = TrackTarget::visibility, .width = 1};
  if (take_step(path) != "weights") return {};
  if (path.empty()) return Track{.node = node, .target = TrackTarget::weights, .width = weights};
  return Track{
      .node = node, .target = TrackTarget::weights, .width = 1, .first = parse_index(pointer, path, weights)};
}

void append_rest_numbers(const Json& owner, const Property& property, std::vector<double>& numbers) {
  const Json given = descendant(owner, property.path);
  for (size_t i = 0; i < property.rest.size(); ++i)
    numbers.push_back(property.rest.size() == 1 ? given.number(property.rest[0])
                      : i < given.size()        ? given.item(i).number()
                                                : property.rest[i]);
}

}  // namespace

template <class Item>
std::optional<Track> Pointers::property_track(const Json& owner, std::string_view owner_path,
                                              std::string_view path,
                                              std::span<const PropertyGroup<Item>> groups,
                                              std::vector<AnimatedValue<Item>>& values,
                                              Animation& animation) {
  for (const PropertyGroup<Item>& group : groups) {
    size_t offset = 0;
    for (const Property& property : group.properties) {
      if (property.path != path) {
        offset += property.rest.size();
        continue;
      }
      const auto [first, is_new] =
          firsts_.try_emplace(std::string(owner_path) + group.properties[0].path, animation.numbers.size());
      if (is_new) {
        for (const Property& member : group.properties) append_rest_numbers(owner, member, animation.numbers);
        for (const AnimatedValue<Item>& value : group.values)
          values.emplace_back(value).first = first->second;
      }
      return Track{
          .target = TrackTarget::numbers, .width = property.rest.size(), .first = first->second + offset};
    }
  }
  return {};
}

std::optional<Track> Pointers::track_for(const Json& pointer, Animation& animation) {
  const std::string_view text = pointer.text();
  std::string_view path;
  size_t index = 0;
  Json owner;
  const auto is_in = [&](std::string_view list_path) {
    if (!text.starts_with(list_path)) return false;
    const Json list = descendant(root_, list_path.substr(1));
    path = text.substr(list_path.size());
    index = parse_index(pointer, take_step(path), list.size());
    owner = list.item(index);
    return true;
  };
  const auto track_among = [&](auto groups, auto& values) {
    return property_track(owner, text.substr(0, text.size() - path.size()), path, groups, values[index],
                          animation);
  };
  std::optional<Track> track;
  if (is_in("/nodes/"))
    track = node_track(pointer, uint32_t(index), path, animation.nodes[index].weights.size());
  else if (is_in("/materials/"))
    track = track_among(material_properties(), materials);
  else if (is_in("/extensions/KHR_lights_punctual/lights/"))
    track = track_among(light_properties(), lights);
  else if (is_in("/cameras/"))
    track = track_among(camera_properties(), cameras);
  if (!track) unknown.emplace(text);
  return track;
}

}  // namespace raykiln::gltf
