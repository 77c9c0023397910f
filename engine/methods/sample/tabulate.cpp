// The pass tabulate().
#include <algorithm>
#include <array>
#include <bit>
#include <iterator>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "engine/methods/program/evaluate.h"
#include "engine/methods/program/ranges.h"
#include "engine/methods/sample/kernel_choice.h"
#include "engine/methods/sample/optimize.h"

namespace truehit::sample {
namespace {

constexpr std::size_t kMaxConditions = 6;

// Shared operands are counted for each reader, so a table's cost needs a cap.
constexpr std::size_t kMaxCost = 1 << 20;

// A value as a function of some bools.
struct TruthTable {
  std::vector<ValueId> conditions;  // ascending
  std::vector<double> rows;         // bit i of a row's number is conditions[i]
  std::size_t cost = 0;             // of the arithmetic, in bits written for each trial

  // The value in row `row` of a table whose conditions include this one's.
  double in_row(std::span<const ValueId> all, std::size_t row) const {
    std::size_t own_row = 0;
    for (std::size_t i = 0, own = 0; own < conditions.size(); ++i) {
      if (all[i] == conditions[own]) own_row |= ((row >> i) & 1) << own++;
    }
    return rows[own_row];
  }
};

using Rows = std::span<const double>;

// Drops the last condition for as long as it makes no difference.
Rows without_unused_conditions(Rows rows) {
  while (rows.size() > 1 &&
         std::ranges::equal(rows.first(rows.size() / 2), rows.last(rows.size() / 2))) {
    rows = rows.first(rows.size() / 2);
  }
  return rows;
}

// The selects that choose among rows: a binary decision diagram, which shares equal subtrees.
class DecisionDiagram {
 public:
  explicit DecisionDiagram(Rows rows) { add(rows); }

  // Children come before their parents, and the root is last.
  const std::vector<Rows>& nodes() const { return nodes_; }

  std::size_t find(Rows rows) const {
    rows = without_unused_conditions(rows);
    const auto same = [&](Rows node) { return std::ranges::equal(node, rows); };
    return std::ranges::find_if(nodes_, same) - nodes_.begin();
  }

  std::size_t selects() const {
    return std::ranges::count_if(nodes_, [](Rows node) { return node.size() > 1; });
  }

 private:
  void add(Rows rows) {
    rows = without_unused_conditions(rows);
    if (find(rows) < nodes_.size()) return;
    if (rows.size() > 1) {
      add(rows.first(rows.size() / 2));
      add(rows.last(rows.size() / 2));
    }
    nodes_.push_back(rows);
  }

  std::vector<Rows> nodes_;
};

class Tabulator {
 public:
  explicit Tabulator(Program program)
      : old_(std::move(program)), tables_(old_.code.size()), read_as_is_(old_.code.size()) {}

  Program run() {
    for (ValueId id = 0; id < old_.code.size(); ++id) {
      tables_[id] = table_for(id);
      if (tables_[id]) continue;
      for (const ValueId operand : old_[id].operands) read_as_is_[operand] = true;
    }
    for (const ProgramOutput& output : old_.outputs) read_as_is_[output.value] = true;

    return rewriter_.rewrite(old_, [&](ValueId id) -> std::optional<ValueId> {
      const bool wanted = read_as_is_[id] || old_[id].range.is_bool();
      if (!wanted || !tables_[id]) return std::nullopt;
      return select_from(*tables_[id], old_[id]);
    });
  }

 private:
  // A bool is a condition to whatever reads it, even if it has a table of its own.
  const TruthTable* operand_table(ValueId id, TruthTable& storage) const {
    if (old_.is_constant(id)) return &(storage = {{}, {old_.constant(id)}});
    if (old_[id].range.is_bool()) return &(storage = {{id}, {0, 1}});
    return tables_[id] ? &*tables_[id] : nullptr;
  }

  std::optional<TruthTable> table_for(ValueId id) const {
    const Instruction& instruction = old_[id];
    const bool is_select = instruction.code == Code::kSelect;
    if ((!is_select && instruction.code != Code::kOperation) || instruction.may_fail) return {};
    const KernelChoice choice = choose_kernel(old_, id);
    const LaneType type = std::max(choice.type, choice.result);
    if (type == LaneType::kMask) return {};
    TruthTable table{.cost = bits_of(type)};
    std::array<TruthTable, 3> storage;
    std::array<const TruthTable*, 3> operands{};
    for (std::size_t i = 0; i < operands.size(); ++i) {
      operands[i] = operand_table(instruction.operands[i], storage[i]);
      if (operands[i] == nullptr) return {};
      std::vector<ValueId> both;
      std::ranges::set_union(table.conditions, operands[i]->conditions, std::back_inserter(both));
      table.conditions = std::move(both);
      table.cost = std::min(table.cost + operands[i]->cost, kMaxCost);
    }
    if (table.conditions.size() > kMaxConditions) return {};
    table.rows.resize(std::size_t{1} << table.conditions.size());
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      const auto operand = [&](int i) { return operands[i]->in_row(table.conditions, row); };
      table.rows[row] =
          instruction.range.confine(is_select ? operand(operand(0) != 0 ? 1 : 2)
                                              : evaluate(instruction.op, operand(0), operand(1)));
    }
    return table;
  }

  // Appends selects that give the value of `original`, if they cost less than its arithmetic.
  std::optional<ValueId> select_from(const TruthTable& table, const Instruction& original) {
    const DecisionDiagram diagram(table.rows);
    if (diagram.selects() * bits_of(lane_type_for(original.range)) >= table.cost) return {};
    Program& code = rewriter_.program();
    std::vector<ValueId> ids;
    for (const Rows rows : diagram.nodes()) {
      const std::size_t half = rows.size() / 2;
      if (half == 0) {
        ids.push_back(code.append({.range = program::exactly(rows[0])}));
        continue;
      }
      const ValueId condition = rewriter_.new_id(table.conditions[std::countr_zero(half)]);
      const ValueId if_true = ids[diagram.find(rows.last(half))];
      const ValueId if_false = ids[diagram.find(rows.first(half))];
      const bool is_condition = half == 1 && rows[0] == 0 && rows[1] == 1;
      const Instruction select{.code = Code::kSelect,
                               .operands = {condition, if_true, if_false},
                               .guard = rewriter_.new_id(original.guard),
                               .range = program::hull(code[if_true].range, code[if_false].range)};
      ids.push_back(is_condition ? condition : code.append(select));
    }
    return ids.back();
  }

  Program old_;
  std::vector<std::optional<TruthTable>> tables_;
  std::vector<bool> read_as_is_;  // by an output, or an instruction that has no table
  Rewriter rewriter_;
};

}  // namespace

Program tabulate(Program program) {
  const auto selects = [](const Instruction& x) { return x.code == Code::kSelect; };
  if (std::ranges::none_of(program.code, selects)) return program;
  return Tabulator(std::move(program)).run();
}

}  // namespace truehit::sample
