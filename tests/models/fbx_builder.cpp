#include "models/fbx_builder.h"

#include <zlib.h>

#include <sstream>

#include "io/fbx/records.h"

namespace raykiln {
namespace {

constexpr int64_t ticks_per_second = 46186158000;

std::string with_length(const std::string& bytes) {
  return raw_bytes<uint32_t>({uint32_t(bytes.size())}) + bytes;
}

std::string binary_array(const fbx::Record& record) {
  dcc::Budget budget(0);
  char code = 'd';
  std::string plain = raw_bytes(record.array<double>(budget));
  if (record.name == "KeyTime") {
    code = 'l';
    plain = raw_bytes(record.array<int64_t>(budget));
  } else if (record.name.starts_with("KeyAttr") || record.name.find("Index") != std::string_view::npos) {
    // Text gives the floats of this one by their bits.
    code = record.name == "KeyAttrDataFloat" ? 'f' : 'i';
    plain = raw_bytes(record.array<int32_t>(budget));
  }
  uLongf size = compressBound(plain.size());
  std::string packed(size, 0);
  compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(plain.data()),
           plain.size());
  return code + raw_bytes<uint32_t>({record.values[0].count, 1}) + with_length(packed.substr(0, size));
}

std::string binary_value(const fbx::Record& record, const fbx::Value& value) {
  if (value.kind == fbx::Value::Kind::text_array) return binary_array(record);
  if (value.kind == fbx::Value::Kind::number)
    return double(value.integer) == value.real ? 'L' + raw_bytes<int64_t>({value.integer})
                                               : 'D' + raw_bytes<double>({value.real});
  std::string text(value.data);
  if (const size_t colons = text.find("::"); colons != std::string::npos)
    text = text.substr(colons + 2) + std::string("\0\1", 2) + text.substr(0, colons);
  return 'S' + with_length(text);
}

void append_children(const fbx::Record& parent, bool is_wide, std::string& bytes) {
  const auto head = [&](size_t end, size_t count, size_t size) {
    return is_wide ? raw_bytes<uint64_t>({end, count, size})
                   : raw_bytes<uint32_t>({uint32_t(end), uint32_t(count), uint32_t(size)});
  };
  for (const fbx::Record& record : parent.children) {
    std::string values;
    for (const fbx::Value& value : record.values) values += binary_value(record, value);
    const size_t start = bytes.size();
    bytes += head(0, 0, 0) + char(record.name.size()) + std::string(record.name) + values;
    if (!record.children.empty()) append_children(record, is_wide, bytes);
    const std::string filled = head(bytes.size(), record.values.size(), values.size());
    bytes.replace(start, filled.size(), filled);
  }
  bytes += head(0, 0, 0) + '\0';
}

std::string property_records(const std::string& properties) {
  std::string text = "Properties70: {\n";
  std::istringstream stream(properties);
  for (std::string name, value; getline(stream >> std::ws, name, '=') && getline(stream, value, ';');)
    text += fmt::format("P: \"{}\", \"\", \"\", \"A\", {}\n", name, value);
  return text + "}\n";
}

}  // namespace

std::string binary_fbx(std::string_view text, uint32_t version) {
  std::string bytes = std::string("Kaydara FBX Binary  \0\x1a\0", 23) + raw_bytes<uint32_t>({version});
  append_children(fbx::parse_text(text).root, version >= 7500, bytes);
  return bytes;
}

FbxTest::FbxTest() {
  node = add("Model", "part", "Mesh");
  mesh = add("Geometry", "", "Mesh", "", R"(
      Vertices: *9 { a: 0,0,0, 1,0,0, 0,1,0 }
      PolygonVertexIndex: *3 { a: 0,1,-3 }
      LayerElementUV: 0 { MappingInformationType: "ByPolygonVertex" UV: *6 { a: 0,0, 1,0, 0,1 } })");
  link(mesh, node);
}

int FbxTest::add(std::string_view kind, std::string_view name, std::string_view subkind,
                 std::string_view properties, std::string_view records) {
  const int id = int(entries_.size()) + 1;
  entries_.push_back(
      {fmt::format(R"({0}: {1}, "{0}::{2}", "{3}")", kind, id, name, subkind), "", std::string(records)});
  set(id, properties);
  return id;
}

void FbxTest::set(int id, std::string_view properties) {
  if (!properties.empty()) entries_.at(id - 1).properties.append(properties) += ';';
}

void FbxTest::link(int source, int destination, std::string_view property) {
  links_ += property.empty() ? fmt::format("C: \"OO\", {}, {}\n", source, destination)
                             : fmt::format("C: \"OP\", {}, {}, \"{}\"\n", source, destination, property);
}

int FbxTest::add_material(std::string_view properties, std::string_view shading) {
  const int id = add("Material", "paint", "", properties, fmt::format("ShadingModel: \"{}\"", shading));
  link(id, node);
  return id;
}

int FbxTest::add_map(int material, std::string_view property, u8vec4 texel) {
  const std::string name = fmt::format("map{}.png", entries_.size());
  folder.write(name, png_bytes(ByteImage({1, 1}, texel)));
  const int id = add("Texture", name, "", "", fmt::format(R"(RelativeFilename: "C:\art\{}")", name));
  link(id, material, property);
  return id;
}

int FbxTest::add_attribute(std::string_view subkind, std::string_view properties,
                           std::string_view node_properties) {
  const int owner = add("Model", subkind, subkind, node_properties);
  link(add("NodeAttribute", "", subkind, properties), owner);
  return owner;
}

void FbxTest::animate(int id, std::string_view property, double from, double to, std::string_view keys) {
  if (layer_ == 0) {
    layer_ = add("AnimationLayer", "base", "");
    link(layer_, add("AnimationStack", "take", "", fmt::format("LocalStop={}", 2 * ticks_per_second)));
  }
  const int channel = add("AnimationCurveNode", "", "");
  link(add("AnimationCurve", "", "", "",
           fmt::format("KeyTime: *2 {{ a: 0,{} }} KeyValueFloat: *2 {{ a: {},{} }} {}", ticks_per_second,
                       from, to, keys)),
       channel, "d|X");
  link(channel, layer_);
  link(channel, id, property);
}

std::string FbxTest::bytes(FbxForm form) const {
  std::string text = fmt::format(
      "; FBX 7.4.0 project file\nFBXHeaderExtension: {{ Creator: \"{}\" }}\nGlobalSettings: {{ {} }}\n"
      "Objects: {{\n",
      creator, property_records(settings));
  for (const Entry& entry : entries_)
    text += fmt::format("{} {{\n{}{}\n}}\n", entry.head, property_records(entry.properties), entry.records);
  text += "}\nConnections: {\n" + links_ + "}\n";
  return form == FbxForm::text ? text : binary_fbx(text, form == FbxForm::binary ? 7400 : 7500);
}

}  // namespace raykiln
