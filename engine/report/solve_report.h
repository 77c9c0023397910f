// The answer of `truehit solve`.
#pragma once

#include <iosfwd>
#include <memory>
#include <string>
#include <vector>

#include "engine/commands/solve/search.h"
#include "engine/report/document/document.h"

namespace truehit {

// One question, answered for each case.
struct Solved {
  std::shared_ptr<const Rule> rule;
  std::string want;  // as typed
  Domain domain;
  Goal goal;
  std::vector<Answer> answers;

  bool passed() const;
};

Document solve_document(const Solved& solved);
void write_solve_json(std::ostream& out, const Solved& solved);

}  // namespace truehit
