#pragma once

#include "io/image_comparison.h"
#include "session/interactive/interactive_view.h"
#include "session/session.h"
#include "viewer/draw/gl_display.h"
#include "viewer/edit/workspace.h"

namespace raykiln::viewer {

/// A reference behind a wipe, and the error of the live image against it as time passes.
class Comparison {
 public:
  struct Point {
    double seconds = 0;  ///< Of the device, for the live image alone.
    double relative_mse = 0;
  };

  Comparison(const display::Window& window, Notices& notices) : display_(window, notices) {}

  void start_with_picture(const Path& file);
  void start_with_tracer(const compute::DeviceInfo& device);
  void stop();

  bool is_on() const { return picture_ || is_traced_; }
  bool is_traced() const { return is_traced_; }
  bool is_tone_mapped() const { return picture_ && picture_->is_tone_mapped; }
  const std::string& name() const { return name_; }
  /// The size that the live image must have to match a picture.
  std::optional<ivec2> picture_size() const;
  /// The live image waits meanwhile, so that its curve starts at its first sample.
  bool is_rendering() const;
  /// Why there is no curve, or nothing.
  std::string state() const;
  bool is_busy() const { return session_ && session_->interactive().is_busy(); }
  std::optional<double> seconds_to_next_work() const;

  /// Keeps a traced reference in step with the scene. Returns whether there is something new to draw.
  bool update(const Workspace& workspace, const InteractiveRender& live, ViewRequest request);
  /// Adds a point if one is due.
  void measure(const ShownImage& shown, const InteractiveRender& live, const FilmSettings& film);

  /// Null while there is none.
  const ShownImage* image() const {
    return is_traced_ ? display_.image() : picture_ ? &shown_picture_ : nullptr;
  }
  /// It rises with each other reference, for which the live image must start again.
  uint64_t references() const { return references_; }
  uint64_t images() const { return images_; }
  const std::vector<Point>& curve() const { return curve_; }
  const std::vector<Point>& earlier_curve() const { return earlier_curve_; }

  float wipe = 0.5f;  ///< The live image's share of the width.
  int samples = 0;    ///< Of a traced reference.

 private:
  GlDisplay display_;
  std::optional<Session> session_;
  bool is_traced_ = false;
  Scene scene_;
  uint64_t scene_revision_ = 0, revision_ = 0, images_ = 0, references_ = 0, restarts_ = 0;
  SelectionMask no_selection_;
  std::optional<FloatImage> traced_;  ///< Once it has all of its samples.

  std::string name_;
  std::optional<ComparedImage> picture_;
  display::GlTexture picture_texture_;
  ShownImage shown_picture_;

  std::vector<Point> curve_, earlier_curve_;
  int measured_samples_ = 0;
  bool has_other_size_ = false;
};

}  // namespace raykiln::viewer
