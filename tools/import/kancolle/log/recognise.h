// Tells a battle log from other files by a look at its start, for commands that cannot use one.
#pragma once

#include <cstdint>
#include <filesystem>

#include "engine/text/files.h"

namespace truehit::kancolle {

enum class LogKind : std::uint8_t {
  kNone,
  kPoi,
  kObserver,
  kFolder,  // whose first JSON and CSV files are mostly logs
  kStrikeTable,
};

// Never throws for a file that cannot be read, and opens no pipe or device.
LogKind recognise_log(const std::filesystem::path& path, const Files& files = disk());

// Whether `path` is a table of strikes that has those too which a fit must leave out.
bool has_left_out_strikes(const std::filesystem::path& path, const Files& files = disk());

}  // namespace truehit::kancolle
