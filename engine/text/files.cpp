#include "engine/text/files.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "engine/text/error.h"

namespace truehit {

namespace fs = std::filesystem;

namespace {

[[noreturn]] void fail_to_read(const fs::path& path) {
  const std::string cause = std::generic_category().message(errno);
  throw InputError(Place{file_name(path)}, "cannot read it: " + cause + ".");
}

std::string size_text(std::size_t bytes) {
  constexpr std::size_t kMegabyte = std::size_t{1} << 20;
  if (bytes % kMegabyte == 0) return fmt::format("{} MB", bytes / kMegabyte);
  return fmt::format("{} bytes", bytes);
}

class Disk final : public Files {
 public:
  Pieces open(const fs::path& path, SizeLimit limit) const override {
    return open_on_disk(path, limit);
  }
};

}  // namespace

void SizeLimit::check(const fs::path& path, std::size_t size) const {
  if (size <= bytes) return;
  throw InputError(Place{file_name(path)},
                   fmt::format("too large: the limit for {} is {}.", applies_to, size_text(bytes)));
}

Files::Kind Files::kind(const fs::path& path) const {
  std::error_code unreadable;  // read() will report it
  if (fs::is_directory(path, unreadable)) return Kind::kFolder;
  const bool is_missing = fs::symlink_status(path, unreadable).type() == fs::file_type::not_found;
  return is_missing ? Kind::kMissing : Kind::kFile;
}

std::string Files::read(const fs::path& path, SizeLimit limit) const {
  const Pieces pieces = open_on_disk(path, limit);
  std::string bytes;
  for (std::string piece; !(piece = pieces()).empty();) bytes += piece;
  return bytes;
}

// Counts as it reads, since a pipe or a device has no size to ask for and may have no end.
Pieces open_on_disk(const fs::path& path, SizeLimit limit) {
  std::FILE* const opened = path == "-" ? stdin : std::fopen(path.c_str(), "rb");
  if (opened == nullptr) fail_to_read(path);
  const std::shared_ptr<std::FILE> file(opened, [](std::FILE* stream) {
    if (stream != stdin) std::fclose(stream);
  });
  return [file, path, limit, total = std::size_t{0}]() mutable {
    std::string piece(std::feof(file.get()) == 0 ? 1 << 14 : 0, '\0');
    piece.resize(std::fread(piece.data(), 1, piece.size(), file.get()));
    if (std::ferror(file.get()) != 0) fail_to_read(path);
    total += piece.size();
    limit.check(path, total);
    return piece;
  };
}

std::vector<fs::path> Files::list(const fs::path& folder) const {
  std::vector<fs::path> paths;
  try {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      std::error_code unreadable;  // read() will report it
      const bool is_linked_folder = entry.is_symlink() && entry.is_directory(unreadable);
      if (!is_linked_folder && !entry.is_other(unreadable)) paths.push_back(entry.path());
    }
  } catch (const fs::filesystem_error& error) {
    throw InputError(Place{folder.string()},
                     "cannot search this folder: " + error.code().message() + ".");
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

fs::path Files::identity(const fs::path& path) const {
  std::error_code not_on_disk;
  const fs::path real = fs::canonical(path, not_on_disk);
  return not_on_disk ? path.lexically_normal() : real;
}

std::vector<fs::path> Files::beside(const fs::path& path) const {
  try {
    std::vector<fs::path> paths = list(path.has_parent_path() ? path.parent_path() : ".");
    for (fs::path& found : paths) found = path.parent_path() / found.filename();
    return paths;
  } catch (const InputError&) {
    return {};
  }
}

const Files& disk() {
  static const Disk files;
  return files;
}

std::string file_name(const fs::path& path) {
  return path == "-" ? "standard input" : path.string();
}

std::string Loader::read_text(const fs::path& path, SizeLimit limit) const {
  return decode(file_name(path), files->read(path, limit));
}

Pieces Loader::open_text(const fs::path& path, SizeLimit limit) const {
  return decode_pieces(files->open(path, limit), file_name(path), encoding, warn);
}

}  // namespace truehit
