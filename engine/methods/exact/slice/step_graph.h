// The steps of a block as a graph, for choosing the order in which they run.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/methods/exact/slice/slice.h"

namespace truehit::exact {

// A step, which also stands for its results, or a random value from before the block.
using NodeId = std::uint32_t;
using Order = std::vector<NodeId>;

class StepGraph {
 public:
  struct Node {
    bool is_source = false;  // whether it can add rows: it draws, or cuts a continuous value
    bool is_random = false;
    bool is_loop = false;
    bool is_kept = false;    // whether it is read after the block
    NodeId after = kNoStep;  // a step that must come first, though it is not read
    double bits = 0;         // a guess at log2 of the number of its values
  };

  // The steps are the first nodes. `node_of` is scratch space, all kNoStep before and after.
  StepGraph(const Analysis& analysis, const Steps& steps, std::span<const ValueId> kept,
            bool is_loop_body, std::vector<NodeId>& node_of);

  NodeId steps() const { return steps_; }
  NodeId size() const { return static_cast<NodeId>(nodes_.size()); }
  const Node& operator[](NodeId node) const { return nodes_[node]; }

  std::span<const NodeId> reads(NodeId node) const { return reads_.of(node); }
  std::span<const NodeId> readers(NodeId node) const { return readers_.of(node); }  // ascending

  // A guess at the work of running the steps in this order, in rows. Only ratios of it mean much.
  // `tables`, unless empty, gets a guess for each place in the order.
  double cost(const Order& order, std::span<TableGuess> tables = {}) const;

 private:
  // A list of nodes for each node.
  struct Edges {
    std::vector<std::uint32_t> starts{0};
    std::vector<NodeId> ends;

    std::span<const NodeId> of(NodeId node) const {
      return std::span(ends).subspan(starts[node], starts[node + 1] - starts[node]);
    }
  };

  void describe(const Analysis& analysis, const Step& step, NodeId node);
  void find_readers();

  NodeId steps_;
  std::vector<Node> nodes_;
  Edges reads_;
  Edges readers_;
  NodeId last_continuous_ = kNoStep;
};

// Which nodes share a factor, as disjoint sets. Those from before the block start in one.
class FactorSets {
 public:
  explicit FactorSets(const StepGraph& graph);

  NodeId find(NodeId node) {
    while (parent_[node] != node) node = parent_[node] = parent_[parent_[node]];
    return node;
  }

  // Both must be results of find(). The set goes on as `into`.
  void join(NodeId from, NodeId into) { parent_[from] = into; }

 private:
  std::vector<NodeId> parent_;
};

}  // namespace truehit::exact
