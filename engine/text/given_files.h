// Files that a caller holds in memory.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "engine/text/files.h"

namespace truehit {

// The given files, and behind them others. A folder that only given paths lead through exists too.
class GivenFiles final : public Files {
 public:
  // `given` holds contents by path. Both arguments must outlive this.
  explicit GivenFiles(const std::map<std::string, std::string>& given,
                      const Files& behind = disk());

  Kind kind(const std::filesystem::path& path) const override;
  std::string read(const std::filesystem::path& path, SizeLimit limit) const override;
  Pieces open(const std::filesystem::path& path, SizeLimit limit) const override;
  std::vector<std::filesystem::path> list(const std::filesystem::path& folder) const override;
  std::filesystem::path identity(const std::filesystem::path& path) const override;

 private:
  std::map<std::filesystem::path, std::string_view> given_;
  const Files& behind_;
};

}  // namespace truehit
