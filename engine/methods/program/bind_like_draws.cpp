// A comprehension whose terms are independent and alike, such as [explode(10) for i in 1..n], is a
// pool too. The solver finds the faces of one term from a program of its own.
#include <algorithm>
#include <set>
#include <utility>

#include "engine/methods/program/binder.h"

namespace truehit::program {
namespace {

// Adds the slots that `expr` reads and does not set itself.
void find_free_slots(const Expr& expr, std::set<std::uint32_t>& slots) {
  if (expr.kind == ExprKind::kLocal) slots.insert(expr.index);
  for (const Expr& operand : expr.operands) find_free_slots(operand, slots);
  if (is_generator(expr.kind) || expr.kind == ExprKind::kReplace) slots.erase(expr.index);
}

}  // namespace

bool Binder::draws_for_each(const Expr& generator) {
  return std::any_of(generator.operands.begin() + 1, generator.operands.end(),
                     [&](const Expr& operand) { return makes_draws(operand); });
}

bool Binder::makes_draws(const Expr& expr) {
  ++hindsight_.steps;
  if (expr.kind == ExprKind::kDraw) return true;
  if (expr.kind == ExprKind::kListCall && traits(expr.list_function).draws) return true;
  if (std::ranges::any_of(expr.operands, [&](const Expr& each) { return makes_draws(each); })) {
    return true;
  }
  if (expr.kind != ExprKind::kCall) return false;
  function_draws_.resize(rule_.functions.size());
  std::optional<bool>& draws = function_draws_[expr.index];
  const Function& function = rule_.functions[expr.index];
  if (!draws) draws = makes_draws(function.body) || makes_draws(function.result);
  return *draws;
}

// A `while` counts as a draw, since whether it is run at all decides whether it can cut a trial
// off.
bool Binder::makes_draws(const std::vector<Statement>& statements) {
  return std::ranges::any_of(statements, [&](const Statement& statement) {
    return statement.kind == StatementKind::kWhile || makes_draws(statement.value) ||
           makes_draws(statement.body) || makes_draws(statement.otherwise);
  });
}

// The terms are alike if they read nothing drawn but, at most, their own die of a `pool` that has
// no other reader.
std::optional<Value> Binder::like_draws(const Expr& comprehension, Value list) {
  if (!lists_.is_by_face(comprehension) || comprehension.operands.size() > 2) return std::nullopt;
  std::set<std::uint32_t> slots;
  find_free_slots(comprehension.operands[1], slots);
  const bool reads_die = slots.erase(comprehension.index) > 0;
  const std::optional<double> sides = reads_die ? lists_.sides_to_redraw(list) : std::nullopt;
  const auto is_known = [&](std::uint32_t index) { return lists_.is_known(slot(index)); };
  if ((reads_die && !sides) || !std::ranges::all_of(slots, is_known)) return std::nullopt;

  const std::optional<Faces> faces = faces_of_term(comprehension, sides);
  if (!faces) return std::nullopt;
  const List& elements = lists_.read(list);
  if (reads_die) lists_.redraw(list);
  left_out_ += faces->left_out * static_cast<double>(elements.capacity) * builder_.most_runs();
  return lists_.at(comprehension.at)
      .like_draws(elements.length, elements.capacity, faces->table, comprehension);
}

std::optional<Faces> Binder::faces_of_term(const Expr& comprehension, std::optional<double> sides) {
  Builder outer = std::exchange(builder_, Builder(rule_, Draws::kNeeded));
  ListBuilder::Hopes outer_hopes = std::exchange(lists_.hopes(), {});
  const double outer_left_out = std::exchange(left_out_, 0);
  if (sides) {
    slot(comprehension.index) = builder_.draw(Draw::kRandint, {1}, {*sides}, comprehension.at);
  }
  builder_.set_output(0, bind(comprehension.operands[1]), {1});
  Program term = finish();
  builder_ = std::move(outer);
  lists_.hopes() = std::move(outer_hopes);
  const double left_out = std::exchange(left_out_, outer_left_out);

  if (hindsight_.mistake) return std::nullopt;
  std::optional<Faces> faces = (*find_faces_)(std::move(term));
  if (faces) faces->left_out += left_out;
  return faces;
}

}  // namespace truehit::program
