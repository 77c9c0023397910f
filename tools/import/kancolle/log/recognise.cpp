#include "tools/import/kancolle/log/recognise.h"

#include <fstream>
#include <string>
#include <system_error>

#include "engine/text/gzip.h"
#include "tools/import/kancolle/log/log_files.h"
#include "tools/import/kancolle/log/observer.h"
#include "tools/import/kancolle/log/poi.h"
#include "tools/import/kancolle/log/strike_table.h"

namespace truehit::kancolle {
namespace {

constexpr std::size_t kLookedAtBytes = 1 << 18;
constexpr int kLookedAtEntries = 50;

std::string start_of(const std::filesystem::path& path) {
  std::string bytes(kLookedAtBytes, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(bytes.data(), std::ssize(bytes));
  bytes.resize(file.gcount());
  if (!bytes.starts_with("\x1F\x8B")) return bytes;
  return gunzip_if_compressed(disk().read(path, kBattleLimit), path, kBattleLimit)
      .substr(0, kLookedAtBytes);
}

LogKind recognise_file(const std::filesystem::path& path) {
  std::error_code unreadable;
  if (!is_regular_file(path, unreadable)) return LogKind::kNone;
  try {
    std::string start = start_of(path);
    if (is_strike_table(start)) return LogKind::kStrikeTable;
    if (has_poi_key(start)) return LogKind::kPoi;
    // Whole lines end in a whole character, in Shift-JIS as well.
    if (start.size() == kLookedAtBytes && start.find('\0') == std::string::npos) {
      start.resize(start.rfind('\n') + 1);
    }
    return observer_text(path.string(), std::move(start), {}) ? LogKind::kObserver : LogKind::kNone;
  } catch (const InputError&) {
    return LogKind::kNone;
  }
}

}  // namespace

LogKind recognise_log(const std::filesystem::path& path) {
  std::error_code failure;
  if (!is_directory(path, failure)) return recognise_file(path);
  int logs = 0;
  int others = 0;
  std::filesystem::recursive_directory_iterator entry(path, failure);
  for (int count = 0; count < kLookedAtEntries && !failure && entry != end(entry); ++count) {
    if (could_be_log(entry->path().filename().string())) {
      const LogKind kind = recognise_file(entry->path());
      if (kind == LogKind::kPoi || kind == LogKind::kObserver) ++logs;
      if (kind == LogKind::kNone) ++others;
    }
    entry.increment(failure);
  }
  return logs > others ? LogKind::kFolder : LogKind::kNone;
}

bool has_left_out_strikes(const std::filesystem::path& path) {
  if (recognise_file(path) != LogKind::kStrikeTable) return false;
  const std::string start = start_of(path);
  return start.find(",left_out") < start.find('\n');
}

}  // namespace truehit::kancolle
