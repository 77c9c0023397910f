// Random expressions for generate_rule(). Each number comes with bounds, which keep most rules from
// failing and most comparisons from being constant.
//
// C++ leaves the order of a call's arguments open, but not that of a braced list. So parts that
// use the generator are put together with cat({...}) or in separate statements.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/rule_generator.h"

namespace truehit::test {

std::string cat(std::initializer_list<std::string_view> parts);

struct Term {
  std::string text;
  double low = 0;
  double high = 0;
  bool whole = true;
  bool sure = true;  // if not, the bounds are only typical
};

Term exactly(double value);

// A term that has the value of either `a` or `b`.
Term either(std::string text, const Term& a, const Term& b);

// A list of numbers. Its bounds on length are sure.
struct ListTerm {
  std::string text;
  Term element;  // without a text
  int shortest = 0;
  int longest = 0;
  bool named = false;  // if so, its text can be repeated without drawing again
};

// The name of a list of such lists.
struct Table {
  std::string name;
  ListTerm row;
  int rows = 1;
};

// A function of a list and a number, which returns a list. The list has at most kShortList
// elements, and all the numbers are as for a GeneratedFunction.
struct GeneratedListFunction {
  ListTerm result;  // its text is the function's name
  double paths = 1;
};

// A function of two numbers from kArgument.
struct GeneratedFunction {
  Term result;  // its text is the function's name
  double paths = 1;
};

// The names that an expression may use.
struct Scope {
  std::vector<Term> numbers;
  std::vector<std::string> bools;
  std::vector<std::string> choices;
  std::vector<ListTerm> lists;  // the first is an input
  std::vector<Table> tables;
};

class ExpressionGenerator {
 public:
  static constexpr double kArgument = 40;  // arguments are whole, and at most this far from 0
  static constexpr int kShortList = 4;

  ExpressionGenerator(std::uint64_t seed, const RuleShape& shape)
      : random_(seed), enumerable_(shape.enumerable), pooled_(shape.pooled) {}

  int between(int low, int high);
  bool one_in(int n) { return between(1, n) == 1; }

  template <typename Item>
  Item pick(const std::vector<Item>& items) {
    return items[random_() % items.size()];
  }

  // Charges a draw with this many outcomes, made `passes` times, if the rule can still afford it.
  bool afford(double outcomes);

  Term number(int depth);
  Term draw(int depth);
  std::string condition(int depth);
  std::string choice(int depth);  // "red", "green" or "blue"
  std::string fresh_name(std::string_view stem);

  // "i in LIST", with `high` the list's greatest length. It adds i to the scope and multiplies
  // `passes`, and the caller undoes both.
  Term walked_list(int depth);

  // `term` itself if it is surely of this kind, and otherwise `term` forced to be.
  Term confined(const Term& term, double low, double high, bool whole);

  // list_generator.cpp
  ListTerm list(int depth);
  ListTerm like_draws(int depth);  // a pool, a deal, or a list of one kind of draw
  Table table(int depth);          // with an expression for its name
  Term position(int last, int depth);

  // `list` itself if it surely fits `shape`, and otherwise `list` forced to, or failing that
  // `shape`. Elements need fit only the wholeness of the shape's, and lie within kArgument.
  ListTerm fitted(ListTerm list, const ListTerm& shape);

  // list_read_generator.cpp
  Term list_read(int depth);
  std::string list_condition(int depth);

  Scope scope;
  std::vector<GeneratedFunction> functions;
  std::vector<GeneratedListFunction> list_functions;
  double passes = 1;  // the most times that the code being written can run in a trial
  double paths = 1;   // the most sequences of draws so far

 private:
  Term constant();
  Term name();
  Term whole_between(int low, int high, int depth);
  ListTerm range(int depth);
  ListTerm written_list(int depth);
  Term wide(int depth);
  Term arithmetic(int depth);
  Term function_of_one(int depth);
  Term function_of_more(int depth);
  Term guarded(int depth);
  Term selection(int depth);
  Term call(int depth);
  Term sum(int depth);
  Term continuous_draw(int depth);
  std::string comparison(int depth);
  std::string any(int depth);

  // list_generator.cpp
  struct Generator {
    Term term;         // with the whole text: "E for x in LIST if C"
    int shortest = 0;  // the number of its terms
    int longest = 0;
  };
  Generator generator(const ListTerm& source, bool of_bools, int depth);
  Term function_of_face(const Term& face, int depth);
  std::string test_of_face(const Term& face, int depth);
  Term length(int low, int high, int depth);  // with bounds that the binder can see
  ListTerm plain_list();
  ListTerm pool(int depth);
  ListTerm deal(int depth);
  ListTerm sorted(const ListTerm& source, int depth);
  ListTerm list_selection(int depth);
  ListTerm list_call(int depth);
  ListTerm row(int depth);

  // list_read_generator.cpp
  Term total(const ListTerm& source, int depth);
  Term element(const ListTerm& source, int depth);
  Term picked(const ListTerm& source, int depth);
  Term record_read(int depth);

  std::mt19937_64 random_;
  bool enumerable_;
  bool pooled_;
  int names_ = 0;
};

}  // namespace truehit::test
