// The expressions of generate_rule() that give a list.
#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/text/numbers.h"
#include "tests/support/expression_generator.h"

namespace truehit::test {
namespace {

// A list that has the value of either `a` or `b`.
ListTerm either_list(std::string text, const ListTerm& a, const ListTerm& b) {
  return {std::move(text), either("", a.element, b.element), std::min(a.shortest, b.shortest),
          std::max(a.longest, b.longest)};
}

ListTerm list_of(std::string text, const Term& element, const Term& length) {
  return {std::move(text), element, static_cast<int>(length.low), static_cast<int>(length.high)};
}

}  // namespace

ListTerm ExpressionGenerator::list(int depth) {
  if (depth < 0 || (scope.lists.size() > 1 && one_in(2))) return plain_list();
  switch (between(0, 11)) {
    case 0: return pooled_ ? plain_list() : written_list(depth);
    case 1:
    case 2: return pooled_ && !one_in(4) ? plain_list() : like_draws(depth);
    case 3:
    case 4: return sorted(list(depth - 1), depth);
    case 5: {
      const ListTerm source = list(depth - 1);
      return {cat({"counts(", source.text, ")"}),
              {"", 1, std::max(1.0, static_cast<double>(source.longest))},
              std::min(1, source.shortest),
              source.longest};
    }
    case 6: return list_selection(depth);
    case 7: return list_call(depth);
    case 8: return pooled_ ? plain_list() : row(depth);
    default: {
      const ListTerm source = !pooled_ && one_in(3) ? range(depth) : list(depth - 1);
      const Generator made = generator(source, false, depth);
      return {cat({"[", made.term.text, "]"}), made.term, made.shortest, made.longest};
    }
  }
}

// Mostly not the input, which is the same in every trial. A pooled rule mostly reads its first
// list.
ListTerm ExpressionGenerator::plain_list() {
  const int last = static_cast<int>(scope.lists.size()) - 1;
  if (last == 0 && !one_in(4)) return written_list(0);
  if (last > 0 && pooled_ && !one_in(3)) return scope.lists[1];
  return scope.lists[between(last == 0 || one_in(8) ? 0 : 1, last)];
}

Term ExpressionGenerator::length(int low, int high, int depth) {
  if (low == high || one_in(2)) return exactly(between(low, high));
  const std::string ends = cat({std::to_string(low), ", ", std::to_string(high), ")"});
  const bool drawn = one_in(2) && afford(high - low + 1);
  return {drawn ? "randint(" + ends : cat({"clamp(floor(", number(depth - 1).text, "), ", ends}),
          static_cast<double>(low), static_cast<double>(high)};
}

Term ExpressionGenerator::position(int last, int depth) {
  return length(1, last, depth);
}

ListTerm ExpressionGenerator::range(int depth) {
  const Term low = one_in(4) ? length(-1, 1, depth) : exactly(1);
  const Term high = length(one_in(3) ? 0 : 2, enumerable_ ? 3 : 5, depth);
  return list_of(
      cat({low.text, "..", high.text}), {"", low.low, std::max(low.low, high.high)},
      {"", std::max(0.0, high.low - low.high + 1), std::max(0.0, high.high - low.low + 1)});
}

ListTerm ExpressionGenerator::written_list(int depth) {
  const int count = between(1, kShortList);
  Term all = number(depth - 1);
  for (int i = 1; i < count; ++i) {
    const Term next = one_in(2) ? constant() : name();
    all = either(cat({all.text, ", ", next.text}), all, next);
  }
  return {cat({"[", all.text, "]"}), all, count, count};
}

ListTerm ExpressionGenerator::like_draws(int depth) {
  if (!one_in(3)) return one_in(2) ? pool(depth) : deal(depth);
  const Term n = length(one_in(3) ? 0 : 2, kShortList, depth);
  const Term sides = one_in(4) ? confined(name(), 1, 3, true) : exactly(3);
  const Term each = pick<Term>({{cat({"randint(1, ", sides.text, ")"}), 1, 3},
                                {"randint(-1, 1)", -1, 1},
                                {"randint(0, 2) / 10", 0, 0.2, false},
                                {"dice(2, 2)", 2, 4},
                                {"chance(30%) + 0", 0, 1},
                                {"(if chance(25%) then 0 else randint(1, 2))", 0, 2},
                                {"pick([1, 2.5, 1])", 1, 2.5, false},
                                {"pick([4, 1, 2], [1, 2, 5])", 1, 4}});
  if (!afford(std::pow(4, n.high))) return plain_list();
  return list_of(cat({"[", each.text, " for ", fresh_name("i"), " in 1..", n.text, "]"}), each, n);
}

ListTerm ExpressionGenerator::pool(int depth) {
  const int most = enumerable_ ? between(2, pooled_ ? 5 : 3) : passes == 1 ? 12 : kShortList;
  const Term n = length(one_in(3) ? 0 : 2, most, depth);
  const Term sides = length(one_in(4) ? 1 : 2, enumerable_ ? (most < 5 ? 4 : 3) : 10, depth);
  if (!afford(std::pow(sides.high, n.high))) return plain_list();
  return list_of(cat({"pool(", n.text, ", ", sides.text, ")"}), {"", 1, sides.high}, n);
}

ListTerm ExpressionGenerator::deal(int depth) {
  const int kinds = between(2, enumerable_ ? 3 : 8);
  Term cards = exactly(between(1, enumerable_ ? 2 : 4));
  if (one_in(3)) {
    cards = {cat({cards.text, " for ", fresh_name("k"), " in 1..", std::to_string(kinds)}),
             cards.low * kinds, cards.low * kinds};
  } else {
    for (int kind = 1; kind < kinds; ++kind) {
      const Term copies = one_in(3) ? length(0, 2, depth) : exactly(between(0, 3));
      cards = {cat({cards.text, ", ", copies.text}), cards.low + copies.low,
               cards.high + copies.high};
    }
  }
  const int most = std::min(static_cast<int>(cards.low), enumerable_ ? (pooled_ ? 4 : 2) : 6);
  const Term n = length(one_in(3) ? 0 : std::min(2, most), most, depth);
  double orders = 1;
  for (int dealt = 0; dealt < n.high; ++dealt) orders *= cards.high - dealt;
  if (!afford(orders)) return plain_list();
  return list_of(cat({"deal(", n.text, ", [", cards.text, "])"}),
                 {"", 1, static_cast<double>(kinds)}, n);
}

ListTerm ExpressionGenerator::sorted(const ListTerm& source, int depth) {
  const std::string call = cat({one_in(2) ? "highest(" : "lowest(", source.text});
  if (one_in(4)) return {call + ")", source.element, source.shortest, source.longest};
  const Term keep = length(one_in(5) ? 0 : 1, one_in(4) ? source.longest + 1 : 3, depth);
  return {cat({call, ", ", keep.text, ")"}), source.element,
          std::min(source.shortest, static_cast<int>(keep.low)),
          std::min(source.longest, static_cast<int>(keep.high))};
}

ListTerm ExpressionGenerator::list_selection(int depth) {
  const ListTerm a = list(depth - 1);
  const ListTerm b = one_in(6) ? ListTerm{"[]", a.element} : list(depth - 1);
  if (one_in(2)) {
    return either_list(cat({"(if ", condition(depth - 1), " then ", a.text, " else ", b.text, ")"}),
                       a, b);
  }
  return either_list(cat({"match ", choice(depth - 1), " {\n\"red\", \"blue\" => ", a.text,
                          "\n\"green\" => ", b.text, "\n}"}),
                     a, b);
}

ListTerm ExpressionGenerator::list_call(int depth) {
  if (list_functions.empty()) return sorted(list(depth - 1), depth);
  GeneratedListFunction function = pick(list_functions);
  if (!afford(function.paths)) return plain_list();
  function.result.text += cat({"(", fitted(list(depth - 1), {.longest = kShortList}).text, ", ",
                               confined(number(depth - 1), -kArgument, kArgument, true).text, ")"});
  return function.result;
}

Table ExpressionGenerator::table(int depth) {
  if (one_in(2)) {
    const ListTerm a = list(depth);
    const ListTerm b = list(depth);
    return {cat({"[", a.text, ", ", b.text, "]"}), either_list("", a, b), 2};
  }
  const std::string counter = fresh_name("i");
  scope.numbers.push_back({counter, 1, 2});
  passes *= 2;
  const ListTerm each = list(depth);
  passes /= 2;
  scope.numbers.pop_back();
  return {cat({"[", each.text, " for ", counter, " in 1..2]"}), either_list("", each, each), 2};
}

// One list of a table, or a list that is made from all of them.
ListTerm ExpressionGenerator::row(int depth) {
  const Table from = pick(scope.tables);
  ListTerm one = from.row;
  if (one_in(3)) {
    const std::string each = fresh_name("row");
    return {cat({"[len(", each, ") for ", each, " in ", from.name, "]"}),
            {"", 0, static_cast<double>(one.longest)},
            from.rows,
            from.rows};
  }
  one.text = one_in(3) && afford(from.rows)
                 ? cat({"pick(", from.name, ")"})
                 : cat({from.name, "[", position(from.rows, depth).text, "]"});
  return one;
}

ListTerm ExpressionGenerator::fitted(ListTerm list, const ListTerm& shape) {
  if (list.shortest < shape.shortest) return shape;
  if (list.longest > shape.longest) {
    list.text = cat({"lowest(", list.text, ", ", std::to_string(shape.longest), ")"});
  }
  list.element.text = fresh_name("x");
  const Term element = confined(list.element, -kArgument, kArgument, shape.element.whole);
  if (element.text != list.element.text) {
    list.text = cat({"[", element.text, " for ", list.element.text, " in ", list.text, "]"});
  }
  return {list.text, element, shape.shortest, shape.longest};
}

// Terms and filters mostly read only the element, as those do that ignore a pool's order.
ExpressionGenerator::Generator ExpressionGenerator::generator(const ListTerm& source, bool of_bools,
                                                              int depth) {
  Term face = source.element;
  face.text = fresh_name("x");
  const double passes_before = std::exchange(passes, passes * std::max(1, source.longest));
  scope.numbers.push_back(face);
  Term term = of_bools ? Term{test_of_face(face, depth), 0, 1} : function_of_face(face, depth);
  const std::string filter = one_in(3) ? " if " + test_of_face(face, depth) : "";
  scope.numbers.pop_back();
  passes = passes_before;
  term.text += cat({" for ", face.text, " in ", source.text, filter});
  return {term, filter.empty() ? source.shortest : 0, source.longest};
}

Term ExpressionGenerator::function_of_face(const Term& face, int depth) {
  const auto scaled = [&](std::string_view how, double factor) -> Term {
    const auto [low, high] = std::minmax({face.low * factor, face.high * factor});
    return {cat({"(", face.text, how, ")"}), low, high, face.whole && factor == std::floor(factor),
            face.sure};
  };
  switch (between(0, 9)) {
    case 0: return scaled(" * -2", -2);
    case 1: return scaled(" / 4", 0.25);
    case 2: return scaled(" * 0.1", 0.1);  // whose sums depend on their order
    case 3: return {cat({"(", test_of_face(face, depth), " + 0)"}), 0, 1};
    case 4: {
      const Term other = name();
      return either(cat({"max(", face.text, ", ", other.text, ")"}), face, other);
    }
    case 5: {
      const Term other = constant();
      return either(
          cat({"(if ", test_of_face(face, depth), " then ", other.text, " else ", face.text, ")"}),
          face, other);
    }
    case 6:
    case 7: return number(depth - 1);
    default: return face;
  }
}

std::string ExpressionGenerator::test_of_face(const Term& face, int depth) {
  if (one_in(4)) return condition(depth - 1);
  const double middle = std::round(face.low + (face.high - face.low) * between(2, 8) / 10);
  return cat({"(", face.text, pick<std::string_view>({" >= ", " >= ", " < ", " == ", " != "}),
              one_in(4) ? name().text : number_text(middle), ")"});
}

}  // namespace truehit::test
