#include "engine/text/given_files.h"

#include <algorithm>

namespace truehit {
namespace {

// Without a slash at its end, and empty for the current folder.
std::filesystem::path folder_key(const std::filesystem::path& folder) {
  const std::filesystem::path normal = (folder / "").lexically_normal();
  return normal == "." ? std::filesystem::path() : normal.parent_path();
}

// The name in `folder` that `path` leads through, or nothing if it lies elsewhere.
std::filesystem::path step_from(const std::filesystem::path& folder,
                                const std::filesystem::path& path) {
  const auto [left, step] = std::mismatch(folder.begin(), folder.end(), path.begin(), path.end());
  const bool is_inside = left == folder.end() && step != path.end();
  return is_inside && step->is_relative() && *step != ".." ? *step : std::filesystem::path();
}

}  // namespace

GivenFiles::GivenFiles(const std::map<std::string, std::string>& given, const Files& behind)
    : behind_(behind) {
  for (const auto& [path, contents] : given) {
    given_[std::filesystem::path(path).lexically_normal()] = contents;
  }
}

Files::Kind GivenFiles::kind(const std::filesystem::path& path) const {
  if (given_.contains(path.lexically_normal())) return Kind::kFile;
  const Kind found = behind_.kind(path);
  if (found != Kind::kMissing || path.empty()) return found;
  const std::filesystem::path key = folder_key(path);
  const auto next = given_.upper_bound(key);
  return next != given_.end() && !step_from(key, next->first).empty() ? Kind::kFolder : found;
}

std::string GivenFiles::read(const std::filesystem::path& path, SizeLimit limit) const {
  const auto found = given_.find(path.lexically_normal());
  if (found == given_.end()) return behind_.read(path, limit);
  limit.check(path, found->second.size());
  return std::string(found->second);
}

Pieces GivenFiles::open(const std::filesystem::path& path, SizeLimit limit) const {
  return given_.contains(path.lexically_normal()) ? Files::open(path, limit)
                                                  : behind_.open(path, limit);
}

std::vector<std::filesystem::path> GivenFiles::list(const std::filesystem::path& folder) const {
  if (behind_.kind(folder) != Kind::kMissing || kind(folder) != Kind::kFolder) {
    return behind_.list(folder);
  }
  const std::filesystem::path key = folder_key(folder);
  std::vector<std::filesystem::path> paths;
  for (const auto& file : given_) {
    const std::filesystem::path step = step_from(key, file.first);
    if (step.empty() || (!paths.empty() && paths.back().filename() == step)) continue;
    paths.push_back(folder / step);
  }
  return paths;
}

std::filesystem::path GivenFiles::identity(const std::filesystem::path& path) const {
  return behind_.identity(path);
}

}  // namespace truehit
