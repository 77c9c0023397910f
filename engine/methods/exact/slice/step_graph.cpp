#include "engine/methods/exact/slice/step_graph.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace truehit::exact {
namespace {

// log2 of the number of values in a value's range. Wide ranges are seldom filled.
double bits_in_range(const Program& program, ValueId id) {
  constexpr double kMostValues = 1024;
  if (id >= program.code.size()) return 1;
  const Range& range = program[id].range;
  return std::log2(range.whole ? std::min(range.high - range.low + 1, kMostValues) : kMostValues);
}

}  // namespace

StepGraph::StepGraph(const Analysis& analysis, const Steps& steps, std::span<const ValueId> kept,
                     bool is_loop_body, std::vector<NodeId>& node_of)
    : steps_(static_cast<NodeId>(steps.size())), nodes_(steps.size()) {
  reads_.starts.reserve(steps.size() + 1);
  reads_.ends.reserve(2 * steps.size());
  for (NodeId node = 0; node < steps_; ++node) {
    for (const ValueId id : steps[node].reads) {
      if (node_of[id] == kNoStep) {
        // What a subproblem reads is known while it is solved.
        if (!is_loop_body) continue;
        node_of[id] = size();
        nodes_.push_back({.is_random = true, .bits = bits_in_range(analysis.program, id)});
      }
      const auto listed = std::span(reads_.ends).subspan(reads_.starts.back());
      if (std::ranges::count(listed, node_of[id]) == 0) reads_.ends.push_back(node_of[id]);
    }
    reads_.starts.push_back(static_cast<std::uint32_t>(reads_.ends.size()));
    describe(analysis, steps[node], node);
    for_each_result(steps[node], [&](ValueId id) { node_of[id] = node; });
  }
  reads_.starts.resize(size() + 1, reads_.starts.back());
  find_readers();

  for (const ValueId id : kept) {
    if (node_of[id] != kNoStep) nodes_[node_of[id]].is_kept = true;
  }
  for (const Step& step : steps) {
    for (const ValueId id : step.reads) node_of[id] = kNoStep;
    for_each_result(step, [&](ValueId id) { node_of[id] = kNoStep; });
  }
}

void StepGraph::describe(const Analysis& analysis, const Step& step, NodeId node) {
  Node& described = nodes_[node];
  bool continuous = false;
  for (const ValueId id : step.reads) continuous = continuous || analysis.values[id].continuous;
  for_each_result(step, [&](ValueId id) {
    continuous = continuous || analysis.values[id].continuous;
    described.bits += bits_in_range(analysis.program, id);
  });
  // Whether continuous values have a closed form can depend on the order of their steps.
  if (continuous) described.after = std::exchange(last_continuous_, node);
  described.is_loop = step.kind == Step::Kind::kLoop;
  described.is_source = continuous || described.is_loop || step.kind == Step::Kind::kSubproblem ||
                        is_draw(step.instruction.code);
  described.is_random = described.is_source;
  if (described.is_source) return;
  double bits_read = 0;
  for (const NodeId read : reads(node)) {
    described.is_random = described.is_random || nodes_[read].is_random;
    bits_read += nodes_[read].bits;
  }
  described.bits = std::min(described.bits, bits_read);
}

void StepGraph::find_readers() {
  readers_.starts.assign(size() + 1, 0);
  for (const NodeId read : reads_.ends) ++readers_.starts[read];
  std::partial_sum(readers_.starts.begin(), readers_.starts.end(), readers_.starts.begin());
  readers_.ends.resize(reads_.ends.size());
  for (NodeId node = steps_; node-- > 0;) {
    for (const NodeId read : reads(node)) readers_.ends[--readers_.starts[read]] = node;
  }
}

// Follows each factor's size. Only a source adds rows, and there are never more rows than there are
// combinations of the live values.
double StepGraph::cost(const Order& order, std::span<TableGuess> tables) const {
  constexpr double kPassesOfLoop = 30;
  constexpr double kMostRowBits = 900;  // so that the sum stays finite
  struct Size {
    double row_bits = 0;
    double column_bits = 0;
    double columns = 0;

    void add(const Size& other) {
      *this = {row_bits + other.row_bits, column_bits + other.column_bits, columns + other.columns};
    }
  };
  FactorSets factors(*this);
  std::vector<Size> sizes(size());
  std::vector<std::uint32_t> readers_run(size());
  for (NodeId node = steps_; node < size(); ++node) {
    sizes[factors.find(node)].add({nodes_[node].bits, nodes_[node].bits, 1});
  }
  double total = 0;
  std::vector<std::uint32_t> places(tables.size());
  for (std::uint32_t place = 0; place < order.size(); ++place) {
    const NodeId node = order[place];
    const Node& step = nodes_[node];
    if (!step.is_random) continue;
    Size& joined = sizes[node] = {step.is_source ? step.bits : 0, step.bits, 1};
    for (const NodeId read : reads(node)) {
      if (const NodeId factor = factors.find(read); nodes_[read].is_random && factor != node) {
        joined.add(sizes[factor]);
        factors.join(factor, node);
        if (factor < places.size()) tables[places[factor]].next_reader = place - places[factor];
      }
    }
    total += std::exp2(std::min(joined.row_bits, kMostRowBits)) *
             (step.is_source ? joined.columns : 1) * (step.is_loop ? kPassesOfLoop : 1);
    const auto drop_if_dead = [&](NodeId value) {
      if (readers_run[value] < readers(value).size() || nodes_[value].is_kept) return;
      if (nodes_[value].is_random) joined.add({0, -nodes_[value].bits, -1});
    };
    for (const NodeId read : reads(node)) {
      ++readers_run[read];
      drop_if_dead(read);
    }
    drop_if_dead(node);
    joined.row_bits = std::min(joined.row_bits, joined.column_bits);
    if (tables.empty()) continue;
    places[node] = place;
    tables[place].bits = joined.row_bits;
  }
  return total;
}

FactorSets::FactorSets(const StepGraph& graph) : parent_(graph.size(), graph.steps()) {
  std::iota(parent_.begin(), parent_.begin() + graph.steps(), 0);
}

}  // namespace truehit::exact
