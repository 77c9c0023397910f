// How the engine gets users' files. A front end may supply them from anywhere.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "engine/text/files.h"
#include "engine/text/message.h"

namespace truehit {

// The disk. A front end overrides it to serve files from memory, or to watch what is read.
// Each function throws an InputError that names the file and the cause.
class Files {
 public:
  enum class Kind : std::uint8_t { kMissing, kFile, kFolder };

  virtual ~Files() = default;

  virtual Kind kind(const std::filesystem::path& path) const;
  // The path `-` is standard input.
  virtual std::string read(const std::filesystem::path& path, SizeLimit limit) const;
  // The paths in a folder, sorted.
  virtual std::vector<std::filesystem::path> list(const std::filesystem::path& folder) const;
};

const Files& disk();

struct Loader {
  const Files* files = &disk();
  std::string encoding;  // of files that are not Unicode; detected if it is empty
  std::function<void(const Message&)> warn;

  // The file as UTF-8 with \n line ends and no byte order mark, however it was saved.
  std::string read_text(const std::filesystem::path& path, SizeLimit limit) const;
};

}  // namespace truehit
