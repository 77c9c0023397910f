// Where users' files come from: the disk, or whatever a front end puts in its place.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/text/decode.h"

namespace truehit {

// The most that may be read, and what to call that limit, as in {1 << 20, "a rule"}.
struct SizeLimit {
  std::size_t bytes;
  std::string_view applies_to;

  // Throws an InputError if a file of `size` bytes is past it.
  void check(const std::filesystem::path& path, std::size_t size) const;
};

// The disk. A front end overrides it to serve files from memory, or to watch what is read.
// read() and list() throw an InputError that names the path and the cause.
class Files {
 public:
  enum class Kind : std::uint8_t { kMissing, kFile, kFolder };

  virtual ~Files() = default;

  virtual Kind kind(const std::filesystem::path& path) const;
  // The path `-` is standard input.
  virtual std::string read(const std::filesystem::path& path, SizeLimit limit) const;
  // As read(), for a file that may be too large to hold. It gives what read() does, unless it is
  // overridden, as disk() does with open_on_disk().
  virtual Pieces open(const std::filesystem::path& path, SizeLimit limit) const {
    return pieces_of(read(path, limit));
  }
  // The paths in a folder, sorted. Pipes, devices and links to folders are left out, so that a
  // search can neither hang nor run in a circle.
  virtual std::vector<std::filesystem::path> list(const std::filesystem::path& folder) const;
  // Equal for any two paths that lead to one file.
  virtual std::filesystem::path identity(const std::filesystem::path& path) const;

  // What is in the folder of `path`, for suggestions. Empty if the folder cannot be listed.
  std::vector<std::filesystem::path> beside(const std::filesystem::path& path) const;
};

const Files& disk();

Pieces open_on_disk(const std::filesystem::path& path, SizeLimit limit);

// What messages call the file: its path, or "standard input" for `-`.
std::string file_name(const std::filesystem::path& path);

struct BuiltInRule {
  std::string_view name;
  std::string_view text;
};

// How the engine gets the text of users' files.
struct Loader {
  const Files* files = &disk();
  std::string encoding;  // of files that are not Unicode; detected if it is empty
  std::function<void(const Message&)> warn;
  std::span<const BuiltInRule> built_in_rules;  // in place of this release's, if there are any

  // The file as UTF-8 with \n line ends and no byte order mark, however it was saved.
  std::string read_text(const std::filesystem::path& path, SizeLimit limit) const;

  // As read_text(), a piece at a time.
  Pieces open_text(const std::filesystem::path& path, SizeLimit limit) const;

  // As read_text(), for bytes that are at hand. `name` is what messages call them.
  std::string decode(const std::string& name, std::string bytes) const {
    return decode_text(std::move(bytes), name, encoding, warn);
  }
};

}  // namespace truehit
