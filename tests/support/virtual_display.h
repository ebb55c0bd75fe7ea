#pragma once

#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <string>

#include "core/error.h"

namespace raykiln {

/// Where DISPLAY is not set, starts an Xvfb that ends with this process, and sets DISPLAY to it.
inline void ensure_display() {
  if (const char* display = std::getenv("DISPLAY"); display && *display) return;
  int ends[2];
  if (pipe(ends) != 0) throw Error("cannot make a pipe for Xvfb");
  const std::string write_end = std::to_string(ends[1]);
  if (fork() == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    execlp("Xvfb", "Xvfb", "-displayfd", write_end.c_str(), "-screen", "0", "1280x1024x24", "-nolisten",
           "tcp", "-noreset", nullptr);
    _exit(1);
  }
  close(ends[1]);
  std::string display = ":";
  for (char digit = 0; read(ends[0], &digit, 1) == 1 && digit != '\n';) display += digit;
  close(ends[0]);
  if (display == ":") throw Error("Xvfb did not start; is the package xvfb installed?");
  setenv("DISPLAY", display.c_str(), 1);
}

}  // namespace raykiln
