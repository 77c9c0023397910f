// A scenario as an importer builds it, and its text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace truehit {

// A member of a JSON object.
struct Member {
  std::string key;
  std::string json;
};
using Members = std::vector<Member>;

Member number_member(std::string key, double value);
Member text_member(std::string key, std::string_view value);
Member bool_member(std::string key, bool value);
Member list_member(std::string key, std::span<const Members> objects);

struct DraftCase {
  std::string name;
  Members inputs;
  std::vector<std::string> notes;  // what the rule leaves out of this case
};

struct Draft {
  std::string name;
  std::vector<std::string> rule;   // a built-in name, or the lines of a rule
  std::vector<std::string> notes;  // what was assumed and skipped, a line each
  std::uint64_t trials = 0;
  Members inputs;
  Members sweep;
  std::vector<Members> claims;
  std::vector<DraftCase> cases;
};

// Counts how often each remark comes up, in the order of their first use.
class RemarkCounts {
 public:
  void add(std::string_view remark);

  // A line for each, as in "Skipped 3 pairings: REMARK".
  std::vector<std::string> lines(std::string_view verb, std::string_view noun) const;

 private:
  std::vector<std::pair<std::string, std::size_t>> counts_;
};

// Puts each NAME=VALUE of --set at the top of the scenario, in place of what the importer found.
void apply_settings(Draft& draft, std::span<const std::string> assignments);

// Strict JSON, laid out for editing. Throws an InputError rather than give a scenario that `run`
// would refuse.
std::string scenario_text(const Draft& draft);

}  // namespace truehit
