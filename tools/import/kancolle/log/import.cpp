#include "tools/import/kancolle/log/import.h"

#include <utility>

#include "engine/text/gzip.h"
#include "tools/import/kancolle/log/log_files.h"
#include "tools/import/kancolle/log/observer.h"
#include "tools/import/kancolle/log/poi.h"
#include "tools/import/kancolle/log/repeats.h"
#include "tools/import/kancolle/log/strike_table.h"

namespace truehit::kancolle {
namespace {

// Past this many in one file, bad rows are only counted.
constexpr std::uint64_t kMostNamedRows = 10;

bool starts_like_json(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  return trimmed(bytes).starts_with('{');
}

// poi names a battle by its time, so nothing else should have such a name.
bool has_poi_name(std::string_view name) {
  return is_json_name(name) && std::ranges::all_of(name.substr(0, name.find('.')), is_digit);
}

class LogImporter {
 public:
  using Complain = std::function<void(const InputError&)>;

  LogImporter(const LogImportRequest& request, std::ostream& out, const Complain& complain,
              const Settings& settings, const Control& control)
      : request_(request),
        complain_(complain),
        control_(control),
        loader_(control.loader(settings)),
        data_{read_master(request.master, loader_.read_text(request.master, kMasterLimit)),
              read_tables(request.data, loader_)},
        gear_names_(data_),
        table_(out, request.all) {
    if (request.translation.empty()) return;
    gear_names_.add_translation(request.translation,
                                loader_.read_text(request.translation, kMasterLimit));
  }

  LogSummary run() && {
    const LogFiles files = find_log_files(request_.paths, control_,
                                          [this](const InputError& error) { lose_file(error); });
    summary_.passed_over_by_name = files.passed_over;
    for (const FileGroup& group : files.groups) {
      for (const std::string& name : group.names) table_.expect_file(name);
    }
    ProgressReporter progress(control_);
    for (const FileGroup& group : files.groups) {
      for (const std::string& name : group.names) {
        control_.throw_if_stopped();
        progress.offer([&] { return Progress{"file", summary_.files, files.count}; });
        try_file(group.folder / name, group.was_searched && !has_poi_name(name));
      }
    }
    summary_.rows = table_.rows();
    return std::move(summary_);
  }

 private:
  enum class Logger : std::uint8_t { kPoi, kObserver };

  void lose_file(const InputError& error) {
    ++summary_.bad_files;
    complain_(error);
  }

  void try_file(const std::filesystem::path& path, bool may_be_other) {
    ++summary_.files;
    // A folder is often named for its player, so only the file's own name is written.
    file_ = file_name(path == "-" ? path : path.filename());
    try {
      if (read_file(path, may_be_other)) return;
      if (!may_be_other) {
        throw InputError(Place{file_name(path)},
                         "expected one of poi's battles, or ElectronicObserver's export of night "
                         "battles.",
                         "A spreadsheet keeps an export's Japanese headings if it saves as UTF-8.");
      }
      summary_.other_files.add(printable(file_));
    } catch (const InputError& error) {
      // An error that names no file is the command's own, as when it would overwrite this one.
      if (error.diagnostics().front().place.file.empty()) throw;
      lose_file(error);
    }
  }

  // These three give false if the file is no battle log.
  bool read_file(const std::filesystem::path& path, bool may_be_other) {
    const std::string name = file_name(path);
    const SizeLimit limit = is_json_name(name) ? kBattleLimit : kExportLimit;
    std::string bytes = gunzip_if_compressed(control_.files->read(path, limit), path, limit);
    if (!may_be_other && trimmed(bytes).empty()) throw InputError(Place{name}, "it is empty.");
    if (!may_be_other && is_strike_table(bytes)) {
      throw InputError(Place{name}, "these strikes are imported already.", "Give them to `fit`.");
    }
    if (!is_json_name(name) && !starts_like_json(bytes)) return read_export(name, std::move(bytes));
    // Such as master data that starts with `svdata=`, or JSON Lines.
    const bool may_be_invalid = may_be_other && !has_poi_key(bytes);
    try {
      kBattleLimit.check(path, bytes.size());
      return read_battle(name, std::move(bytes));
    } catch (const InputError&) {
      if (may_be_invalid) return false;
      throw;
    }
  }

  bool read_battle(const std::string& name, std::string bytes) {
    const PoiFile file = read_poi(name, std::move(bytes), data_);
    if (file.kind == PoiFile::Kind::kNight) add_battle(file.battle, Logger::kPoi);
    if (file.kind == PoiFile::Kind::kNoNight) ++summary_.without_night;
    if (file.kind == PoiFile::Kind::kNightToDay) ++summary_.night_to_day;
    return file.kind != PoiFile::Kind::kOtherJson;
  }

  bool read_export(const std::string& name, std::string bytes) {
    const std::optional<std::string> text = observer_text(name, std::move(bytes), loader_);
    if (!text) return false;
    const std::uint64_t earlier_rows = summary_.bad_rows;
    const ObserverReceiver receiver{
        .headings = [this] { exported_.begin_export(); },
        .battle = [this](const LoggedBattle& battle) { add_battle(battle, Logger::kObserver); },
        .bad_row =
            [&](const InputError& error) {
              control_.throw_if_stopped();
              if (++summary_.bad_rows - earlier_rows <= kMostNamedRows) complain_(error);
            }};
    const ExportDoubts doubts = read_observer(name, *text, data_, gear_names_, receiver);
    if (doubts.lacks_misses) summary_.without_misses.add(printable(file_));
    if (doubts.is_reordered) summary_.reordered.add(printable(file_));
    return true;
  }

  void add_battle(const LoggedBattle& battle, Logger logger) {
    control_.throw_if_stopped();
    ++summary_.nights;
    const Repeat repeat = repeats_.add(battle);
    if (repeat == Repeat::kLookAlike) summary_.look_alikes.add(printable(file_));
    for (std::size_t index = 0; index < battle.strikes.size(); ++index) {
      const Strike& strike = battle.strikes[index];
      const bool was_exported = logger == Logger::kObserver && exported_.repeats(battle, strike);
      const std::optional<LeftOut> left = was_exported || repeat == Repeat::kSame
                                              ? LeftOut{Reason::kDuplicate, printable(file_)}
                                              : left_out(battle, strike);
      if (left) {
        summary_.left_out[left->reason].add(left->culprit);
      } else {
        summary_.count_kept(battle, strike);
      }
      if (left && !request_.all) continue;
      table_.write({file_, summary_.nights, battle, index, left ? text_of(left->reason).word : ""});
    }
  }

  const LogImportRequest& request_;
  const Complain& complain_;
  const Control& control_;
  const Loader loader_;
  const GameData data_;
  GearNames gear_names_;
  StrikeTable table_;
  Repeats repeats_;
  ExportedStrikes exported_;
  LogSummary summary_;
  std::string file_;  // the one being read
};

}  // namespace

LogSummary import_logs(const LogImportRequest& request, std::ostream& out,
                       const std::function<void(const InputError&)>& complain,
                       const Settings& settings, const Control& control) {
  settings.check();
  return LogImporter(request, out, complain, settings, control).run();
}

}  // namespace truehit::kancolle
