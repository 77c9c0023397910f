// The text of one of the project's own files.
#pragma once

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

#include "tests/support/catch.h"
#include "tests/support/paths.h"

namespace truehit::test {

// `path` is from the top of the project.
inline std::string project_file(const std::filesystem::path& path) {
  std::ifstream file(source_dir() / path);
  CAPTURE(path);
  REQUIRE(file.is_open());
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

}  // namespace truehit::test
