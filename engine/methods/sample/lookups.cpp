#include "engine/methods/sample/lookups.h"

#include <algorithm>
#include <cmath>

#include "engine/methods/program/evaluate.h"

namespace truehit::sample {
namespace {

// Costs, in bits of plain arithmetic that take as long.
constexpr std::size_t kPageCost = 24;  // of each 16 entries of a table of 16-bit numbers
constexpr std::size_t kRealLookupCost = 320;
constexpr std::size_t kDivisionCost = 256;
constexpr std::size_t kLoneLaneBits = 8192;

// Shared operands are counted for each reader, so a cost needs a cap.
constexpr std::size_t kMostCost = 1 << 20;

std::size_t cost_of(const KernelChoice& choice) {
  if (choice.kernel == KernelName::kScalarOperator) return kLoneLaneBits;
  const bool divides = choice.kernel == KernelName::kDivide || choice.kernel == KernelName::kSqrt ||
                       choice.kernel == KernelName::kModOfWholes;
  return divides ? kDivisionCost : bits_of(std::max(choice.type, choice.result));
}

bool draws_chance(const Instruction& instruction) {
  return instruction.code == Code::kDraw && instruction.draw == Draw::kChance;
}

}  // namespace

Lookups::Lookups(const Program& program) : program_(program) {
  functions_.reserve(program.code.size());
  for (ValueId id = 0; id < program.code.size(); ++id) functions_.push_back(function_for(id));
}

ValueId Lookups::index_of(ValueId id) const {
  if (functions_[id].index != kFalse) return functions_[id].index;
  const Range& range = program_[id].range;
  const bool is_small =
      lane_type_for(range) == LaneType::kInt16 && range.high - range.low < Table::kMaxSize;
  return is_small ? id : kFalse;
}

double Lookups::in_row(ValueId id, std::size_t row) const {
  if (program_.is_constant(id)) return program_.constant(id);
  if (functions_[id].index != kFalse) return functions_[id].rows[row];
  return program_[id].range.low + static_cast<double>(row);
}

Lookups::Function Lookups::function_for(ValueId id) const {
  const Instruction& instruction = program_[id];
  const Code code = instruction.code;
  const bool is_pure =
      code == Code::kOperation || code == Code::kSelect || code == Code::kAnd || code == Code::kOr;
  if (!is_pure || instruction.may_fail) return {};
  Function function;
  for (const ValueId operand : instruction.operands) {
    if (program_.is_constant(operand)) continue;
    const ValueId index = index_of(operand);
    if (index == kFalse || (function.index != kFalse && index != function.index)) return {};
    function.index = index;
    function.cost += functions_[operand].cost;
  }
  if (function.index == kFalse) return {};
  function.cost = std::min(function.cost + cost_of(choose_kernel(program_, id)), kMostCost);

  const Range& indices = program_[function.index].range;
  function.rows.resize(static_cast<std::size_t>(indices.high - indices.low) + 1);
  for (std::size_t row = 0; row < function.rows.size(); ++row) {
    const double a = in_row(instruction.operands[0], row);
    const double b = in_row(instruction.operands[1], row);
    const double value = code == Code::kOperation ? evaluate(instruction.op, a, b)
                         : code == Code::kAnd     ? a != 0 && b != 0
                         : code == Code::kOr      ? a != 0 || b != 0
                         : a != 0                 ? b
                                                  : in_row(instruction.operands[2], row);
    function.rows[row] = instruction.range.confine(value);
  }
  return function;
}

std::optional<KernelChoice> Lookups::choose(ValueId id) const {
  using enum LaneType;
  const Instruction& instruction = program_[id];
  const bool is_chance = draws_chance(instruction);
  const Function& function = functions_[is_chance ? instruction.operands[0] : id];
  if (function.index == kFalse) return std::nullopt;
  const auto lookup = [&](KernelName kernel, LaneType result) {
    return KernelChoice{kernel, kInt16, result, {Operand{function.index, kInt16}}};
  };
  if (is_chance) return lookup(KernelName::kChanceFromTable, kMask);
  const LaneType type = lane_type_for(instruction.range);
  if (type > kInt16) {
    if (function.cost <= kRealLookupCost) return std::nullopt;
    return lookup(KernelName::kRealFromTable, kReal);
  }
  const std::size_t pages = (function.rows.size() + 15) / 16;
  const std::size_t to_mask = type == kMask ? 2 * bits_of(kInt16) : 0;
  if (function.cost <= pages * kPageCost + to_mask) return std::nullopt;
  return lookup(KernelName::kFromTable, kInt16);
}

Table Lookups::table_for(ValueId id) const {
  const bool is_chance = draws_chance(program_[id]);
  const Function& function = functions_[is_chance ? program_[id].operands[0] : id];
  Table table{.first = static_cast<std::int16_t>(program_[function.index].range.low),
              .size = static_cast<std::uint16_t>(function.rows.size())};
  for (std::size_t i = 0; i < Table::kMaxSize; ++i) {
    const double value = table.values[i] = function.rows[std::min<std::size_t>(i, table.size - 1)];
    const int bits =
        is_chance ? leading_bits(value) : static_cast<int>(std::clamp(value, -32768.0, 32767.0));
    table.low_bytes[i] = static_cast<std::uint8_t>(bits);
    table.high_bytes[i] = static_cast<std::uint8_t>(bits >> 8);
  }
  return table;
}

bool Lookups::has_table(KernelName kernel) {
  return kernel == KernelName::kFromTable || kernel == KernelName::kRealFromTable ||
         kernel == KernelName::kChanceFromTable;
}

}  // namespace truehit::sample
