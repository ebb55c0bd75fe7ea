// Takes ffmpeg's arguments, and copies its input to the file that they end with. With RAYKILN_TEST_FAULT, it
// fails instead.
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string_view>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

int main(int count, char** words) {
  const std::string_view last = words[count - 1], lead = "file:";
  if (last == "-version") return 0;
  if (std::getenv("RAYKILN_TEST_FAULT")) {
    std::cout << "no encoder\n";
    return 1;
  }
#ifdef _WIN32
  _setmode(0, _O_BINARY);
#endif
  std::ofstream file(words[count - 1] + lead.size(), std::ios::binary);
  return (file << std::cin.rdbuf()) ? 0 : 1;
}
