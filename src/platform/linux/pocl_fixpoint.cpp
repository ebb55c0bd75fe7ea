// PoCL 6.0, which Debian 13 ships, asks LLVM 18 for the pass "instcombine". Under that name the pass includes
// a check meant for LLVM's own tests, which aborts the process on some valid kernels, ours and users' alike
// (PoCL's issue 1608). Neither has a setting for it. So the program exports the function through which PoCL
// names its passes, switches the check off in their list, and calls LLVM's own.
#include <dlfcn.h>

#include <string>
#include <string_view>

namespace raykiln::platform {

// As llvm::Error and llvm::StringRef are passed. The destructor makes it return through memory.
struct LlvmError {
  ~LlvmError() {}  // NOLINT(modernize-use-equals-default)
  void* payload;
};
struct LlvmText {
  const char* data;
  size_t size;
};

LlvmError parse_pass_pipeline(void* builder, void* manager, LlvmText passes) asm(RAYKILN_PARSE_PASS_PIPELINE);

LlvmError parse_pass_pipeline(void* builder, void* manager, LlvmText passes) {
  // A process may hold several LLVMs, such as Mesa's, so it is the caller's that is looked up.
  Dl_info caller{};
  dladdr(__builtin_return_address(0), &caller);
  void* library = dlopen(caller.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  void* real = dlsym(library, RAYKILN_PARSE_PASS_PIPELINE);
  const bool is_llvm_18 = dlvsym(library, RAYKILN_PARSE_PASS_PIPELINE, "LLVM_18.1") != nullptr;
  dlclose(library);

  std::string text(passes.data, passes.size);
  constexpr std::string_view pass = "instcombine";
  if (is_llvm_18)
    for (size_t at = 0; (at = text.find(pass, at)) != std::string::npos;) {
      const bool starts_name = at == 0 || text[at - 1] != '-';
      at += pass.size();
      if (starts_name && text[at] != '<') text.insert(at, "<no-verify-fixpoint>");
    }
  return reinterpret_cast<decltype(&parse_pass_pipeline)>(real)(builder, manager, {text.data(), text.size()});
}

}  // namespace raykiln::platform
