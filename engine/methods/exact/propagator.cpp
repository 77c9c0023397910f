#include "engine/methods/exact/propagator.h"

#include <algorithm>
#include <utility>

#include "engine/methods/exact/slice/forecast.h"
#include "engine/methods/exact/tables/face_count.h"
#include "engine/methods/program/evaluate.h"
#include "engine/rule/faults.h"

namespace truehit::exact {

Propagator::Propagator(const Analysis& analysis, std::size_t goals, double max_tail,
                       double prune_below, Budget& budget, std::vector<PeakStep>& peaks)
    : analysis_(analysis),
      budget_(budget),
      joint_(analysis.program, analysis.values.size() + 1, budget),
      stretch_(analysis.program, joint_, budget),
      continuous_(analysis.program, budget),
      max_tail_(max_tail),
      prune_below_(prune_below),
      neglected_(analysis.program.left_out),
      recorded_(goals),
      peaks_(peaks),
      cuts_(analysis.program.loops.size()) {}

void Propagator::run_step(const Step& step, Ahead& ahead) {
  budget_.spend(25);
  switch (step.kind) {
    case Step::Kind::kInstruction: run_instruction(step, ahead); break;
    case Step::Kind::kSubproblem:
      run_lookup(step, ahead);
      stray_chance_ += subproblem_strays_[step.value];
      break;
    case Step::Kind::kLoop: run_loop(step); break;
    case Step::Kind::kRecord: record(step); break;
  }
  for (const ValueId id : step.drops) joint_.forget(id);
  if (detail_ != Detail::kMoments) return;
  for (const Step& done : Ahead(&step, ahead.data())) condense_results(done);
}

// Forecasts from each table that is larger by half than the last, so that there are few forecasts.
void Propagator::look_ahead(Ahead ahead) {
  const Step& step = ahead.front();
  if (step.table.next_reader == 0 || step.value == kFalse || detail_ == Detail::kMoments) return;
  for (const ValueId id : step.reads) {
    const Factor* factor = joint_.factor_of(id);
    if (!factor || 2 * factor->rows() < 3 * forecast_rows_) continue;
    forecast_rows_ = factor->rows();
    forecast(ahead, static_cast<double>(forecast_rows_), budget_);
  }
}

void Propagator::run(std::span<const Step> steps) {
  const Program& program = analysis_.program;
  // An instruction with no place of its own, such as a select after an `if`, takes the last one.
  Position place;
  for (Ahead ahead = steps; !ahead.empty();) {
    const Step& step = ahead.front();
    const bool has_place = step.value < program.code.size() && program[step.value].at.length > 0;
    if (has_place) place = program[step.value].at;
    try {
      look_ahead(ahead);
      if (!run_projected(ahead)) run_step(step, ahead = ahead.subspan(1));
    } catch (OverBudget& excess) {
      const bool is_placed = has_place || step.kind == Step::Kind::kInstruction;
      if (is_placed && excess.step.length == 0) excess.step = place;
      if (step.loop) excess.loop = program[program.loops[step.loop->index].begin].at;
      if (!excess.table) excess.table = joint_.largest_table().values();
      throw;
    }
    if (budget_.peak() > peak_) {
      peak_ = budget_.peak();
      if (has_place) peaks_.push_back({step.value, peak_});
    }
  }
}

// The merged factor of the step's guard and operands, less those already taken as distributions.
Factor Propagator::take_reads(const Step& step) {
  Factor factor = joint_.take(step.reads);
  factor.merge(budget_);
  return factor;
}

void Propagator::put_back(const Step& step, Factor factor) {
  factor.drop(step.drops);
  joint_.put(std::move(factor));
}

void Propagator::put_back_mixture(const Step& step, Factor factor,
                                  std::span<const Shifted> sources) {
  factor.drop(step.drops);
  factor.add_mixture(step.value, sources, budget_);
  joint_.put(std::move(factor));
}

void Propagator::run_lookup(const Step& step, Ahead& ahead) {
  if (std::ranges::all_of(step.reads, [&](ValueId id) { return joint_.is_known(id); })) {
    return joint_.set_undrawn(step.value, look_up(step, {.weights = {}}, 0));
  }
  Factor factor = take_reads(step);
  std::vector<Cells> reads;
  for (const ValueId id : step.reads) {
    if (factor.find(id)) reads.push_back(joint_.cells(factor, id));
  }
  const Groups groups = group_rows(reads, factor.rows(), budget_);
  budget_.hold(factor.bytes());
  std::vector<Distribution*> results;
  results.reserve(groups.first_row.size());
  for (const std::uint32_t row : groups.first_row) results.push_back(&look_up(step, factor, row));
  budget_.release(factor.bytes());

  std::vector<Shifted> sources(factor.rows());
  double outcomes = 0;
  for (std::size_t row = 0; row < factor.rows(); ++row) {
    sources[row].distribution = results[groups.group_of[row]];
    outcomes += static_cast<double>(sources[row].distribution->size());
  }
  describe_table(factor, step.value, *std::ranges::max(results, {}, &Distribution::size), outcomes);
  if (is_mixture_cheaper(step, factor, outcomes))
    return put_back_mixture(step, std::move(factor), sources);
  stretch_.start(factor, step.value);
  stretch_.drop(step.drops);
  extend_stretch(ahead);
  stretch_.run_after_draw(sources);
  joint_.put(std::move(factor));
}

// A mixture sums the many outcomes of rows that have become equal far faster than a stretch can.
bool Propagator::is_mixture_cheaper(const Step& step, const Factor& factor, double outcomes) {
  if (outcomes < 4 * static_cast<double>(factor.rows())) return false;
  std::vector<Cells> staying;
  for (const Column& column : factor.columns) {
    if (!step.is_last_to_read(column.id)) staying.push_back({column.cells.data(), 1});
  }
  if (staying.size() == factor.columns.size()) return false;
  return 2 * group_rows(staying, factor.rows(), budget_).first_row.size() <= factor.rows();
}

void Propagator::describe_table(const Factor& factor, ValueId drawn, const Distribution& widest,
                                double rows) {
  LargestTable& table = joint_.largest_table();
  if (!table.is_replaced_by(rows)) return;
  table.add(factor);
  table.add(drawn, widest);
}

Distribution& Propagator::look_up(const Step& step, const Factor& factor, std::size_t row) {
  budget_.spend(100 + 10 * step.reads.size());
  key_.assign(1, step.value);
  for (const ValueId id : step.reads) {
    key_.push_back(joint_.cells(factor, id)[row]);
    joint_.set_known(id, key_.back());
  }
  if (step.kind == Step::Kind::kSubproblem) key_.front() *= -1;
  if (const auto found = memo_.find(key_); found != memo_.end()) return found->second;

  std::vector<double> key = key_;
  if (step.kind == Step::Kind::kSubproblem) {
    const double outer = std::exchange(stray_chance_, 0);
    run(step.body);
    double& highest = subproblem_strays_[step.value];
    highest = std::max(highest, std::exchange(stray_chance_, outer));
    if (Distribution* same = joint_.undrawn(step.value)) {
      joint_.forget(step.value);
      return *same;
    }
  }
  Distribution result =
      step.kind == Step::Kind::kSubproblem ? take_distribution(step.value) : solve_draw(step);
  budget_.spend(800);
  budget_.hold(result.bytes() + sizeof(double) * key.size());
  return memo_.emplace(std::move(key), std::move(result)).first->second;
}

Distribution Propagator::solve_draw(const Step& step) {
  const Instruction& draw = step.instruction;
  const double a = joint_.known(draw.operands[0]);
  const double b = joint_.known(draw.operands[1]);
  if (joint_.known(draw.guard) != 0) {
    if (is_face_count(draw.code)) {
      return face_count(draw.code, a, b, joint_.known(draw.operands[2]), budget_);
    }
    check_failure(analysis_.program, draw, a, b);
    // 0.7 + 0.2 + 0.1 falls short of 1 by a last bit.
    has_sliver_ = has_sliver_ || (draw.draw == Draw::kChance && a < 1 && a > 1 - 0x1p-51);
    try {
      if (can_draw(draw.draw, a, b)) return Distribution::of_draw(draw.draw, a, b, budget_);
    } catch (OverBudget& excess) {
      // No table is to blame for a draw that is too large for any table to matter.
      if (excess.needed >
          2 * (excess.is_memory ? static_cast<double>(budget_.held()) : budget_.spent())) {
        excess.table.emplace();
      }
      throw;
    }
  }
  return {{0}, {1}, budget_};
}

// The value must be known, or independent of all others.
Distribution Propagator::take_distribution(ValueId id) {
  if (joint_.is_known(id)) return {{joint_.known(id)}, {1}, budget_};
  Factor factor = joint_.take({&id, 1});
  return {std::move(factor.columns.front().cells), std::move(factor.weights), budget_};
}

void Propagator::record(const Step& step) {
  Factor factor = joint_.take(step.reads);
  budget_.spend(6 * factor.rows());
  budget_.hold(2 * sizeof(double) * factor.rows());
  const Cells values = joint_.cells(factor, step.instruction.operands[0]);
  const Cells given = joint_.cells(factor, step.instruction.operands[1]);
  WeightedValues& recorded = recorded_[step.instruction.index];
  for (std::size_t row = 0; row < factor.rows(); ++row) {
    if (given[row] == 0) {
      recorded.not_given += factor.weights[row];
    } else {
      recorded.values.push_back(values[row]);
      recorded.weights.push_back(factor.weights[row]);
    }
  }
  put_back(step, std::move(factor));
}

}  // namespace truehit::exact
