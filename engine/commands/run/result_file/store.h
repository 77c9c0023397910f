// A run's results for a comparison, with little more than each case's id in memory.
#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/commands/run/results.h"
#include "engine/text/spool.h"

namespace truehit {

// These keep of a case what reading it back from JSON would.
std::string packed(const CaseResult& result);
void unpack(std::string_view bytes, CaseResult& result);

class ResultStore {
 public:
  struct Entry {
    std::string id;
    std::size_t scenario = 0;  // in RunFacts::scenarios
    bool passed = true;        // its own checks
  };

  ResultStore() = default;
  explicit ResultStore(const Results& results);
  ResultStore(ResultStore&&) noexcept = default;  // a copy's index would lead into the original
  ResultStore& operator=(ResultStore&&) noexcept = default;

  void add(const CaseResult& result);
  void set_scenario(std::size_t place, std::size_t scenario) {
    entries_[place].scenario = scenario;
  }

  std::size_t size() const { return entries_.size(); }
  const Entry& entry(std::size_t place) const { return entries_[place]; }
  std::optional<std::size_t> find(std::string_view id) const;
  CaseResult at(std::size_t place) const;

  RunFacts facts;
  RunSummary summary;  // empty if the result was read from a file

 private:
  std::deque<Entry> entries_;  // which stay in place as it grows
  std::unordered_map<std::string_view, std::size_t> places_;
  SpooledList<CaseResult> cases_;
};

}  // namespace truehit
