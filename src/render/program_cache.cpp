#include "render/program_cache.h"

#include <algorithm>

namespace raykiln {
namespace {

bool have_same_file(const compute::ProgramSource& a, const compute::ProgramSource& b) {
  return a.resource == b.resource && a.file == b.file;
}

bool is_same_variant(const compute::ProgramSource& a, const compute::ProgramSource& b) {
  return have_same_file(a, b) && a.defines == b.defines;
}

}  // namespace

ProgramCache::ProgramPointer ProgramCache::get(const compute::ProgramSource& source) {
  const auto is_wanted = [&](const Entry& entry) { return is_same_variant(entry.source, source); };
  std::unique_lock lock(mutex_);
  if (const auto found = std::ranges::find_if(entries_, is_wanted); found != entries_.end()) {
    const std::shared_future<ProgramPointer> program = found->program;
    lock.unlock();
    return program.get();
  }
  std::promise<ProgramPointer> promise;
  entries_.push_back({source, promise.get_future()});
  lock.unlock();
  try {
    ProgramPointer program = device_.build(source);
    promise.set_value(program);
    return program;
  } catch (...) {
    lock.lock();
    std::erase_if(entries_, is_wanted);
    promise.set_exception(std::current_exception());
    throw;
  }
}

bool ProgramCache::has(const compute::ProgramSource& source) const {
  const std::lock_guard lock(mutex_);
  return is_built(source);
}

bool ProgramCache::is_built(const compute::ProgramSource& source) const {
  return std::ranges::any_of(entries_, [&](const Entry& entry) {
    return is_same_variant(entry.source, source) &&
           entry.program.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
}

void ProgramCache::defer(const std::string& resource, const std::string& name) {
  const std::lock_guard lock(mutex_);
  deferred_[resource] = name;
}

bool ProgramCache::is_deferred(const compute::ProgramSource& source) const {
  const auto found = deferred_.find(source.resource);
  return found != deferred_.end() && std::ranges::any_of(entries_, [&](const Entry& entry) {
           compute::ProgramSource other = entry.source;
           other.defines[found->second] = source.defines.at(found->second);
           return is_same_variant(other, source);
         });
}

void ProgramCache::replace(const compute::ProgramSource& source, ProgramPointer program) {
  std::promise<ProgramPointer> promise;
  promise.set_value(std::move(program));
  const std::lock_guard lock(mutex_);
  std::erase_if(entries_, [&](const Entry& entry) { return have_same_file(entry.source, source); });
  entries_.push_back({source, promise.get_future()});
}

std::vector<compute::ProgramSource> ProgramCache::missing_for(const Defines& switches) const {
  const std::lock_guard lock(mutex_);
  std::vector<compute::ProgramSource> missing;
  for (const Entry& entry : entries_) {
    compute::ProgramSource source = entry.source;
    if (std::ranges::none_of(switches, [&](const auto& one) { return source.defines.contains(one.first); }))
      continue;
    for (auto& [name, value] : source.defines)
      if (switches.contains(name)) value = switches.at(name);
    const auto is_listed = [&](const compute::ProgramSource& other) {
      return is_same_variant(other, source);
    };
    if (!is_built(source) && !is_deferred(source) && std::ranges::none_of(missing, is_listed))
      missing.push_back(std::move(source));
  }
  return missing;
}

void ProgramCache::compile_variant(const Defines& switches) {
  // A CPU device needs the cores for the image meanwhile.
  const std::launch policy = device_.info().is_gpu ? std::launch::async : std::launch::deferred;
  std::vector<std::future<ProgramPointer>> builds;
  for (const compute::ProgramSource& source : missing_for(switches))
    builds.push_back(std::async(policy, &ProgramCache::get, this, source));
  for (auto& build : builds) build.get();
}

bool ProgramCache::has_variant(const Defines& switches) const { return missing_for(switches).empty(); }

void ProgramCache::keep_variants(const Defines& switches, const std::string& free) {
  const std::lock_guard lock(mutex_);
  std::erase_if(entries_, [&](const Entry& entry) {
    return std::ranges::any_of(switches, [&](const auto& wanted) {
      const auto found = entry.source.defines.find(wanted.first);
      return wanted.first != free && found != entry.source.defines.end() && found->second != wanted.second;
    });
  });
}

}  // namespace raykiln
