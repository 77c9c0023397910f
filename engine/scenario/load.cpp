#include "engine/scenario/load.h"

#include <fmt/format.h>

#include <algorithm>
#include <compare>
#include <functional>
#include <utility>

#include "engine/scenario/scenario_reader.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"
#include "engine/text/suggest.h"

namespace truehit {
namespace {

namespace fs = std::filesystem;

bool has_extension(const fs::path& path, std::string_view extension) {
  return lowered(path.extension().string()) == extension;
}

// For a file such as duel.rule.txt, which Notepad makes unasked. In JSON a rule's lines are quoted.
bool looks_like_rule(std::string_view text) {
  return text.starts_with("output ") || text.find("\noutput ") != std::string_view::npos;
}

// Hidden files and folders are passed over: they hold editors' settings, locks and backups.
void find_scenario_files(const Files& files, const fs::path& folder, std::vector<fs::path>& found) {
  for (const fs::path& path : files.list(folder)) {
    if (path.filename().string().starts_with('.')) continue;
    if (files.kind(path) == Files::Kind::kFolder) {
      find_scenario_files(files, path, found);
    } else if (has_extension(path, ".json")) {
      found.push_back(path);
    }
  }
}

[[noreturn]] void fail_to_find(const Files& files, const fs::path& path) {
  std::vector<std::string> names = names_in(built_in_rules());
  for (const fs::path& name : files.beside(path)) {
    if (!name.has_extension() || has_extension(name, ".json") || has_extension(name, ".rule")) {
      names.push_back(name.string());
    }
  }
  std::ranges::sort(names);
  const std::optional<std::string> nearest = nearest_name(path.string(), names);
  throw InputError(Place{path.string()}, "no such file, folder or built-in rule.",
                   nearest ? "Did you mean " + backticked(*nearest) + "?"
                           : "The `rules` command lists the built-in rules.");
}

// Every case repeats its scenario's name, so a huge one would stall a large sweep.
constexpr std::size_t kMaxIdBytes = 10'000;

// A case's id as a hash, so that a million ids take only 16 MB.
struct HashedId {
  std::size_t hash;
  std::uint32_t scenario;
  std::uint32_t index;

  auto operator<=>(const HashedId&) const = default;
};

Diagnostic repeated_id(const Scenario& first, const Scenario& second, std::string_view id) {
  const Place place{file_name(second.path)};
  if (&first == &second) {
    return {place, "two cases have the id " + backticked(id) + ".",
            "Give each case its own name, and sweep each value once."};
  }
  return {place,
          fmt::format("the id {} is also that of a case in {}.", backticked(id),
                      printable(file_name(first.path))),
          first.path == second.path ? "Name the file only once."
                                    : "Give each scenario its own `name`."};
}

// A diagnostic for each scenario that repeats an id, or has one that is too long.
std::vector<Diagnostic> check_ids(std::span<const Scenario> scenarios) {
  std::vector<Diagnostic> faults(scenarios.size());
  const auto is_sound = [&](std::size_t scenario) { return faults[scenario].message.empty(); };
  std::vector<HashedId> hashed;
  for (std::uint32_t s = 0; s < scenarios.size(); ++s) {
    for (std::uint32_t index = 0; index < scenarios[s].case_count() && is_sound(s); ++index) {
      const std::string id = scenarios[s].case_id(index);
      hashed.push_back({std::hash<std::string>{}(id), s, index});
      if (id.size() <= kMaxIdBytes) continue;
      faults[s] = {{file_name(scenarios[s].path)},
                   fmt::format("the id {} is too long: the limit is {} bytes.", backticked(id),
                               kMaxIdBytes)};
    }
  }

  std::ranges::sort(hashed);
  for (std::size_t later = 1; later < hashed.size(); ++later) {
    const HashedId& b = hashed[later];
    // Different ids may have equal hashes, so the ids themselves are compared.
    for (std::size_t i = later; i-- > 0 && hashed[i].hash == b.hash && is_sound(b.scenario);) {
      const HashedId& a = hashed[i];
      const std::string id = scenarios[b.scenario].case_id(b.index);
      if (id != scenarios[a.scenario].case_id(a.index)) continue;
      faults[b.scenario] = repeated_id(scenarios[a.scenario], scenarios[b.scenario], id);
    }
  }
  std::erase(faults, Diagnostic{});
  return faults;
}

// Gathers the scenarios of a run, and all that is wrong with them.
class BatchLoader {
 public:
  BatchLoader(const Overrides& overrides, const Loader& loader)
      : loader_(loader), reader_(overrides, loader) {}

  void add_path(const fs::path& path) {
    collecting_errors([&] {
      if (path == "-" || loader_.files->kind(path) != Files::Kind::kFolder) return add(read(path));
      std::vector<fs::path> found;
      find_scenario_files(*loader_.files, path, found);
      if (found.empty()) {
        throw InputError(Place{path.string()}, "this folder holds no .json scenario.");
      }
      for (const fs::path& file : found) add_path(file);
    });
  }

  void add_text(std::string text, const fs::path& path) {
    add(reader_.from_json(std::move(text), path));
  }

  std::vector<Scenario> finish() && {
    // A file that could not be read may be the one whose rule has the input.
    if (errors_.empty()) collecting_errors([&] { reader_.check_assignments_were_used(); });
    for (const Diagnostic& error : check_ids(scenarios_)) errors_.push_back(error);
    if (!errors_.empty()) throw InputError(std::move(errors_));
    return std::move(scenarios_);
  }

 private:
  Scenario read(const fs::path& path) {
    if (path != "-" && loader_.files->kind(path) == Files::Kind::kMissing) {
      if (!is_built_in_rule(path.string())) fail_to_find(*loader_.files, path);
      return reader_.from_rule(path);
    }
    if (has_extension(path, ".rule")) return reader_.from_rule(path);
    std::string text = loader_.read_text(path, {kMaxScenarioBytes, "a scenario"});
    const bool is_json = path == "-" || has_extension(path, ".json") || !looks_like_rule(text);
    return is_json ? reader_.from_json(std::move(text), path) : reader_.from_rule(path);
  }

  void add(Scenario next) {
    check_case_count(static_cast<double>(cases_ + next.case_count()), {file_name(next.path)});
    cases_ += next.case_count();
    scenarios_.push_back(std::move(next));
  }

  // A bad assignment fails in the same words for every file, so repeats are dropped.
  template <class Step>
  void collecting_errors(Step step) {
    try {
      step();
    } catch (const InputError& error) {
      for (const Diagnostic& each : error.diagnostics()) {
        if (std::ranges::find(errors_, each) == errors_.end()) errors_.push_back(each);
      }
    }
  }

  const Loader& loader_;
  ScenarioReader reader_;
  std::vector<Scenario> scenarios_;
  std::size_t cases_ = 0;
  std::vector<Diagnostic> errors_;
};

}  // namespace

std::vector<Scenario> load_scenarios(std::span<const std::string> paths, const Overrides& overrides,
                                     const Loader& loader) {
  if (paths.empty()) throw InputError("there is no case to run.", "Name a scenario or a rule.");
  BatchLoader batch(overrides, loader);
  for (const std::string& path : paths) batch.add_path(path);
  return std::move(batch).finish();
}

Scenario parse_scenario(std::string text, const fs::path& path, const Overrides& overrides,
                        const Loader& loader) {
  BatchLoader batch(overrides, loader);
  batch.add_text(std::move(text), path);
  return std::move(std::move(batch).finish().front());
}

std::uint64_t parse_trials(std::string_view text) {
  if (parse_number(text).value_or(0) > static_cast<double>(kMaxTrials)) {
    throw InputError(backticked(text) + " is too many: the limit is 1e15 trials a case.");
  }
  if (const std::optional<std::uint64_t> trials = parse_count(text)) return *trials;
  throw InputError("expected a whole number of trials, such as 1000000 or 1e9, but found " +
                   backticked(text) + ".");
}

std::uint64_t parse_seed(std::string_view text) {
  if (const std::optional<std::uint64_t> seed = parse_count(text)) return *seed;
  throw InputError("expected a whole number from 0 to 2^64 - 1, but found " + backticked(text) +
                   ".");
}

}  // namespace truehit
