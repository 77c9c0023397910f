#include "tools/import/kancolle/log/recognise.h"

#include <limits>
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

std::string start_of(const std::filesystem::path& path, const Files& files) {
  const Pieces pieces = files.open(path, {std::numeric_limits<std::size_t>::max(), "a log"});
  std::string bytes;
  for (std::string piece; bytes.size() < kLookedAtBytes && !(piece = pieces()).empty();) {
    bytes.append(piece, 0, kLookedAtBytes - bytes.size());
  }
  if (!bytes.starts_with("\x1F\x8B")) return bytes;
  return gunzip_if_compressed(files.read(path, kBattleLimit), path, kBattleLimit)
      .substr(0, kLookedAtBytes);
}

LogKind recognise_file(const std::filesystem::path& path, const Files& files = disk()) {
  std::error_code unreadable;
  if (path == "-" || files.kind(path) != Files::Kind::kFile || is_other(path, unreadable)) {
    return LogKind::kNone;
  }
  try {
    std::string start = start_of(path, files);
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

LogKind recognise_log(const std::filesystem::path& path, const Files& files) {
  std::error_code failure;
  if (!is_directory(path, failure)) return recognise_file(path, files);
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

bool has_left_out_strikes(const std::filesystem::path& path, const Files& files) {
  if (recognise_file(path, files) != LogKind::kStrikeTable) return false;
  const std::string start = start_of(path, files);
  return start.find(",left_out") < start.find('\n');
}

}  // namespace truehit::kancolle
