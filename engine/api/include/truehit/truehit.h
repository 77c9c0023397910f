// truehit's commands, for a C++17 program. Link to the CMake target truehit::engine.
//
// Later versions may add members at the end of these structs, but will not change those here.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace truehit::api {

struct Progress {
  std::string unit;  // what is counted: "case", "value" or "row"
  std::uint64_t done = 0;
  std::uint64_t total = 0;         // 0 if it cannot be known
  std::optional<double> fraction;  // of the work, if that is a better guide than done / total
};

// A member is the command line's option of the same name. A command ignores those that it lacks.
struct Options {
  std::vector<std::string> set;         // "aim=20", or a sweep such as "dodge=0,8,16"
  std::optional<std::uint64_t> trials;  // for each case; 0 for analytic values only
  std::optional<std::uint64_t> seed;
  unsigned threads = 0;  // 0 for one on each core. It never changes a result.
  bool exact = true;
  double alpha = 0.001;
  double confidence = 0.95;
  double exact_budget = 1;
  double exact_memory = 256;
  std::string encoding{};
  std::string format{};  // of `report`, such as "table" or "html"; none is written if it is empty

  std::map<std::string, std::string> files{};  // contents by path, read in place of the disk's
  const std::atomic<bool>* stop = nullptr;     // once it is set, the command soon ends
  // These two may be called from any thread, but one at a time. An exception ends the command.
  std::function<void(const Progress&)> progress{};
  std::function<void(const std::string&)> warn{};
};

struct Interval {
  double low = 0;
  double high = 0;
};

// A rate, a mean or a share, by each method that gave one.
struct Figure {
  std::optional<double> empirical;
  std::optional<Interval> interval;  // of `empirical`
  std::optional<double> exact;
  std::optional<double> formula;
};

struct Share {
  std::string choice;
  Figure figure;
};

struct Output {
  std::string name;
  std::string kind;           // "rate", "mean" or "shares"
  std::string verdict;        // "agrees", "differs" or "unchecked"
  std::uint64_t n = 0;        // the trials in which its `given` held
  Figure figure;              // of a rate or a mean
  std::vector<Share> shares;  // of a choice, in the rule's order
};

struct Claim {
  std::string of;       // an output's name, or a comparison of one
  std::string verdict;  // "holds", "refuted" or "undecided"
  bool passed = false;  // whether that is the verdict which the scenario expects
};

struct Case {
  std::string id;
  bool passed = false;
  std::uint64_t trials = 0;
  std::vector<Output> outputs;  // in the rule's order
  std::vector<Claim> claims;    // in the scenario's order
  std::string error;            // a faulty trial, which leaves no outputs or claims

  // Throws std::out_of_range if there is none of that name.
  const Output& output(const std::string& name) const;
};

// The result of any command but `run`.
struct Answer {
  bool passed = false;  // whether the command line would exit with 0
  std::string json;
  std::string report;
};

struct Results {
  bool passed = false;
  std::vector<Case> cases;
  std::string json;  // everything, as `truehit run --format json` prints it
  std::string report{};
  bool interrupted = false;            // if so, `cases` holds those that were finished
  std::optional<Answer> comparison{};  // with the baseline, if one was given
};

// Bad input. what() is the whole message for a user, and the members are of its first fault.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
  std::string file;      // empty if no file is at fault
  std::size_t line = 0;  // from 1; 0 if there is none
  std::size_t column = 0;
};

// Thrown after Options::stop is set, by a command that has no part of a result to give.
struct Interrupted : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A failed check does not throw. Any number of threads may call the functions below at once.

// `path` is a scenario file, a folder of them, a .rule file or the name of a built-in rule.
Results run_file(const std::filesystem::path& path, const Options& options = {});

// `scenario` is JSON in UTF-8. A rule file that it names is looked for in the working folder.
Results run_text(const std::string& scenario, const Options& options = {});

// For run(), beside the Options.
struct Run {
  std::vector<std::string> paths;
  std::string rule{};
  double precision = 0;
  bool uncertainty = false;
  std::string checkpoint{};
  std::string baseline{};
  double tolerance = 0;
  std::string case_name{};
  std::string sort{};  // the ranking is in `json` and `report`, as are the tables of the next
  bool distribution = false;
};
Results run(const Run& request, const Options& options = {});

// `before` and `after` are files of a run's JSON.
Answer diff(const std::string& before, const std::string& after, double tolerance = 0,
            const Options& options = {});

struct Solve {
  std::string path;
  std::string vary;  // "aim" or "aim=0..200"
  std::string want;  // "hit >= 90%", or several targets joined by " and "
  std::string case_name{};
  bool formula = true;
};
Answer solve(const Solve& request, const Options& options = {});

struct Explain {
  std::string path;
  std::string case_name{};
  unsigned trace = 0;
};
Answer explain(const Explain& request, const Options& options = {});

struct Fit {
  std::string path;
  std::string log;
  std::string outcome{};
  std::vector<std::string> unknown{};
  std::vector<std::string> against{};
  std::vector<std::string> by{};
  std::vector<std::string> where{};
  std::vector<std::string> column{};
  std::optional<bool> decimal_comma{};  // for a log whose numbers do not show their mark
  bool exact = false;
};
Answer fit(const Fit& request, const Options& options = {});

// A simulated log, as CSV.
std::string simulate(const std::string& path, std::uint64_t rows, const Options& options = {});

Answer rate(const std::string& text, const Options& options = {});

// Describes a built-in rule or a rule file, or lists the built-in rules if `name` is empty.
Answer rules(const std::string& name = {}, const Options& options = {});

// A rule's text, with the files that it uses.
std::string rule_source(const std::string& name, const Options& options = {});

}  // namespace truehit::api
