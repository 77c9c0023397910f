#include "tests/support/rule_generator.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "tests/support/expression_generator.h"

namespace truehit::test {
namespace {

constexpr std::string_view kGeneratedInputs = R"(input never: bool = false
input level: int 0..9 = 3
input bonus: real = level / 2
input colour: "red" | "green" | "blue" = "green"
input steps: list of int = [2, 0, level]
input grid: list of list of real = [[0.5, 2], [level], [1, 1, 4]]
input party: list of { hp: int 1..9, guns: list of int = [hp, 1], armour: int = hp - level }
)";

// Of `party`: the second leaves its guns to the default, and the first its armour.
constexpr std::array kParty{7.0, 2.0, 3.0, 1.0, kLeftOut, 4.0, kLeftOut, 2.0, 2.0, 0.0, 0.0};

// Each has at most four sequences of draws.
constexpr auto kFaults =
    std::to_array<std::string_view>({"1 / randint(0, 2)",
                                     "[4, 5][randint(1, 3)]",
                                     "max(k for k in 1..randint(0, 2))",
                                     "sqrt(randint(-1, 1))",
                                     "sum(highest([1, 2], randint(-1, 1)))",
                                     "len(pool(randint(-1, 1), 1))",
                                     "dice(randint(-1, 1), 1)",
                                     "sum(pool(1, randint(0, 1)))",
                                     "if chance(50%) then explode(1) else 0",
                                     "exp(400 * randint(0, 2))",
                                     "pick([k for k in 1..randint(0, 1)])",
                                     "pick([1], [1 for k in 1..randint(1, 2)])",
                                     "randint(1, min(1, randint(0, 2)))",
                                     "pick([1, 2], [randint(-1, 0), 1])",
                                     "pick([1], [randint(0, 1)])",
                                     "sum(1 for k in 1..randint(1, 3) / 2)",
                                     "len(deal(1, [1, randint(-1, 0)]))",
                                     "len(deal(randint(1, 2), [1]))",
                                     "match randint(1, 3) {\n1 => 5\n3 => 7\n}",
                                     "steps[randint(0, 2)]",
                                     "steps[randint(2, 4) / 2]",
                                     "min([k for k in pool(1, 3) if k > 1])"});
constexpr std::uint64_t kSeedsPerFault = 12;

// About how many sequences of an unending draw or loop are above kLeastEnumerableChance.
constexpr double kUnendingPaths = 100;

// Keeps loops in loops from making a trial slow.
constexpr double kMostPasses = 30;

class RuleGenerator {
 public:
  RuleGenerator(std::uint64_t seed, const RuleShape& shape)
      : seed_(seed), shape_(shape), make_(seed, shape) {}

  std::string whole_rule() && {
    const bool fails = seed_ % kSeedsPerFault == 1 && shape_.may_fail && make_.afford(4);
    if (shape_.unending) make_.afford(kUnendingPaths);
    const Scope inputs{.numbers = {{"level", 3, 3}, {"bonus", 1.5, 1.5, false}},
                       .choices = {"colour"},
                       .lists = {{"steps", {"", 0, 3}, 3, 3, true}},
                       .tables = {{"grid", {"", {"", 0.5, 4, false}, 1, 3}, 3}}};
    for (int n = make_.between(0, 2); n > 0; --n) function(inputs);
    if (make_.one_in(3)) list_function(inputs);
    make_.scope = inputs;
    if (shape_.pooled) {
      if (make_.one_in(3)) let(make_.draw(0));
      let_list(make_.like_draws(1));
    } else {
      for (int n = 0; n < 2; ++n) let(make_.draw(n));
    }
    var();
    if (shape_.unending) unending_part();
    const int fault_at = fails ? make_.between(0, shape_.statements) : -1;
    for (int n = 0; n <= shape_.statements; ++n) {
      if (n == fault_at) fault();
      if (n < shape_.statements) statement(2);
    }
    outputs();
    return std::move(text_);
  }

 private:
  struct Variable {
    enum class Kind : std::uint8_t { kNumber, kBool, kChoice, kList, kTable };
    Kind kind;
    Term term;
    ListTerm list;  // what a list, or each list of a table, keeps to
  };

  void line(std::initializer_list<std::string_view> parts) {
    text_ += cat({std::string(2 * indent_, ' '), cat(parts), "\n"});
  }

  void function(const Scope& inputs) {
    constexpr double kMost = ExpressionGenerator::kArgument;
    const std::string name = make_.fresh_name("f");
    make_.scope = inputs;
    make_.scope.numbers.push_back({"a", -kMost, kMost});
    make_.scope.numbers.push_back({"b", -kMost, kMost});
    // Its draws are charged at each call. This leaves it twelve paths.
    const double start = kMaxEnumerablePaths / 12;
    const double paths_outside = std::exchange(make_.paths, start);
    Term result;
    if (make_.one_in(2)) {
      result = make_.number(2);
      line({"fn ", name, "(a, b) = ", result.text});
    } else {
      line({"fn ", name, "(a, b) {"});
      ++indent_;
      let(make_.draw(1));
      var();
      statement(1);
      result = make_.number(1);
      line({"return ", result.text});
      --indent_;
      line({"}"});
      variables_.clear();
    }
    result.text = name;
    make_.functions.push_back({result, std::exchange(make_.paths, paths_outside) / start});
  }

  void list_function(const Scope& inputs) {
    constexpr double kMost = ExpressionGenerator::kArgument;
    const std::string name = make_.fresh_name("g");
    make_.scope = inputs;
    make_.scope.numbers.push_back({"a", -kMost, kMost});
    make_.scope.lists.push_back(
        {"xs", {"", -kMost, kMost}, 0, ExpressionGenerator::kShortList, true});
    const double start = kMaxEnumerablePaths / 12;
    const double paths_outside = std::exchange(make_.paths, start);
    line({"fn ", name, "(xs, a) {"});
    ++indent_;
    if (make_.one_in(2)) {
      var_list(make_.scope.lists.back());
      statement(1);
    }
    ListTerm result = make_.list(1);
    line({"return ", result.text});
    --indent_;
    line({"}"});
    variables_.clear();
    result.text = name;
    result.named = false;
    make_.list_functions.push_back({result, std::exchange(make_.paths, paths_outside) / start});
  }

  void let_list(const ListTerm& value) {
    const std::string name = make_.fresh_name("xs");
    line({"let ", name, " = ", value.text});
    make_.scope.lists.push_back({name, value.element, value.shortest, value.longest, true});
  }

  // One in three may be given a list of any short length.
  void var_list(ListTerm value) {
    const std::string name = make_.fresh_name("vs");
    line({"var ", name, " = ", value.text});
    value = {name, loosened(value.element), value.shortest, value.longest, true};
    if (make_.one_in(3)) {
      value.shortest = 0;
      value.longest = std::max(value.longest, ExpressionGenerator::kShortList);
    }
    make_.scope.lists.push_back(value);
    variables_.push_back({Variable::Kind::kList, {name}, value});
  }

  void var_table() {
    Table table = make_.table(0);
    const std::string name = make_.fresh_name("table");
    line({"var ", name, " = ", std::exchange(table.name, name)});
    table.row.element = loosened(table.row.element);
    make_.scope.tables.push_back(table);
    table.row.text = name + "[1]";
    variables_.push_back({Variable::Kind::kTable, {name}, table.row});
  }

  void list_declaration() {
    if (make_.one_in(5)) return var_table();
    if (make_.one_in(2)) return var_list(make_.list(1));
    let_list(make_.list(make_.between(0, 2)));
  }

  void list_assignment(const ListTerm& list) {
    if (make_.one_in(3) || list.longest == 0) {
      return line({list.text, " = ", make_.fitted(make_.list(1), list).text});
    }
    const int last = list.shortest > 0 ? list.shortest : make_.between(1, list.longest);
    const std::string change =
        cat({list.text, "[", make_.position(last, 1).text, "]",
             make_.pick<std::string_view>({" = ", " += ", " -= "}),
             make_.confined(make_.number(1), -50, 50, list.element.whole).text});
    if (list.shortest > 0) return line({change});
    line({"if len(", list.text, ") >= ", std::to_string(last), " { ", change, " }"});
  }

  // The loop's body draws nothing else, or its sequences would multiply with each pass.
  void unending_part() {
    if (make_.one_in(2)) {
      const std::string sides = std::to_string(make_.between(3, 6));
      return let({cat({"explode(", sides, ")"}), 1, 10, true, false});
    }
    const std::string left = make_.fresh_name("left");
    line({"var ", left, " = ", std::to_string(make_.between(1, 2))});
    line({"while ", left, " > 0 {"});
    make_.passes = kMostPasses;
    block(1);
    make_.passes = 1;
    line({"  ", left, " -= chance(90%)"});
    line({"}"});
  }

  void let(Term value) {
    const std::string name = make_.fresh_name("x");
    line({"let ", name, " = ", value.text});
    value.text = name;
    make_.scope.numbers.push_back(value);
  }

  // A variable's bounds are only typical, since `+=` can carry it past them.
  static Term loosened(const Term& value) {
    return {"", std::min(value.low, -2.0), std::max(value.high, 12.0), value.whole, false};
  }

  void var() {
    const Term value = make_.number(1);
    Term term = loosened(value);
    term.text = make_.fresh_name("v");
    line({"var ", term.text, " = ", value.text});
    make_.scope.numbers.push_back(term);
    variables_.push_back({Variable::Kind::kNumber, term});
  }

  void flag_or_state() {
    const bool flag = make_.one_in(2);
    const std::string name = make_.fresh_name(flag ? "flag" : "state");
    // A state starts from the input, so that it may be compared with every colour.
    line({"var ", name, " = ",
          flag ? make_.condition(1)
               : cat({"if ", make_.condition(0), " then colour else ", make_.choice(0)})});
    (flag ? make_.scope.bools : make_.scope.choices).push_back(name);
    variables_.push_back({flag ? Variable::Kind::kBool : Variable::Kind::kChoice, {name}});
  }

  void assignment() {
    const auto [kind, term, list] = make_.pick(variables_);
    if (kind == Variable::Kind::kList) return list_assignment(list);
    if (kind == Variable::Kind::kTable) {
      return line({term.text, "[", make_.position(2, 1).text,
                   "] = ", make_.fitted(make_.list(0), list).text});
    }
    if (kind == Variable::Kind::kBool) return line({term.text, " = ", make_.condition(1)});
    if (kind == Variable::Kind::kChoice) return line({term.text, " = ", make_.choice(1)});
    // In a loop, a value that is fed back into itself could grow without end.
    const double most = make_.passes == 1 ? 1e15 : make_.one_in(4) ? 40000 : 50;
    const Term value = make_.number(make_.between(0, 2));
    const bool safe = make_.passes == 1 && (value.whole || !term.whole);
    line({term.text, make_.pick<std::string_view>({" = ", " += ", " += ", " -= "}),
          safe ? value.text : make_.confined(value, -most, most, term.whole).text});
  }

  void statement(int depth) {
    const bool may_loop = depth > 0 && make_.passes * 5 <= kMostPasses;
    switch (make_.between(depth > 0 ? 0 : 6, 14)) {
      case 0:
      case 1: return branch(depth);
      case 2:
      case 3: return may_loop ? for_loop(depth) : assignment();
      case 4:
      case 5: return may_loop ? while_loop(depth) : assignment();
      case 6:
      case 7: return let(make_.number(make_.between(1, 3)));
      case 8: return make_.one_in(3) ? var() : flag_or_state();
      case 9:
      case 10: return list_declaration();
      default: return assignment();
    }
  }

  // Every block assigns, so that it has an effect.
  void block(int depth) {
    const Scope outer = make_.scope;
    const std::size_t variables = variables_.size();
    ++indent_;
    for (int n = make_.between(0, 2); n > 0; --n) statement(depth - 1);
    variables_.erase(variables_.begin() + static_cast<std::ptrdiff_t>(variables), variables_.end());
    assignment();
    --indent_;
    make_.scope = outer;
  }

  void branch(int depth) {
    line({"if ", make_.condition(1), " {"});
    block(depth);
    if (make_.one_in(4)) {
      line({"} else if ", make_.condition(1), " {"});
      block(depth);
    }
    if (make_.one_in(2)) {
      line({"} else {"});
      block(depth);
    }
    line({"}"});
  }

  void for_loop(int depth) {
    const double passes_outside = make_.passes;
    line({"for ", make_.walked_list(1).text, " {"});
    block(depth);
    line({"}"});
    make_.scope.numbers.pop_back();
    make_.passes = passes_outside;
  }

  // Counts down, by a step that may be drawn. One loop in five can be cut off, or go on and on.
  void while_loop(int depth) {
    const int most = shape_.enumerable ? 3 : 6;
    const bool cut_off = make_.one_in(5);
    const int limit = make_.between(2, most);
    const std::string left = make_.fresh_name("left");
    const Term start = make_.one_in(2) ? Term{std::to_string(limit)}
                                       : make_.confined(make_.number(1), 0, limit, true);
    line({"var ", left, " = ", start.text});
    make_.scope.numbers.push_back({left, -1, static_cast<double>(limit)});

    // The condition is evaluated once more than the body.
    const double passes_outside = make_.passes;
    make_.passes = passes_outside * (limit + 1);
    const std::string also = make_.one_in(3) ? " and " + make_.condition(0) : "";
    make_.passes = passes_outside * limit;
    std::string step = cut_off ? "0" : "1";
    if (make_.afford(2)) step = cut_off ? "chance(70%)" : "randint(1, 2)";
    const bool ends_soon = !cut_off || (!shape_.enumerable && step != "0");
    const bool has_limit = !ends_soon || make_.one_in(2);
    line({"while ", left, " > 0", also, has_limit ? " limit " + std::to_string(limit) : "", " {"});
    block(depth);
    line({"  ", left, " -= ", step});
    line({"}"});
    make_.passes = passes_outside;
  }

  void fault() {
    line({"let fault = ", kFaults[seed_ / kSeedsPerFault % kFaults.size()]});
    if (make_.one_in(2)) line({"output fault = fault"});
  }

  // A number that depends on each element of a list, and on its place.
  static std::string in_order(const std::string& list) {
    return cat({"sum(k * (", list, "[k] + 1) for k in 1..len(", list, "))"});
  }

  void outputs() {
    for (const Variable& variable : variables_) {
      const std::string& name = variable.term.text;
      if (variable.kind == Variable::Kind::kList) {
        line({"output ", name, " = ", in_order(name)});
      } else if (variable.kind == Variable::Kind::kTable) {
        line({"output ", name, " = ", in_order(name + "[1]"), " - ", in_order(name + "[2]")});
      } else {
        line({"output ", name, " = ", name});
      }
    }
    line({"output rate = ", make_.condition(2)});
    line({"output mean = ", make_.number(2).text});
    if (make_.one_in(2)) line({"output shares = ", make_.choice(1)});
    if (make_.one_in(2))
      line({"output some = ", make_.number(1).text, " given ", make_.condition(1)});
  }

  std::uint64_t seed_;
  RuleShape shape_;
  ExpressionGenerator make_;
  std::string text_{kGeneratedInputs};
  std::size_t indent_ = 0;
  std::vector<Variable> variables_;  // those that may be assigned here
};

}  // namespace

std::string generate_rule(std::uint64_t seed, const RuleShape& shape) {
  return RuleGenerator(seed, shape).whole_rule();
}

std::uint64_t rules_to_try(std::uint64_t usual) {
  const char* asked = std::getenv("TRUEHIT_GENERATED_RULES");
  return asked == nullptr ? usual : std::stoull(asked);
}

Inputs generated_inputs(const Rule& rule) {
  Inputs inputs(rule.inputs.size());
  if (rule.sources.front().text.starts_with(kGeneratedInputs)) {
    inputs.back() = InputValue{.cells = {kParty.begin(), kParty.end()}};
  }
  return inputs;
}

}  // namespace truehit::test
