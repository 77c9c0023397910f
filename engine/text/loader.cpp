#include "engine/text/loader.h"

#include <algorithm>

#include "engine/text/decode.h"

namespace truehit {

namespace fs = std::filesystem;

Files::Kind Files::kind(const fs::path& path) const {
  std::error_code unreadable;  // which read() will report
  if (fs::symlink_status(path, unreadable).type() == fs::file_type::not_found)
    return Kind::kMissing;
  return fs::is_directory(path, unreadable) ? Kind::kFolder : Kind::kFile;
}

std::string Files::read(const fs::path& path, SizeLimit limit) const {
  return read_bytes(path == "-" ? "/dev/stdin" : path, limit);
}

std::vector<fs::path> Files::list(const fs::path& folder) const {
  std::vector<fs::path> paths(fs::directory_iterator(folder), fs::directory_iterator{});
  std::ranges::sort(paths);
  return paths;
}

const Files& disk() {
  static const Files files;
  return files;
}

std::string Loader::read_text(const fs::path& path, SizeLimit limit) const {
  return decode_text(files->read(path, limit));
}

}  // namespace truehit
