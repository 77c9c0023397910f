#include "engine/methods/exact/propagator.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "engine/methods/exact/failure.h"
#include "engine/rule/faults.h"

namespace truehit::exact {

std::size_t Runner::KeyHash::operator()(const std::vector<double>& key) const {
  return std::hash<std::string_view>{}(
      {reinterpret_cast<const char*>(key.data()), key.size() * sizeof(double)});
}

Runner::Runner(const Survey& survey, std::size_t goals, double negligible, double remote,
               Meter& meter)
    : survey_(survey),
      meter_(meter),
      state_(survey.program, survey.values.size(), meter),
      continuum_(survey.program, meter),
      negligible_(negligible),
      remote_(remote),
      findings_(goals) {}

void Runner::run(const Block& steps) {
  for (const Step& step : steps) {
    meter_.spend(25);
    switch (step.kind) {
      case Step::Kind::kInstruction: run_instruction(step); break;
      case Step::Kind::kPart: run_lookup(step); break;
      case Step::Kind::kLoop: run_loop(step); break;
      case Step::Kind::kReport: report(step); break;
    }
    for (const ValueId id : step.drops) state_.forget(id);
  }
}

void Runner::put_back(const Step& step, Table table) {
  table.drop(step.drops);
  state_.put(std::move(table));
}

void Runner::put_back_spread(const Step& step, Table table, std::span<const Shifted> sources) {
  table.drop(step.drops);
  spread(table, step.value, sources, meter_);
  state_.put(std::move(table));
}

void Runner::run_lookup(const Step& step) {
  if (std::ranges::all_of(step.reads, [&](ValueId id) { return state_.is_known(id); })) {
    return state_.set_undrawn(step.value, look_up(step, {.weights = {}}, 0));
  }
  Table table = state_.take(step.reads);
  table.merge(meter_);
  std::vector<Cells> reads;
  for (const ValueId id : step.reads) {
    if (table.find(id)) reads.push_back(state_.cells(table, id));
  }
  const Groups groups = group_rows(reads, table.rows(), meter_);
  meter_.hold(table.bytes());
  std::vector<Distribution*> results;
  results.reserve(groups.first_row.size());
  for (const std::uint32_t row : groups.first_row) results.push_back(&look_up(step, table, row));
  meter_.release(table.bytes());

  std::vector<Shifted> sources(table.rows());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    sources[row].distribution = results[groups.group_of[row]];
  }
  put_back_spread(step, std::move(table), sources);
}

Distribution& Runner::look_up(const Step& step, const Table& table, std::size_t row) {
  meter_.spend(100 + 10 * step.reads.size());
  key_.assign(1, step.value);
  for (const ValueId id : step.reads) {
    key_.push_back(state_.cells(table, id)[row]);
    state_.set_known(id, key_.back());
  }
  if (step.kind == Step::Kind::kPart) key_.front() *= -1;
  if (const auto found = solved_.find(key_); found != solved_.end()) return found->second;

  std::vector<double> key = key_;
  if (step.kind == Step::Kind::kPart) {
    run(step.body);
    if (Distribution* same = state_.undrawn(step.value)) {
      state_.forget(step.value);
      return *same;
    }
  }
  Distribution result =
      step.kind == Step::Kind::kPart ? take_distribution(step.value) : solve_draw(step);
  meter_.spend(800);
  meter_.hold(result.bytes() + sizeof(double) * key.size());
  return solved_.emplace(std::move(key), std::move(result)).first->second;
}

Distribution Runner::solve_draw(const Step& step) {
  const Instruction& draw = step.instruction;
  const double a = state_.known(draw.operands[0]);
  const double b = state_.known(draw.operands[1]);
  if (state_.known(draw.guard) != 0) {
    check_failure(survey_.program, draw, a, b);
    if (can_draw(draw.draw, a, b)) return Distribution::of_draw(draw.draw, a, b, meter_);
  }
  return {{0}, {1}, meter_};
}

// The value must be known or alone.
Distribution Runner::take_distribution(ValueId id) {
  if (state_.is_known(id)) return {{state_.known(id)}, {1}, meter_};
  Table table = state_.take({&id, 1});
  return {std::move(table.columns.front().cells), std::move(table.weights), meter_};
}

void Runner::report(const Step& step) {
  Table table = state_.take(step.reads);
  meter_.spend(6 * table.rows());
  meter_.hold(2 * sizeof(double) * table.rows());
  const Cells values = state_.cells(table, step.instruction.operands[0]);
  const Cells given = state_.cells(table, step.instruction.operands[1]);
  Finding& finding = findings_[step.instruction.index];
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (given[row] == 0) {
      finding.not_given += table.weights[row];
    } else {
      finding.values.push_back(values[row]);
      finding.weights.push_back(table.weights[row]);
    }
  }
  put_back(step, std::move(table));
}

}  // namespace truehit::exact
