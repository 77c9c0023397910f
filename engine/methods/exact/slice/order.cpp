// Orders the steps of a block so that few values are alive together.
//
// A rule with lists makes its draws first and reads them afterwards, so in the written order one
// factor holds them all. The best order is hard to find (it is the problem of register
// sufficiency), so two greedy ones are tried, and one is taken if it looks clearly cheaper.
#include <algorithm>
#include <functional>
#include <numeric>
#include <queue>
#include <set>
#include <tuple>
#include <utility>

#include "engine/methods/exact/slice/step_graph.h"

namespace truehit::exact {
namespace {

// Only a block whose cost is guessed to be above this can be given up on by a forecast.
constexpr double kVastCost = 0x1p60;

// An order in the making. A step that reads from only one factor, and draws nothing, is added as
// soon as it is ready: a function of some values never has more states than they have.
class EagerOrder {
 public:
  explicit EagerOrder(const StepGraph& graph)
      : graph_(graph),
        factors_(graph),
        done_(graph.size(), true),
        unmet_(graph.steps()),
        joins_(graph.size()) {
    order_.reserve(graph.steps());
    for (NodeId node = 0; node < graph.steps(); ++node) {
      done_[node] = false;
      for (const NodeId read : graph.reads(node)) unmet_[node] += read < graph.steps() ? 1 : 0;
      if (unmet_[node] == 0) offer(node);
    }
    add_eager_steps();
  }

  const Order& order() const { return order_; }
  bool is_done(NodeId node) const { return done_[node]; }

  // All that the step depends on must be done.
  void add(NodeId node) {
    eager_.push(node);
    add_eager_steps();
  }

 private:
  // Queues a ready step, or else leaves it with each of the factors that it would join.
  void offer(NodeId node) {
    if (graph_[node].is_source) return;
    if (!would_join(node)) return eager_.push(node);
    for (const NodeId read : graph_.reads(node)) joins_[factors_.find(read)].push_back(node);
  }

  bool would_join(NodeId node) {
    NodeId first = kNoStep;
    for (const NodeId read : graph_.reads(node)) {
      if (!graph_[read].is_random) continue;
      if (first == kNoStep) first = factors_.find(read);
      if (first != factors_.find(read)) return true;
    }
    return false;
  }

  void join(NodeId a, NodeId b) {
    if (a == b) return;
    if (joins_[a].size() > joins_[b].size()) std::swap(a, b);
    factors_.join(a, b);
    for (const NodeId node : std::exchange(joins_[a], {})) {
      if (done_[node]) continue;
      would_join(node) ? joins_[b].push_back(node) : eager_.push(node);
    }
  }

  void add_eager_steps() {
    while (!eager_.empty()) {
      const NodeId node = eager_.top();
      eager_.pop();
      if (done_[node]) continue;
      done_[node] = true;
      order_.push_back(node);
      for (const NodeId read : graph_.reads(node)) {
        if (graph_[read].is_random) join(factors_.find(node), factors_.find(read));
      }
      for (const NodeId reader : graph_.readers(node)) {
        if (--unmet_[reader] == 0) offer(reader);
      }
    }
  }

  const StepGraph& graph_;
  FactorSets factors_;
  Order order_;
  std::vector<bool> done_;
  std::vector<std::uint32_t> unmet_;        // how many of each step's reads are not done
  std::vector<std::vector<NodeId>> joins_;  // for each factor, ready steps that join it to another
  std::priority_queue<NodeId, std::vector<NodeId>, std::greater<>> eager_;
};

// Draws and joins come as they are written.
Order order_as_written(const StepGraph& graph) {
  EagerOrder eager(graph);
  for (NodeId node = 0; node < graph.steps(); ++node) eager.add(node);
  return eager.order();
}

// Draws and joins come on demand: the live value that has lain unread for longest asks for its next
// reader, and so for all that the reader still lacks. Until that demand is met, only values that
// were made or read for it can make demands of their own.
class DemandOrder {
 public:
  explicit DemandOrder(const StepGraph& graph)
      : graph_(graph), eager_(graph), facts_(graph.size()) {
    for (NodeId node = 0; node < graph.steps(); ++node) {
      Facts& facts = facts_[node];
      for (const NodeId read : graph.reads(node)) {
        facts.depth = std::max(facts.depth, facts_[read].depth);
        facts.last_source = std::max(facts.last_source, facts_[read].last_source);
      }
      if (graph[node].is_source) facts = {.depth = facts.depth + 1, .last_source = node};
    }
  }

  Order order() {
    // Demands can retrace one another's paths. Past this many, only the written order makes any.
    std::size_t demands_left = 16 * std::size_t{graph_.steps()};
    for (NodeId unfinished = 0; unfinished < graph_.steps();) {
      if (!demands_.empty() && eager_.is_done(demands_.back().step)) {
        demands_.pop_back();
        continue;
      }
      const auto oldest =
          waiting_.lower_bound({demands_.empty() ? 0 : demands_.back().since, 0, 0});
      if (oldest != waiting_.end() && demands_left > 0) {
        demand(next_reader(std::get<2>(*oldest)), demands_left);
      } else if (!demands_.empty()) {
        demand(demands_.back().step, demands_left);
      } else if (!eager_.is_done(unfinished)) {
        add(unfinished);
      } else {
        ++unfinished;
      }
    }
    return eager_.order();
  }

 private:
  // When a value was last made or read, the depth of its next reader, and the value.
  using Wait = std::tuple<std::uint32_t, std::uint32_t, NodeId>;

  struct Facts {
    std::uint32_t depth = 0;  // the most sources on a path to the step
    NodeId last_source = 0;   // of those that it depends on
    std::uint32_t readers_done = 0;
    Wait wait{0, 0, kNoStep};
  };

  struct Demand {
    NodeId step = 0;
    std::uint32_t since = 0;
  };

  NodeId next_reader(NodeId value) {
    const std::span<const NodeId> readers = graph_.readers(value);
    std::uint32_t& done = facts_[value].readers_done;
    while (done < readers.size() && eager_.is_done(readers[done])) ++done;
    return done < readers.size() ? readers[done] : kNoStep;
  }

  // Of the steps that `node` still waits for, the one whose draws are written first.
  NodeId first_lack(NodeId node) const {
    NodeId first = kNoStep;
    const auto consider = [&](NodeId other) {
      if (other == kNoStep || eager_.is_done(other)) return;
      if (first == kNoStep || facts_[other].last_source < facts_[first].last_source) first = other;
    };
    std::ranges::for_each(graph_.reads(node), consider);
    consider(graph_[node].after);
    return first;
  }

  // Adds one step on the way to `node`.
  void demand(NodeId node, std::size_t& demands_left) {
    for (NodeId lack = first_lack(node); lack != kNoStep; lack = first_lack(node)) {
      if (demands_.empty() || demands_.back().step != node) demands_.push_back({node, time_ + 1});
      demands_left -= demands_left > 0 ? 1 : 0;
      node = lack;
    }
    add(node);
  }

  void add(NodeId node) {
    const std::size_t before = eager_.order().size();
    eager_.add(node);
    ++time_;
    for (const NodeId added : std::span(eager_.order()).subspan(before)) {
      for (const NodeId read : graph_.reads(added)) restart_wait(read);
      restart_wait(added);
    }
  }

  void restart_wait(NodeId value) {
    Wait& wait = facts_[value].wait;
    if (std::get<0>(wait) == time_ || graph_[value].is_kept || !graph_[value].is_random) return;
    waiting_.erase(wait);
    const NodeId reader = next_reader(value);
    wait = {time_, reader == kNoStep ? 0 : facts_[reader].depth, value};
    if (reader != kNoStep) waiting_.insert(wait);
  }

  const StepGraph& graph_;
  EagerOrder eager_;
  std::vector<Facts> facts_;
  std::set<Wait> waiting_;
  std::vector<Demand> demands_;  // a stack
  std::uint32_t time_ = 0;
};

// Moves a function of one value to just before its first reader, if the value stays alive anyway or
// has many readers. One die is cheaper to carry than its comparisons with twenty faces.
Order with_functions_late(const StepGraph& graph, const Order& order) {
  constexpr std::size_t kManyReaders = 12;
  std::vector<bool> is_late(graph.size());
  Order result;
  result.reserve(order.size());
  for (const NodeId node : order) {
    const std::span<const NodeId> reads = graph.reads(node);
    if (reads.size() == 1 && !graph[node].is_source && !graph.readers(node).empty()) {
      const NodeId read = reads.front();
      is_late[node] =
          is_late[read] || graph[read].is_kept || graph.readers(read).size() > kManyReaders;
      if (is_late[node]) continue;
    }
    for (NodeId read : reads) {
      const auto start = std::ssize(result);
      for (; is_late[read]; read = graph.reads(read).front()) {
        is_late[read] = false;
        result.push_back(read);
      }
      std::reverse(result.begin() + start, result.end());
    }
    result.push_back(node);
  }
  return result;
}

}  // namespace

void StepOrderer::reorder(Steps& steps, std::span<const ValueId> kept, bool is_loop_body) {
  std::size_t sources = 0;
  for (Step& step : steps) {
    if (step.kind == Step::Kind::kSubproblem) reorder(step.body, {&step.value, 1}, false);
    sources += !step.body.empty() || is_draw(step.instruction.code) ? 1 : 0;
  }
  if (sources < 2) return;

  budget.spend(500 + 80 * steps.size());
  const StepGraph graph(analysis, steps, kept, is_loop_body, node_of);
  Order best(steps.size());
  std::iota(best.begin(), best.end(), 0);
  double least = graph.cost(best);
  const auto consider = [&](double ticks_per_step, const auto& make_order) {
    // The estimate is rough, so a small gain is not trusted.
    constexpr double kClearGain = 0.7;
    const double ticks = ticks_per_step * static_cast<double>(steps.size());
    if (least < ticks) return;
    budget.spend(ticks);
    Order order = with_functions_late(graph, make_order());
    if (const double cost = graph.cost(order); cost < kClearGain * least) {
      least = cost;
      best = std::move(order);
    }
  };
  consider(100, [&] { return order_as_written(graph); });
  consider(250, [&] { return DemandOrder(graph).order(); });
  if (!is_loop_body && least > kVastCost) {
    std::vector<TableGuess> tables(steps.size());
    graph.cost(best, tables);
    for (std::size_t place = 0; place < steps.size(); ++place) {
      steps[best[place]].table = tables[place];
    }
  }
  if (std::ranges::is_sorted(best)) return;

  Steps ordered;
  ordered.reserve(steps.size());
  for (const NodeId node : best) ordered.push_back(std::move(steps[node]));
  steps = std::move(ordered);
}

}  // namespace truehit::exact
