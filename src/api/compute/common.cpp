#include "api/errors.h"

namespace raykiln_v1 {
namespace {

/// The engine's messages name the command line's options.
std::string message_of(const std::exception& error) {
  std::string text = engine::log::printable(error);
  if (text.starts_with("--")) text.erase(0, 2);
  constexpr std::string_view trust = "--trust";
  for (size_t at = 0; (at = text.find(trust, at)) != std::string::npos;)
    text.replace(at, trust.size(), "Trust::all");
  return text;
}

}  // namespace

void detail::rethrow_for_host() {
  try {
    throw;
  } catch (const engine::compute::BuildError& error) {
    throw BuildError(message_of(error));
  } catch (const engine::compute::OutOfMemory& error) {
    throw OutOfMemory(message_of(error));
  } catch (const engine::compute::DeviceError& error) {
    throw DeviceError(message_of(error));
  } catch (const engine::Error& error) {
    throw Error(message_of(error));
  } catch (const std::filesystem::filesystem_error& error) {
    throw Error(message_of(error));
  }
}

void set_log_callback(std::function<void(LogLevel, std::string_view)> callback) {
  if (!callback) return engine::log::set_sink({});
  engine::log::set_sink([callback = std::move(callback)](engine::log::Level level, std::string_view message) {
    callback(LogLevel(level), message);
  });
}

const char* version() { return RAYKILN_VERSION; }

}  // namespace raykiln_v1
