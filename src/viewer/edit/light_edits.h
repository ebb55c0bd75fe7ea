#pragma once

#include "viewer/edit/model_edits.h"
#include "viewer/edit/walls.h"

namespace raykiln::viewer {

/// Puts it outside the frame, at a size and brightness that suit the subject, and aims it there. With no
/// subject, that is all the models.
SectionId add_light(Workspace& workspace, Walls& walls, LightType type,
                    const std::optional<SectionId>& subject = {});

/// Moves a light, at its distance, to where the camera sees it mirrored in that point.
void place_highlight(Workspace& workspace, const SectionId& light, const SurfacePoint& point);

}  // namespace raykiln::viewer
