// A sink that keeps a whole run in memory.
#pragma once

#include "engine/commands/run/run.h"

namespace truehit {

struct ResultCollector final : ResultSink {
  void begin(const RunFacts& facts) override { results.facts = facts; }
  void add(const CaseResult& result) override { results.cases.push_back(result); }
  void end(const RunSummary& summary) override { results.summary = summary; }

  Results results;
};

}  // namespace truehit
