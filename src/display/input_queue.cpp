#include "display/input_queue.h"

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <imgui.h>

namespace raykiln::display {
namespace {

InputQueue* queue_of(GLFWwindow* window) {
  return static_cast<InputQueue*>(glfwGetWindowUserPointer(window));
}

/// GLFW names keys by their place on a US keyboard, and Ctrl+Z should be on the Z of any layout.
int printed_key(int key, int scancode) {
  const char* name = glfwGetKeyName(key, scancode);
  return name && name[0] >= 'a' && name[0] <= 'z' ? GLFW_KEY_A + (name[0] - 'a') : key;
}

}  // namespace

InputQueue::InputQueue(const Window& window) : window_(window.handle()), since_collecting_(Stopwatch()) {
  using Kind = Event::Kind;
  glfwSetWindowUserPointer(window_, this);
  glfwSetCursorPosCallback(window_, [](GLFWwindow* from, double x, double y) {
    add(from, {.kind = Kind::move, .amount = {x, y}});
  });
  glfwSetCursorEnterCallback(window_, [](GLFWwindow* from, int has_entered) {
    dvec2 place(-FLT_MAX);
    if (has_entered) glfwGetCursorPos(from, &place.x, &place.y);
    add(from, {.kind = Kind::move, .amount = place});
  });
  glfwSetMouseButtonCallback(window_, [](GLFWwindow* from, int button, int action, int) {
    if (button <= GLFW_MOUSE_BUTTON_MIDDLE)
      add(from, {.kind = Kind::button, .code = button, .action = action});
  });
  glfwSetScrollCallback(window_, [](GLFWwindow* from, double x, double y) {
    add(from, {.kind = Kind::wheel, .amount = {x, y}});
  });
  glfwSetKeyCallback(window_, [](GLFWwindow* from, int key, int scancode, int action, int modifiers) {
    if (key != GLFW_KEY_UNKNOWN) add(from, {Kind::key, key, scancode, action, modifiers});
  });
  glfwSetCharCallback(window_, [](GLFWwindow* from, unsigned character) {
    add(from, {Kind::character, int(character)});
  });
  glfwSetDropCallback(window_, [](GLFWwindow* from, int count, const char** files) {
    if (InputQueue* queue = queue_of(from)) queue->dropped_.assign(files, files + count);
    add(from, {Kind::damage});
  });
  glfwSetWindowRefreshCallback(window_, [](GLFWwindow* from) { add(from, {Kind::damage}); });
  glfwSetWindowCloseCallback(window_, [](GLFWwindow* from) { add(from, {Kind::damage}); });
  glfwSetFramebufferSizeCallback(window_, [](GLFWwindow* from, int, int) { add(from, {Kind::damage}); });
}

InputQueue::~InputQueue() { glfwSetWindowUserPointer(window_, nullptr); }

void InputQueue::add(GLFWwindow* window, Event event) {
  InputQueue* queue = queue_of(window);
  if (!queue) return;
  event.age = queue->since_collecting_.value_or(Stopwatch());
  queue->events_.push_back(event);
}

void InputQueue::wait(double seconds) {
  glfwPollEvents();
  since_collecting_.reset();
  if (!Window::take_wake() && events_.empty() && seconds > 0) glfwWaitEventsTimeout(seconds);
  since_collecting_.emplace();
}

void InputQueue::feed_key(const Event& event) {
  held_[event.code] = event.action != GLFW_RELEASE;
  if (event.action != GLFW_RELEASE)
    presses_.push_back(
        {printed_key(event.code, event.scancode), event.modifiers, event.action == GLFW_REPEAT});
  // Tab leads from one field to the next, but must not jump into one: it is also a shortcut.
  if (event.code == GLFW_KEY_TAB && event.action != GLFW_RELEASE && !ImGui::GetIO().WantTextInput) return;
  ImGui_ImplGlfw_KeyCallback(window_, event.code, event.scancode, event.action, event.modifiers);
}

void InputQueue::feed_state(vec2 mouse) const {
  ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM < 18700
  io.MousePos = {mouse.x, mouse.y};
  std::copy(buttons_.begin(), buttons_.end(), io.MouseDown);
#else
  // The back end has just queued the state of the mouse and the modifiers as it is now, and not as it was at
  // these events. Without trickling, only the last event of each kind counts.
  io.ConfigInputTrickleEventQueue = false;
  io.AddMousePosEvent(mouse.x, mouse.y);
  for (size_t button = 0; button < buttons_.size(); ++button)
    io.AddMouseButtonEvent(int(button), buttons_[button]);
  io.AddKeyEvent(ImGuiMod_Ctrl, held_[GLFW_KEY_LEFT_CONTROL] || held_[GLFW_KEY_RIGHT_CONTROL]);
  io.AddKeyEvent(ImGuiMod_Shift, held_[GLFW_KEY_LEFT_SHIFT] || held_[GLFW_KEY_RIGHT_SHIFT]);
  io.AddKeyEvent(ImGuiMod_Alt, held_[GLFW_KEY_LEFT_ALT] || held_[GLFW_KEY_RIGHT_ALT]);
#endif
}

void InputQueue::feed_frame(vec2 pixels_per_unit) {
  using Kind = Event::Kind;
  ImGuiIO& io = ImGui::GetIO();
  presses_.clear();
  age_.reset();
  bool has_moved = false, has_typed = false, has_command = false, is_full = false;
  for (; !events_.empty() && !is_full; events_.pop_front()) {
    const Event& event = events_.front();
    const bool is_command = event.kind == Kind::key && event.action != GLFW_RELEASE &&
                            (event.code >= GLFW_KEY_ESCAPE || (event.modifiers & GLFW_MOD_CONTROL));
    // What is under the mouse, and what has been typed, must be known a frame before a click or an Enter.
    if (event.kind == Kind::button && (has_moved || has_typed)) break;
    if ((is_command && has_typed) || (has_command && event.kind != Kind::move)) break;
    if (!age_ && event.kind != Kind::damage) age_ = event.age;
    if (event.kind == Kind::move) mouse_ = event.amount;
    if (event.kind == Kind::button) buttons_[event.code] = event.action == GLFW_PRESS;
    if (event.kind == Kind::wheel) ImGui_ImplGlfw_ScrollCallback(window_, event.amount.x, event.amount.y);
    if (event.kind == Kind::character) io.AddInputCharacter(event.code);
    if (event.kind == Kind::key) feed_key(event);
    has_moved = has_moved || event.kind == Kind::move;
    has_typed = has_typed || event.kind == Kind::character;
    has_command = has_command || is_command;
    is_full = event.kind == Kind::button;
  }
  feed_state(mouse_.x == -FLT_MAX ? mouse_ : mouse_ * pixels_per_unit);
}

}  // namespace raykiln::display
