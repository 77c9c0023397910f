// Solves a case with its pools face by face where it can, and else an element at a time.
#include <algorithm>
#include <map>
#include <utility>

#include "engine/methods/exact/budget.h"
#include "engine/methods/exact/solve_program.h"
#include "engine/methods/program/pools.h"

namespace truehit {
namespace exact {
namespace {

// The shares of the time left that go to the faces of one term, and to the program by face.
constexpr double kTermShare = 0.25;
constexpr double kByFaceShare = 0.75;

std::optional<Faces> find_faces(Program term, Allowance& allowance) {
  // To the solver, a term is a rule with one number as its output.
  const Rule rule{.sources = term.rule->sources, .outputs = {{.kind = OutputKind::kMean}}};
  term.rule = &rule;
  term.outputs.resize(1);
  try {
    ExactSolution solution = solve_program(term, {true}, kTermShare, allowance);
    ExactOutput& output = solution.outputs.front();
    const bool clean = solution.cut_off == 0 && !output.has_sliver && output.stray_chance == 0;
    if (!clean || output.table.empty() || output.table.size() > kMaxFaces) return std::nullopt;
    return Faces{std::move(output.table), output.left_out};
  } catch (const TrialError&) {
    return std::nullopt;  // whether a trial gets as far as the term is for the whole case to say
  }
}

// The two programs number their loops differently, but a loop's place is the same.
std::vector<double> cuts_by_element(const Program& program, const Program& by_face,
                                    const std::vector<double>& cuts) {
  const auto place = [](const Program& of, std::size_t loop) {
    const Position at = of[of.loops[loop].begin].at;
    return std::pair(at.source, at.offset);
  };
  std::map<std::pair<std::uint32_t, std::uint32_t>, double> highest;
  for (std::size_t i = 0; i < cuts.size(); ++i) {
    double& cut = highest[place(by_face, i)];
    cut = std::max(cut, cuts[i]);
  }
  std::vector<double> result(cuts.empty() ? 0 : program.loops.size());
  for (std::size_t i = 0; i < result.size(); ++i) result[i] = highest[place(program, i)];
  return result;
}

ExactSolution solve_case(const Program& program, std::vector<bool> wanted, Allowance allowance) {
  const FaceFinder finder = [&](Program term) { return find_faces(std::move(term), allowance); };
  const std::optional<Program> by_face =
      program.pools ? bind_by_face(program, finder) : std::nullopt;
  if (!by_face) return solve_program(program, wanted, 1, allowance);

  ExactSolution solution = solve_program(*by_face, wanted, kByFaceShare, allowance);
  solution.cuts = cuts_by_element(program, *by_face, solution.cuts);
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    wanted[i] = wanted[i] && !solution.outputs[i].solved();
  }
  if (std::ranges::count(wanted, true) == 0) return solution;

  // An output that stays unsolved keeps its first reason, which is nearer to what would help.
  ExactSolution by_element = solve_program(program, wanted, 1, allowance);
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (by_element.outputs[i].solved()) solution.outputs[i] = std::move(by_element.outputs[i]);
  }
  if (!solution.cut_off) {
    solution.cut_off = by_element.cut_off;
    solution.cuts = std::move(by_element.cuts);
  }
  return solution;
}

}  // namespace
}  // namespace exact

std::optional<ExactSolution> solve_exactly(const Program& program, const ExactBudget& budget,
                                           const std::atomic<bool>& stop, const MemoryAlert& alert,
                                           std::optional<std::size_t> only_output) {
  std::vector<bool> wanted(program.outputs.size(), !only_output);
  if (only_output) wanted[*only_output] = true;
  try {
    return exact::solve_case(program, std::move(wanted), {budget, stop, alert});
  } catch (const exact::Stopped&) {
    return std::nullopt;
  }
}

}  // namespace truehit
