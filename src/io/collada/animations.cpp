#include "io/collada/animations.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "io/collada/transforms.h"
#include "io/input_file.h"

namespace raykiln::collada {
namespace {

/// For "", ".Y", ".ANGLE", "(2)" and "(column)(row)".
std::optional<size_t> selected_number(std::string_view selector) {
  if (selector.empty() || selector == ".X") return 0;
  if (selector == ".Y") return 1;
  if (selector == ".Z") return 2;
  if (selector == ".ANGLE") return 3;
  size_t index = 0;
  for (const size_t step : {1, 4}) {
    uint32_t number = 0;
    const char* end = selector.data() + selector.size();
    if (!selector.starts_with('(')) return {};
    const char* stop = std::from_chars(selector.data() + 1, end, number).ptr;
    if (stop == end || *stop != ')') return {};
    index += step * number;
    selector = {stop + 1, end};
    if (selector.empty()) return index;
  }
  return {};
}

/// From a key to one of its control points. `span` is the time to the key on that side.
dvec2 handle_of(const Source& tangents, size_t key, size_t component, size_t width, const dcc::CurveKey& at,
                double span, bool is_hermite) {
  if (key >= tangents.count) return {span / 3, 0};
  const bool has_times = tangents.stride >= 2 * width;
  const dvec2 given = has_times ? dvec2(tangents.at(key, 2 * component), tangents.at(key, 2 * component + 1))
                                : dvec2(at.time + span / 3, tangents.at(key, component));
  if (is_hermite) return {span / 3, given.y / 3 * (span < 0 ? -1 : 1)};
  return given - dvec2(at.time, at.value);
}

}  // namespace

Animations::Animations(Document& document, dcc::SceneGraph& graph) : document_(document), graph_(graph) {
  for (const Element library : document.root().children("library_animations"))
    for (const Element animation : library.children("animation")) read_animation(animation);
}

void Animations::read_animation(Element animation) {
  const size_t first = channels_.size();
  for (const Element element : animation.children("channel")) {
    std::vector<dcc::Curve> curves =
        read_curves(document_.find("sampler", attribute(element, "source"), animation));
    std::optional<Channel> channel = resolve(attribute(element, "target"));
    if (!channel && !std::ranges::all_of(curves, &dcc::Curve::is_constant))
      graph_.warn_of("the animation of these properties is not played",
                     unicode_name(attribute(element, "target")));
    if (!channel || curves.empty()) continue;
    channel->curves = std::move(curves);
    targets_[channel->target];
    channels_.push_back(std::move(*channel));
  }
  for (const Element child : animation.children("animation")) read_animation(child);
  ranges_[animation] = {first, channels_.size()};
}

std::optional<Animations::Channel> Animations::resolve(std::string_view address) const {
  const size_t slash = address.find('/');
  if (slash == std::string_view::npos) {
    const size_t end = std::min(address.find('('), address.size());
    Element source = document_.find("source", address.substr(0, end));
    if (!source) source = document_.find("float_array", address.substr(0, end)).parent();
    const std::optional<size_t> first = selected_number(address.substr(end));
    return name_of(source.parent()) == "morph" && first ? std::optional(Channel{source, *first})
                                                        : std::nullopt;
  }
  Element owner = document_.find("node", address.substr(0, slash));
  address.remove_prefix(slash + 1);
  for (size_t end = 0; (end = address.find('/')) != std::string_view::npos; address.remove_prefix(end + 1))
    owner = document_.find_sid(owner, address.substr(0, end));
  const size_t end = std::min(address.find_first_of(".("), address.size());
  const std::optional<size_t> first = selected_number(address.substr(end));
  const Element target = document_.find_sid(owner, address.substr(0, end));
  return is_transform(target) && first ? std::optional(Channel{target, *first}) : std::nullopt;
}

std::vector<dcc::Curve> Animations::read_curves(Element sampler) {
  const auto source = [&](const char* semantic) {
    const Element input = input_of(sampler, semantic);
    return input ? document_.source(input) : Source();
  };
  const Source times = source("INPUT"), ins = source("IN_TANGENT"), outs = source("OUT_TANGENT");
  Source values = source("OUTPUT");
  if (times.count == 0) return {};
  // Some exporters give matrices a stride of 1.
  if (values.stride == 1 && values.count == 16 * times.count) values = {values.numbers, times.count, 16};
  if (values.count < times.count)
    document_.fail(sampler, fmt::format("there are {} values for {} times", values.count, times.count));
  const std::vector<std::string_view> shapes = document_.names(input_of(sampler, "INTERPOLATION"));
  for (const std::string_view behaviour :
       {attribute(sampler, "post_behavior"), text_of(find_extra(sampler, "post_infinity"))})
    if (!behaviour.empty() && behaviour != "CONSTANT" && behaviour != "UNDEFINED")
      graph_.warn_of("curves hold their ends, and do not repeat, in", label_of(sampler));

  using Shape = dcc::CurveKey::Shape;
  std::vector<dcc::Curve> curves;
  graph_.budget.spend(8 * times.count * values.stride);
  for (size_t component = 0; component < values.stride; ++component) {
    std::vector<dcc::CurveKey> keys(times.count);
    for (size_t i = 0; i < keys.size(); ++i) keys[i] = {times.at(i, 0), values.at(i, component)};
    for (size_t i = 0; i + 1 < keys.size() && !shapes.empty(); ++i) {
      const std::string_view shape = shapes[std::min(i, shapes.size() - 1)];
      if (shape == "STEP") keys[i].shape = Shape::hold;
      if ((shape != "BEZIER" && shape != "HERMITE") || outs.count == 0) continue;
      const double span = keys[i + 1].time - keys[i].time;
      keys[i].shape = Shape::bezier;
      keys[i].out = handle_of(outs, i, component, values.stride, keys[i], span, shape == "HERMITE");
      keys[i + 1].in =
          handle_of(ins, i + 1, component, values.stride, keys[i + 1], -span, shape == "HERMITE");
    }
    curves.emplace_back(std::move(keys));
  }
  return curves;
}

void Animations::bind(Element target, uint32_t node, std::vector<double> rest, StateOf state_of) {
  targets_.at(target).push_back({node, std::move(rest), std::move(state_of)});
}

dcc::Motion Animations::motion_of(const Binding& binding, const std::vector<const Channel*>& channels) {
  graph_.budget.spend(binding.rest.size() + 64);
  std::vector<const dcc::Curve*> curves(binding.rest.size());
  // Blending the numbers of two matrices would shrink what turns between them.
  dcc::Motion motion{.node = binding.node, .is_sampled = channels[0]->curves.size() == 16};
  for (const Channel* channel : channels) {
    graph_.budget.spend(channel->curves.size());
    for (size_t i = 0; i < channel->curves.size() && channel->first + i < curves.size(); ++i) {
      if (curves[channel->first + i]) continue;
      curves[channel->first + i] = &channel->curves[i];
      channel->curves[i].add_times(motion.times, graph_.budget);
    }
  }
  motion.state_at = [&binding, curves](double time) {
    std::vector<double> numbers = binding.rest;
    for (size_t i = 0; i < numbers.size(); ++i)
      if (curves[i]) numbers[i] = curves[i]->value_at(time);
    return binding.state_of(numbers);
  };
  return motion;
}

void Animations::add_clip(std::string name, Element clip, std::span<const size_t> channels) {
  std::map<Element, std::vector<const Channel*>> by_target;
  dcc::TimeRange keyed{INFINITY, -INFINITY};
  for (const size_t index : channels) {
    const Channel& channel = channels_[index];
    by_target[channel.target].push_back(&channel);
    keyed = {std::min(keyed.start, channel.curves[0].start()),
             std::max(keyed.stop, channel.curves[0].stop())};
  }
  dcc::TimeRange range{clip.attribute("start").as_double(), clip.attribute("end").as_double()};
  // Some exporters give each clip's place on one timeline, and yet start its keys at 0.
  if (!(range.stop > range.start && range.start < keyed.stop))
    range = {clip ? keyed.start : std::min(keyed.start, 0.0), keyed.stop};
  std::vector<dcc::Motion> motions;
  for (const auto& [target, own] : by_target)
    for (const Binding& binding : targets_.at(target)) motions.push_back(motion_of(binding, own));
  std::ranges::sort(motions, {}, &dcc::Motion::node);
  graph_.add_clip(std::move(name), range, std::move(motions));
}

void Animations::add_clips() {
  bool has_clips = false;
  for (const Element library : document_.root().children("library_animation_clips"))
    for (const Element clip : library.children("animation_clip")) {
      std::vector<size_t> channels;
      for (const Element instance : clip.children("instance_animation")) {
        const auto [first, end] = ranges_[document_.follow(instance, "url", "animation")];
        graph_.budget.spend(8 * (end - first));
        for (size_t i = first; i < end; ++i) channels.push_back(i);
      }
      has_clips |= !channels.empty();
      add_clip(label_of(clip), clip, channels);
    }
  if (has_clips) return;
  std::vector<size_t> all(channels_.size());
  std::iota(all.begin(), all.end(), 0);
  add_clip("animation", {}, all);
}

}  // namespace raykiln::collada
