// Which files an import reads, and in what order.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/evaluate/control.h"

namespace truehit::kancolle {

inline constexpr SizeLimit kBattleLimit{std::size_t{16} << 20, "one of poi's battles"};
inline constexpr SizeLimit kExportLimit{std::size_t{512} << 20, "a battle log"};

// Files of one folder. Only their names are held, since there may be a great many.
struct FileGroup {
  std::filesystem::path folder;
  std::vector<std::string> names;
  bool was_searched = false;  // and not named by the user, so that it may hold other files
};

struct LogFiles {
  std::vector<FileGroup> groups;
  std::uint64_t count = 0;
  std::uint64_t passed_over = 0;  // files and folders, by their names
};

// Files come in the order of `paths`. A folder gives its files by name, and then its subfolders.
// Throws an InputError for a path that is missing. A folder that cannot be searched goes to `fail`.
LogFiles find_log_files(const std::vector<std::string>& paths, const Control& control,
                        const std::function<void(const InputError&)>& fail);

// Whether a search takes a file of this name.
bool could_be_log(std::string_view name);

// Whether the name ends in .json or .json.gz.
bool is_json_name(std::string_view name);

}  // namespace truehit::kancolle
