// The meaning of the keys' flags is as Samuli Raivio worked it out for ufbx.
#include "io/fbx/takes.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "io/input_file.h"

namespace raykiln::fbx {
namespace {

using dcc::CurveKey;

enum KeyFlag : uint32_t {
  constant_key = 0x2,
  cubic_key = 0x8,
  constant_next = 0x100,
  tcb_tangent = 0x200,
  user_tangent = 0x400,
  clamped_tangent = 0x1000,
  progressive_tangent = 0x4000,
  weighted_right = 0x1000000,
  weighted_next_left = 0x2000000,
};

/// What a key says of the way to the next one.
struct KeyAttributes {
  uint32_t flags = 0;
  float right_slope = 0, next_left_slope = 0;
  double right_weight = 1.0 / 3, next_left_weight = 1.0 / 3;
};

std::vector<KeyAttributes> read_key_attributes(const Entity& curve, size_t keys, int64_t version,
                                               dcc::Budget& budget) {
  const std::vector<int32_t> flags = curve["KeyAttrFlags"].array<int32_t>(budget),
                             runs = curve["KeyAttrRefCount"].array<int32_t>(budget);
  const Record& record = curve["KeyAttrDataFloat"];
  std::vector<float> data;
  // Text gives the floats' bits as integers.
  if (version >= 7200 && !record.values.empty() && record.values[0].kind == Value::Kind::text_array)
    for (const int32_t bits : record.array<int32_t>(budget)) data.push_back(std::bit_cast<float>(bits));
  else
    data = record.array<float>(budget);
  data.resize(4 * flags.size());

  std::vector<KeyAttributes> attributes;
  for (size_t i = 0; i < std::min(flags.size(), runs.size()); ++i) {
    KeyAttributes run{uint32_t(flags[i]), data[4 * i], data[4 * i + 1]};
    const auto weights = std::bit_cast<uint32_t>(data[4 * i + 2]);
    if (run.flags & weighted_right) run.right_weight = (weights & 0xffff) / 9999.0;
    if (run.flags & weighted_next_left) run.next_left_weight = (weights >> 16) / 9999.0;
    attributes.resize(std::min(keys, attributes.size() + std::max(runs[i], 0)), run);
  }
  attributes.resize(keys);
  return attributes;
}

/// A Catmull-Rom slope, for the keys whose tangents the file leaves to its reader.
double automatic_slope(std::span<const CurveKey> keys, size_t i, const KeyAttributes& attributes) {
  const auto slope = [](const CurveKey& from, const CurveKey& to) {
    return to.time > from.time ? (to.value - from.value) / (to.time - from.time) : 0;
  };
  const CurveKey &before = keys[i - (i > 0)], &after = keys[i + (i + 1 < keys.size())];
  const double left = slope(before, keys[i]), right = slope(keys[i], after), mean = slope(before, after);
  if (attributes.flags & tcb_tangent) return mean * (1 - attributes.right_slope);
  if (attributes.flags & progressive_tangent)
    return left * right > 0
               ? std::copysign(std::min({std::abs(mean), 3 * std::abs(left), 3 * std::abs(right)}), mean)
               : 0;
  return attributes.flags & clamped_tangent && left * right == 0 ? 0 : mean;
}

class TakeReader {
 public:
  TakeReader(const Document& document, dcc::SceneGraph& graph)
      : document_(document), graph_(graph), budget_(graph.budget) {}

  Take read(const Entity& stack) {
    take_ = {stack.name};
    keyed_ = {INFINITY, -INFINITY};
    const std::vector<const Entity*> layers = stack.sources_of("AnimationLayer");
    const auto is_solo = [](const Entity* layer) { return layer->properties.number("Solo") != 0; };
    const bool has_solo = std::ranges::any_of(layers, is_solo);
    for (size_t i = 0; i < layers.size(); ++i)
      if (layers[i]->properties.number("Mute") == 0 && (!has_solo || i == 0 || is_solo(layers[i])))
        read_layer(*layers[i], i == 0);
    take_.range = {document_.seconds(stack.properties.integer("LocalStart")),
                   document_.seconds(stack.properties.integer("LocalStop"))};
    if (take_.range.stop <= take_.range.start)
      take_.range = keyed_.start <= keyed_.stop ? keyed_ : dcc::TimeRange();
    return std::move(take_);
  }

 private:
  void read_layer(const Entity& layer, bool is_base) {
    budget_.spend(layer.sources.size());
    const Properties& properties = layer.properties;
    for (const Entity* node : layer.sources_of("AnimationCurveNode")) {
      budget_.spend(node->sources.size() + 64 * node->destinations.size());
      Channel::Layer entry = read_curve_node(*node);
      if (!is_base) {
        entry.weight = std::clamp(properties.number("Weight", 100) / 100, 0.0, 1.0);
        entry.adds = properties.integer("BlendMode") == 0;
      }
      for (const auto& [target, property] : node->destinations) {
        if (property.empty()) continue;
        entry.composes = properties.integer(property == "Lcl Scaling" ? "ScaleAccumulationMode"
                                                                      : "RotationAccumulationMode") == 0;
        take_.channels[{target, property}].layers.push_back(entry);
      }
    }
  }

  Channel::Layer read_curve_node(const Entity& node) {
    constexpr std::string_view axes[] = {"d|X", "d|Y", "d|Z"};
    Channel::Layer layer;
    for (const auto& [source, property] : node.sources)
      if (source->kind == "AnimationCurve")
        layer.curves[(std::ranges::find(axes, property) - axes) % 3] = curve(*source);
    for (int axis = 0; axis < 3; ++axis) {
      if (node.properties.has_own(axes[axis])) layer.constants[axis] = node.properties.number(axes[axis]);
      if (const auto& curve = layer.curves[axis])
        keyed_ = {std::min(keyed_.start, curve->start()), std::max(keyed_.stop, curve->stop())};
    }
    return layer;
  }

  /// Null for one with no keys.
  std::shared_ptr<const dcc::Curve> curve(const Entity& entity) {
    const auto [known, is_new] = curves_.try_emplace(&entity);
    if (!is_new) return known->second;
    std::vector<CurveKey> keys = read_keys(entity);
    if (keys.empty()) return nullptr;
    for (const char* side : {"Pre-Extrapolation", "Post-Extrapolation"})
      if (const Record& type = entity[side]["Type"]; type && type.text() != "C" && type.integer() != 'C')
        graph_.warn_of("curves hold their ends, and do not repeat, in", take_.name);
    return known->second = std::make_shared<const dcc::Curve>(std::move(keys));
  }

  std::vector<CurveKey> read_keys(const Entity& curve) {
    const std::vector<int64_t> times = curve["KeyTime"].array<int64_t>(budget_);
    const std::vector<float> values = curve["KeyValueFloat"].array<float>(budget_);
    if (times.size() != values.size())
      throw Error("an animation curve has {} values for {} times", values.size(), times.size());
    budget_.spend(8 * times.size());
    std::vector<CurveKey> keys(times.size());
    for (size_t i = 0; i < keys.size(); ++i) keys[i] = {document_.seconds(times[i]), values[i]};

    const std::vector<KeyAttributes> attributes =
        read_key_attributes(curve, keys.size(), document_.version(), budget_);
    const auto slope_at = [&](size_t i, double stored) {
      const bool is_automatic = (attributes[i].flags & (cubic_key | user_tangent)) == cubic_key;
      return is_automatic ? automatic_slope(keys, i, attributes[i]) : stored;
    };
    for (size_t i = 0; i + 1 < keys.size(); ++i) {
      const KeyAttributes& own = attributes[i];
      if (own.flags & constant_key) {
        keys[i].shape = own.flags & constant_next ? CurveKey::Shape::hold_next : CurveKey::Shape::hold;
      } else if (own.flags & cubic_key) {
        const double span = keys[i + 1].time - keys[i].time;
        keys[i].shape = CurveKey::Shape::bezier;
        keys[i].out = dvec2(1, slope_at(i, own.right_slope)) * (span * own.right_weight);
        keys[i + 1].in = dvec2(1, slope_at(i + 1, own.next_left_slope)) * (-span * own.next_left_weight);
      }
    }
    return keys;
  }

  const Document& document_;
  dcc::SceneGraph& graph_;
  dcc::Budget& budget_;
  Take take_;
  dcc::TimeRange keyed_;
  std::unordered_map<const Entity*, std::shared_ptr<const dcc::Curve>> curves_;
};

}  // namespace

dvec3 Channel::Layer::value_at(double time, dvec3 absent) const {
  for (int axis = 0; axis < 3; ++axis)
    absent[axis] = curves[axis] ? curves[axis]->value_at(time) : constants[axis].value_or(absent[axis]);
  return absent;
}

dvec3 Channel::value_at(double time, dvec3 rest, bool is_scale) const {
  for (const Layer& layer : layers) {
    if (!layer.adds)
      rest = mix(rest, layer.value_at(time, rest), layer.weight);
    else if (is_scale && layer.composes)
      rest *= mix(dvec3(1), layer.value_at(time, dvec3(1)), layer.weight);
    else
      rest += layer.value_at(time, dvec3(0)) * layer.weight;
  }
  return rest;
}

glm::dquat Channel::rotation_at(double time, dvec3 rest, int order) const {
  const glm::dquat none(1, 0, 0, 0);
  glm::dquat added = none;
  for (const Layer& layer : layers) {
    if (!layer.adds) {
      rest = mix(rest, layer.value_at(time, rest), layer.weight);
      added = slerp(added, none, layer.weight);
    } else if (layer.composes) {
      added *= slerp(none, euler_rotation(layer.value_at(time, dvec3(0)), order), layer.weight);
    } else {
      rest += layer.value_at(time, dvec3(0)) * layer.weight;
    }
  }
  return euler_rotation(rest, order) * added;
}

void Channel::add_times(std::vector<double>& times, dcc::Budget& budget) const {
  for (const Layer& layer : layers)
    for (const auto& curve : layer.curves)
      if (curve) curve->add_times(times, budget);
}

bool Channel::is_constant() const {
  return std::ranges::all_of(layers, [](const Layer& layer) {
    return std::ranges::all_of(layer.curves,
                               [](const auto& curve) { return !curve || curve->is_constant(); });
  });
}

glm::dquat euler_rotation(const dvec3& degrees, int order) {
  constexpr int orders[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}};
  glm::dquat turn(1, 0, 0, 0);
  for (const int axis : orders[order >= 0 && order < 6 ? order : 0])
    if (degrees[axis] != 0) turn = angleAxis(glm::radians(degrees[axis]), dvec3(dmat4(1)[axis])) * turn;
  return turn;
}

const Channel* Take::find(const Entity* entity, std::string_view property) const {
  const auto found = channels.find({entity, property});
  return found == channels.end() ? nullptr : &found->second;
}

std::vector<Take> read_takes(const Document& document, dcc::SceneGraph& graph) {
  TakeReader reader(document, graph);
  std::vector<Take> takes;
  for (const Entity& entity : document.entities())
    if (entity.kind == "AnimationStack") takes.push_back(reader.read(entity));
  const std::string active = unicode_name(document.root()["Takes"]["Current"].text());
  std::stable_partition(takes.begin(), takes.end(), [&](const Take& take) { return take.name == active; });
  return takes;
}

}  // namespace raykiln::fbx
