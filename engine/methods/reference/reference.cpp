#include "engine/methods/reference/reference.h"

#include "engine/methods/reference/walker.h"

namespace truehit {

Trial walk_trial(const Rule& rule, const Inputs& inputs, DrawSource& draws) {
  return reference::Walker(rule, inputs).trial(draws);
}

std::vector<std::optional<double>> closed_forms(const Rule& rule, const Inputs& inputs) {
  return reference::Walker(rule, inputs).closed_forms();
}

std::vector<std::optional<double>> closed_forms(const Rule& rule, const Inputs& inputs,
                                                std::vector<std::uint32_t>& inputs_read) {
  reference::Walker walker(rule, inputs);
  walker.note_reads_in(inputs_read);
  return walker.closed_forms();
}

double evaluate_query(const Rule& rule, const Inputs& inputs, const Query& query) {
  return reference::Walker(rule, inputs).query(query) + 0.0;
}

double effective_input(const Rule& rule, const Inputs& inputs, std::size_t index) {
  return reference::Walker(rule, inputs).input(index, rule.inputs[index].at) + 0.0;
}

}  // namespace truehit
