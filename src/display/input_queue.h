#pragma once

#include <array>
#include <bitset>
#include <cfloat>
#include <deque>
#include <optional>
#include <utility>

#include "core/files.h"
#include "core/stopwatch.h"
#include "display/window.h"

namespace raykiln::display {

struct KeyPress {
  int key = 0;  ///< GLFW's code; for a letter, that of the letter on the key.
  int modifiers = 0;
  bool is_repeat = false;
};

/// Keeps a window's input in order, and hands ImGui only as much as one frame can tell apart. ImGui 1.86 sees
/// states, not events, so in a slow frame it would lose a quick click or put it in the wrong place.
class InputQueue {
 public:
  explicit InputQueue(const Window& window);
  InputQueue(const InputQueue&) = delete;
  InputQueue& operator=(const InputQueue&) = delete;
  ~InputQueue();

  /// Collects events. If there are none, it waits so long for one.
  void wait(double seconds);
  /// Whether there is input, or the window needs drawing again.
  bool is_pending() const { return !events_.empty(); }
  /// Call it between the back end's NewFrame and ImGui's.
  void feed_frame(vec2 pixels_per_unit);

  // These are of the present frame.
  const std::vector<KeyPress>& presses() const { return presses_; }
  bool is_held(int key) const { return held_[key]; }
  /// It started no later than the frame's oldest input came. None if the frame has no input.
  const std::optional<Stopwatch>& age() const { return age_; }

  std::vector<Path> take_dropped_files() { return std::exchange(dropped_, {}); }

 private:
  struct Event {
    enum class Kind { move, button, wheel, key, character, damage } kind;
    int code = 0, scancode = 0, action = 0, modifiers = 0;
    vec2 amount{0};
    Stopwatch age;
  };

  static void add(GLFWwindow* window, Event event);
  void feed_key(const Event& event);
  void feed_state(vec2 mouse) const;

  GLFWwindow* window_;
  std::deque<Event> events_;
  std::optional<Stopwatch> since_collecting_;  ///< None while waiting, when events are seen as they come.
  std::vector<Path> dropped_;

  vec2 mouse_{-FLT_MAX};
  std::array<bool, 3> buttons_{};
  std::bitset<512> held_;
  std::vector<KeyPress> presses_;
  std::optional<Stopwatch> age_;
};

}  // namespace raykiln::display
