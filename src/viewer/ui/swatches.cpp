#include "viewer/ui/swatches.h"

#include "viewer/edit/selection.h"

namespace raykiln::viewer::ui {
namespace {

ImU32 screen_color(vec3 linear, float alpha = 1) {
  const vec3 shown = pow(clamp(linear, 0.0f, 1.0f), vec3(1 / 2.2f));
  return ImGui::ColorConvertFloat4ToU32({shown.x, shown.y, shown.z, alpha});
}

vec3 rough_color(const Material& material) {
  vec3 color = material.base_color * mix(vec3(1), material.attenuation_color, material.transmission);
  if (const auto& map = material.map(MapSlot::base_color).image) {
    vec3 sum(0);
    for (const u8vec4 texel : sampled_texels(*map, 4).pixels) sum += pow(vec3(normalized(texel)), vec3(2.2f));
    color *= sum / 16.0f;
  }
  return color + material.emission;
}

/// As much of the picture's middle as fills that size.
void draw_picture(ImDrawList* list, const ImageTexture& picture, vec2 corner, vec2 size, float rounding) {
  const vec2 share = size / vec2(picture.size()), half = share / std::max(share.x, share.y) / 2.0f;
  list->AddImageRounded(im(picture), im(corner), im(corner + size), im(0.5f - half), im(0.5f + half),
                        IM_COL32_WHITE, rounding);
}

}  // namespace

void draw_swatch(const Material& material, vec2 corner, float side) {
  ImDrawList* list = ImGui::GetWindowDrawList();
  const vec3 color = rough_color(material);
  const float radius = side / 2, cover = 1 - 0.45f * material.transmission;
  const vec2 centre = corner + radius;
  list->AddCircleFilled(im(centre), radius,
                        screen_color(color * glm::mix(0.55f, 0.2f, material.metallic), cover));
  list->AddCircleFilled(im(centre - 0.14f * radius), 0.76f * radius, screen_color(color, cover));
  list->AddCircleFilled(
      im(centre - 0.36f * radius), radius * (0.16f + 0.3f * material.roughness),
      screen_color(mix(vec3(1), sqrt(color), material.metallic),
                   std::max(material.specular, material.metallic) * std::pow(1 - material.roughness, 2.0f)));
  list->AddCircle(im(centre), radius, IM_COL32(255, 255, 255, 45));
}

void draw_swatch(App& app, const std::string& material, vec2 corner, float side) {
  const Section& section = app.workspace.description().get({SectionKind::material, material});
  const bool is_preset = section.has("preset") && section.values.size() == 1 &&
                         app.workspace.description().owned_by(section.id).empty();
  if (const ImageTexture* picture =
          is_preset && side > scaled(24)
              ? app.thumbnails.bundled("presets/" + section.get<std::string>("preset"))
              : nullptr)
    draw_picture(ImGui::GetWindowDrawList(), *picture, corner, vec2(side), scaled(4));
  else if (const Material* found = find_material(app.workspace.assembly(), material))
    draw_swatch(*found, corner + 0.08f * side, 0.84f * side);
}

TileGrid::TileGrid(float least_width, float aspect) {
  const float gap = scaled(5), room = ImGui::GetContentRegionAvail().x + gap;
  columns_ = std::max(int(room / (scaled(least_width) + gap)), 1);
  const float width = std::floor(room / float(columns_) - gap);
  size_ = {width, std::floor(width / aspect)};
}

bool TileGrid::tile(const ImageTexture* picture, std::string_view label, bool is_lit) {
  if (count_++ % columns_ > 0) ImGui::SameLine(0, scaled(5));
  const vec2 corner = from_im(ImGui::GetCursorScreenPos());
  const float font_size = std::round(0.85f * ImGui::GetFontSize());
  ImGui::PushID(label.begin(), label.end());
  ImGui::PushID(count_);
  const bool is_pressed = ImGui::InvisibleButton("tile", im(size_ + vec2(0, font_size + scaled(4))));
  ImGui::PopID();
  ImGui::PopID();

  ImDrawList* list = ImGui::GetWindowDrawList();
  if (picture)
    draw_picture(list, *picture, corner, size_, scaled(5));
  else
    list->AddRectFilled(im(corner), im(corner + size_), display::field_color, scaled(5));
  if (is_lit || ImGui::IsItemHovered())
    list->AddRect(im(corner + 1.0f), im(corner + size_ - 1.0f),
                  is_lit ? display::accent_color : IM_COL32_WHITE, scaled(5), 0, scaled(2));
  const float width = ImGui::GetFont()->CalcTextSizeA(font_size, FLT_MAX, 0, label.begin(), label.end()).x;
  const vec2 place = floor(corner + vec2(std::max(size_.x - width, 0.0f) / 2, size_.y + scaled(2)));
  const ImVec4 clip{corner.x, place.y, corner.x + size_.x + scaled(3), place.y + font_size};
  // A label that is a little too long is set smaller.
  list->AddText(nullptr, font_size * std::clamp(size_.x / width, 0.85f, 1.0f), im(place),
                is_lit ? ImGui::GetColorU32(ImGuiCol_Text) : display::label_color, label.begin(), label.end(),
                0, &clip);
  if (width > size_.x) tooltip(label);
  return is_pressed;
}

std::string title_of(std::string_view name) {
  std::string title = label_of(name);
  std::ranges::replace(title, '-', ' ');
  return title;
}

void offer_drag(App& app, const DraggedMaterial& material) {
  if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left)) app.dragged_material = material;
}

void draw_dragged_material(App& app) {
  if (!app.dragged_material) return;
  const DraggedMaterial& dragged = *app.dragged_material;
  const float side = scaled(44);
  ImGui::BeginTooltip();
  const vec2 corner = from_im(ImGui::GetCursorScreenPos());
  if (!dragged.is_preset)
    draw_swatch(app, dragged.name, corner, side);
  else if (const ImageTexture* picture = app.thumbnails.bundled("presets/" + dragged.name))
    draw_picture(ImGui::GetWindowDrawList(), *picture, corner, vec2(side), scaled(4));
  ImGui::Dummy({side, side});
  ImGui::SameLine();
  text((dragged.is_preset ? title_of(dragged.name) : dragged.name) + "\nDrop it on an object");
  ImGui::EndTooltip();
}

}  // namespace raykiln::viewer::ui
