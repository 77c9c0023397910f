#include "engine/scenario/load.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "engine/scenario/ids.h"
#include "engine/scenario/scenario_reader.h"
#include "engine/scenario/sweep.h"
#include "engine/text/files.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"
#include "engine/text/suggest.h"

namespace truehit {
namespace {

namespace fs = std::filesystem;

constexpr SizeLimit kScenarioLimit{kMaxScenarioBytes, "a scenario"};

bool has_extension(const fs::path& path, std::string_view extension) {
  return lowered(path.extension().string()) == extension;
}

// For a file such as duel.rule.txt, which Notepad makes unasked. In JSON a rule's lines are quoted.
bool looks_like_rule(std::string_view text) {
  return text.starts_with("output ") || text.find("\noutput ") != std::string_view::npos;
}

// Hidden files and folders are passed over: they hold editors' settings, locks and backups.
std::vector<fs::path> scenario_files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  try {
    for (fs::recursive_directory_iterator walk(folder); walk != end(walk); ++walk) {
      if (walk->path().filename().string().starts_with('.')) {
        walk.disable_recursion_pending();
      } else if (has_extension(walk->path(), ".json") && !walk->is_directory() &&
                 !walk->is_other()) {
        files.push_back(walk->path());
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw InputError(fmt::format("{}: cannot search all of this folder: {}.",
                                 printable(folder.string()), error.code().message()));
  }
  if (files.empty()) {
    throw InputError(printable(folder.string()) + ": this folder holds no .json scenario.");
  }
  std::sort(files.begin(), files.end());
  return files;
}

std::string not_found_message(const fs::path& path) {
  std::vector<std::string> names;
  for (const BuiltInRule& rule : built_in_rules()) names.emplace_back(rule.name);
  std::error_code unreadable;
  for (fs::directory_iterator beside(path.has_parent_path() ? path.parent_path() : ".", unreadable);
       beside != end(beside); beside.increment(unreadable)) {
    const fs::path name = path.parent_path() / beside->path().filename();
    if (!name.has_extension() || has_extension(name, ".json") || has_extension(name, ".rule")) {
      names.push_back(name.string());
    }
  }
  std::ranges::sort(names);
  const std::optional<std::string> nearest = nearest_name(path.string(), names);
  return fmt::format(
      "{}: no such file, folder or built-in rule. {}", printable(path.string()),
      nearest ? "Did you mean " + backticked(*nearest) + "?" : "`truehit rules` lists the rules.");
}

// The scenarios of a run, and all that is wrong with them.
class Batch {
 public:
  Batch(const Overrides& overrides, const Loader& loader)
      : loader_(loader), reader_(overrides, loader) {}

  void add_path(const fs::path& path) {
    std::error_code unreadable;
    if (path == "-" || !fs::is_directory(path, unreadable)) return add([&] { return read(path); });
    noting_fault([&] {
      for (const fs::path& file : scenario_files_in(path)) add([&] { return read(file); });
    });
  }

  void add_text(std::string text, const fs::path& path) {
    add([&] { return reader_.from_json(std::move(text), path); });
  }

  std::vector<Scenario> finish() && {
    // A bad file may be the one that has the input.
    if (faults_.empty()) noting_fault([&] { reader_.check_settings_were_used(); });
    for (std::string& fault : scenario::id_faults(scenarios_)) faults_.push_back(std::move(fault));
    if (!faults_.empty()) throw InputError(fmt::to_string(fmt::join(faults_, "\n\n")));
    return std::move(scenarios_);
  }

 private:
  Scenario read(const fs::path& path) {
    if (path == "-") return reader_.from_json(read_standard_input(kScenarioLimit), path);
    if (loader_.files->kind(path) == Files::Kind::kMissing) {
      if (!scenario::is_built_in_rule(path.string())) throw InputError(not_found_message(path));
      return reader_.from_rule(path);
    }
    if (has_extension(path, ".rule")) return reader_.from_rule(path);
    std::string text = loader_.read_text(path, kScenarioLimit);
    if (!has_extension(path, ".json") && looks_like_rule(text)) return reader_.from_rule(path);
    return reader_.from_json(std::move(text), path);
  }

  template <class Read>
  void add(Read read_one) {
    noting_fault([&] {
      Scenario next = read_one();
      const std::size_t total = cases_ + next.case_count();
      if (total > kMaxCases) {
        throw InputError(fmt::format("{}: {}", printable(next.path),
                                     scenario::too_many_cases_message(static_cast<double>(total))));
      }
      cases_ = total;
      scenarios_.push_back(std::move(next));
    });
  }

  // A bad --set fails for every file in the same words, which are kept once.
  template <class Step>
  void noting_fault(Step step) {
    try {
      step();
    } catch (const InputError& error) {
      const std::string fault = error.what();
      if (std::ranges::find(faults_, fault) == faults_.end()) faults_.push_back(fault);
    }
  }

  const Loader& loader_;
  scenario::ScenarioReader reader_;
  std::vector<Scenario> scenarios_;
  std::size_t cases_ = 0;
  std::vector<std::string> faults_;
};

}  // namespace

std::vector<Scenario> load_scenarios(std::span<const std::string> paths, const Overrides& overrides,
                                     const Loader& loader) {
  if (paths.empty()) throw InputError("there is no case to run. Name a scenario or a rule.");
  Batch batch(overrides, loader);
  for (const std::string& path : paths) batch.add_path(path);
  return std::move(batch).finish();
}

Scenario parse_scenario(std::string text, const fs::path& path, const Overrides& overrides,
                        const Loader& loader) {
  Batch batch(overrides, loader);
  batch.add_text(std::move(text), path);
  return std::move(std::move(batch).finish().front());
}

std::uint64_t parse_trials(std::string_view text) {
  if (parse_number(text).value_or(0) > static_cast<double>(kMaxTrials)) {
    throw InputError(
        fmt::format("{} is too many: the limit is 1e15 trials a case.", backticked(text)));
  }
  if (const std::optional<std::uint64_t> trials = parse_count(text)) return *trials;
  throw InputError(
      fmt::format("expected a whole number of trials, such as 1000000 or 1e9, but found {}.",
                  backticked(text)));
}

std::uint64_t parse_seed(std::string_view text) {
  if (const std::optional<std::uint64_t> seed = parse_count(text)) return *seed;
  throw InputError(
      fmt::format("expected a whole number from 0 to 2^64 - 1, but found {}.", backticked(text)));
}

}  // namespace truehit
