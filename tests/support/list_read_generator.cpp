// The expressions of generate_rule() that read a list, and give a number or a bool.
#include <algorithm>
#include <cmath>

#include "tests/support/expression_generator.h"

namespace truehit::test {

Term ExpressionGenerator::list_read(int depth) {
  if (!pooled_ && one_in(8)) return record_read(depth);
  ListTerm source = list(depth - 1);
  if (one_in(2) || source.longest == 0 || (source.shortest == 0 && !source.named)) {
    return total(source, depth);
  }
  const bool may_be_empty = source.shortest == 0;
  source.shortest = std::max(1, source.shortest);
  Term read = one_in(pooled_ ? 12 : 4) ? picked(source, depth) : element(source, depth);
  if (!may_be_empty) return read;
  const Term other = constant();
  return either(cat({"(if len(", source.text, ") > 0 then ", read.text, " else ", other.text, ")"}),
                read, other);
}

// A read that an empty list allows.
Term ExpressionGenerator::total(const ListTerm& source, int depth) {
  const auto most = static_cast<double>(source.longest);
  const auto sum_of = [&](const std::string& terms, const Term& each) -> Term {
    return {cat({"sum(", terms, ")"}), std::min(0.0, each.low * most),
            std::max(0.0, each.high * most), each.whole, false};
  };
  switch (between(0, 7)) {
    case 0: return {cat({"len(", source.text, ")"}), 0, most};
    case 1: return {cat({"len(counts(", source.text, "))"}), 0, most};
    case 2: return sum_of(source.text, source.element);
    case 3:
    case 4: return sum_of(sorted(source, depth).text, source.element);
    default: {
      const Term terms = generator(source, one_in(3), depth).term;
      return sum_of(terms.text, terms);
    }
  }
}

// Of a list that is not empty.
Term ExpressionGenerator::element(const ListTerm& source, int depth) {
  const auto one = [&](std::string text) {
    return either(std::move(text), source.element, source.element);
  };
  const std::string_view extreme = one_in(2) ? "min(" : "max(";
  switch (between(pooled_ && !one_in(4) ? 3 : 0, 7)) {
    case 0:
      if (source.named && afford(source.longest)) {
        return one(cat({source.text, "[randint(1, len(", source.text, "))]"}));
      }
      [[fallthrough]];
    case 1:
      if (source.named) return one(cat({source.text, "[len(", source.text, ")]"}));
      [[fallthrough]];
    case 2: return one(cat({source.text, "[", position(source.shortest, depth).text, "]"}));
    case 3:
      return one(cat({one_in(2) ? "highest(" : "lowest(", source.text, ")[",
                      position(source.shortest, depth).text, "]"}));
    case 4: return {cat({"counts(", source.text, ")[1]"}), 1, static_cast<double>(source.longest)};
    case 5: {
      const Generator terms = generator(source, false, depth);
      if (terms.shortest > 0) {
        return either(cat({extreme, terms.term.text, ")"}), terms.term, terms.term);
      }
      [[fallthrough]];
    }
    case 6: {
      if (!source.named) return one(cat({extreme, source.text, ")"}));
      // This filter is sure to pass an element.
      const std::string each = fresh_name("x");
      return one(cat({extreme, each, " for ", each, " in ", source.text, " if ", each, " > 1 or ",
                      each, " == max(", source.text, "))"}));
    }
    default: return one(cat({extreme, source.text, ")"}));
  }
}

// Of a list that is not empty. Some weights are 0 or fractions, and some are drawn.
Term ExpressionGenerator::picked(const ListTerm& source, int depth) {
  const bool fixed = source.shortest == source.longest;
  const bool weighted = (fixed || source.named) && one_in(2);
  if (!afford(weighted ? std::pow(2, source.longest - 1) : source.longest)) {
    return element(source, depth);
  }
  std::string weights;
  if (weighted && fixed) {
    const int positive = between(0, source.longest - 1);
    for (int i = 0; i < source.longest; ++i) {
      const double least = i == positive ? 0.5 : 0;
      const Term weight =
          one_in(3) ? confined(name(), least, 9, false) : exactly(least + between(0, 3));
      weights += cat({i == 0 ? ", [" : ", ", weight.text});
    }
    weights += "]";
  } else if (weighted) {
    const std::string each = fresh_name("w");
    weights = cat({", [min(abs(", each, "), 9) + 0.25 for ", each, " in ", source.text, "]"});
  }
  return either(cat({"pick(", source.text, weights, ")"}), source.element, source.element);
}

// The input `party` has three records, as generated_inputs() gives them.
Term ExpressionGenerator::record_read(int depth) {
  const std::string each = fresh_name("member");
  if (one_in(4)) {
    return {cat({"sum(", each, ".armour for ", each, " in party if ", each, ".hp > ", name().text,
                 ")"}),
            0, 6, true, false};
  }
  const std::string member =
      one_in(3) && afford(3) ? "pick(party)" : cat({"party[", position(3, depth).text, "]"});
  if (one_in(3)) return {cat({"sum(", member, ".guns)"}), 0, 5};
  return {member + (one_in(2) ? ".hp" : ".armour"), 0, 7};
}

std::string ExpressionGenerator::list_condition(int depth) {
  const ListTerm source = list(depth - 1);
  const std::string_view quantifier = one_in(2) ? "any(" : "all(";
  switch (between(0, 5)) {
    case 0: {
      const Term wanted = one_in(2) ? name() : exactly(std::round(source.element.high) - 1);
      return cat({"(", wanted.text, " in ", source.text, ")"});
    }
    case 1:
      if (source.named) {
        const std::string face = fresh_name("k");
        return cat({quantifier, face, " in ", source.text, " for ", face, " in 1..2)"});
      }
      [[fallthrough]];
    case 2: return cat({"(2 in counts(", source.text, "))"});
    case 3: return cat({quantifier, "[", generator(source, true, depth).term.text, "])"});
    default: return cat({quantifier, generator(source, true, depth).term.text, ")"});
  }
}

}  // namespace truehit::test
