// Runs truehit's scenarios from a C++17 program. Link to the CMake target truehit::engine.
//
// Later versions may add members at the end of these structs, but will not change those here.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace truehit::api {

// Each is the option of `truehit run` with the same name.
struct Options {
  std::vector<std::string> set;         // "aim=20", or a sweep such as "dodge=0,8,16"
  std::optional<std::uint64_t> trials;  // for each case; 0 for analytic values only
  std::optional<std::uint64_t> seed;
  unsigned threads = 0;  // 0 for one on each core. It never changes a result.
  bool exact = true;
  double alpha = 0.001;
  double confidence = 0.95;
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
  std::string of;       // an output's name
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

struct Results {
  bool passed = false;
  std::vector<Case> cases;
  std::string json;  // everything, as `truehit run --format json` prints it
};

// Bad input throws std::runtime_error, with a message for the user. A failed check does not throw.
// Any number of threads may call these at once.

// `path` is a scenario file, a folder of them, a .rule file or the name of a built-in rule.
Results run_file(const std::filesystem::path& path, const Options& options = {});

// `scenario` is JSON in UTF-8. A rule file that it names is looked for in the working folder.
Results run_text(const std::string& scenario, const Options& options = {});

}  // namespace truehit::api
