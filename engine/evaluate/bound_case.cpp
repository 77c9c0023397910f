#include "engine/evaluate/bound_case.h"

#include "engine/methods/program/bind.h"
#include "engine/methods/reference/reference.h"

namespace truehit {

BoundCase::BoundCase(const Rule& rule, const Case& source)
    : program(bind_case(rule, source.inputs)), formulas(closed_forms(rule, source.inputs)) {
  for (const auto& claim : source.claims) {
    if (claim->expression) {
      const double value = evaluate_query(rule, source.inputs, *claim->expression);
      targets.push_back({value, value});
    } else {
      targets.push_back(claim->target);
    }
  }
}

}  // namespace truehit
