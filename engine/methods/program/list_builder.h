// Lowers lists to scalar instructions: a drawn index becomes selects, and a sort a network.
//
// Where no trial can get, as after a fault, Value{} stands in for any list or element.
#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "engine/methods/program/hindsight.h"
#include "engine/methods/program/list.h"
#include "engine/methods/tally/outcome.h"
#include "engine/text/error.h"

namespace truehit::program {

// What count_steps() throws, so that a caller that knows the cause can name it.
struct TooManyOperations : InputError {
  explicit TooManyOperations(const InputError& error) : InputError(error) {}
};

class ListBuilder {
 public:
  ListBuilder(const Rule& rule, Builder& builder, Hindsight& hindsight)
      : rule_(rule), builder_(builder), hindsight_(hindsight) {}

  // The place in the rule of what is built from now on, and of its faults.
  ListBuilder& at(Position place) {
    at_ = place;
    return *this;
  }

  // list_builder.cpp
  void count_steps(std::size_t steps, Position place);  // wherever work can multiply
  Value add(List list);
  Value written(std::span<const Value> items);
  Value range(Value low, Value high, const Expr& site);
  const List& read(Value list);
  Value length(Value list) const { return get(list).length; }
  bool is_known(Value value) const;  // in every part
  Value is_present(const List& list, const Run& run);
  Value field(Value record, std::size_t index) const;
  Value element(Value list, Value position);
  Value select(Value condition, Value if_true, Value if_false);
  void check_position(const List& list, Value position);
  void fail_where(Value faulty, ListFault fault, Value a = {}, Value b = {});
  Value item_at(const List& list, Value position);  // without a check
  const List& one_by_one(const List& list);         // dense, but in no order if `list` is in none
  const List& in_order(const List& list);           // dense
  Value with_items(const List& dense, std::span<const Value> items);

  // list_shapes.cpp: a loop's variable as the scalars that the loop carries, and back.
  Shape shape_of(Value value);
  void flatten(Value value, const Shape& shape, std::vector<Value>& scalars, Value present = {1});
  Value unflatten(const Shape& shape, std::span<const Value>& scalars);

  // list_sorts.cpp
  Value sorted(Value list, bool descending, std::optional<Value> keep);
  Value counts(Value list);

  // list_draws.cpp
  Value pool(Value n, Value sides, const Expr& site);
  Value explode(Value sides);
  Value pick(Value list);
  Value pick(Value list, Value weights);
  Value deal(Value n, Value copies, const Expr& site);
  bool has_short_deal() const { return has_short_deal_; }

  // list_faces.cpp
  bool is_by_face(const Expr& site) const { return hindsight_.by_face.contains(&site); }
  Value like_draws(Value n, std::size_t capacity, std::span<const Outcome> table, const Expr& site);
  Value add_pool(List list, const Expr& site);
  std::optional<double> sides_to_redraw(Value list) const;
  void redraw(Value list);  // its only reader makes draws of its own in place of the pool's
  void note_draws_for_each(const List& list);
  void give_up_faces(const Expr& pool);
  void insist_on_order(const List& list);
  void expect_exact_sum(const List& list, Value term);
  std::set<const Expr*> costly_pools() const;

  // What has been taken on trust for the builder's current program, until its ranges are known.
  struct Hopes {
    struct Length {
      Value length;
      std::size_t capacity = 0;
      const Expr* site = nullptr;
    };
    struct Term {
      Value term;
      const Expr* pool = nullptr;
    };
    std::vector<Length> lengths;  // each is within its capacity
    std::vector<Term> terms;      // each adds up exactly, and so in any order
  };
  Hopes& hopes() { return hopes_; }

  // Once the builder has narrowed its ranges, notes each mistake in the hindsight.
  void review();

 private:
  struct Face {
    Value item;
    Value weight;
  };

  // One evaluation of a pool, a deal or a comprehension that draws.
  struct Pool {
    const Expr* site = nullptr;
    Value list;
    std::uint32_t loop = 0;  // as Builder::current_loop()
    std::size_t reads = 0;
    bool sorted = false;
    bool draws_for_each = false;
    bool redrawn = false;
    std::optional<double> sides;  // of a `pool`, if they are known
    Code code = Code::kBinomial;
    std::vector<Face> faces;  // descending, if it is bound face by face
  };

  // list_builder.cpp
  const List& get(Value list) const;
  Value op(Operator op, Value a, Value b = {}) { return builder_.operation(op, a, b, at_); }
  Value is_outside(Value x, Value low, Value high);  // of the whole numbers between them
  List dense(std::span<const Value> items, Value length);
  static std::optional<double> common_difference(const List& list);
  std::size_t capacity_for(Value length, const Expr& site);
  void review_lengths();

  // list_sorts.cpp
  List sort_network(const List& list, bool descending, std::size_t keep);
  bool has_known_faces(const List& list) const;
  List sort_faces(List list, bool descending, std::optional<Value> keep);
  std::vector<Run> groups_of_faces(const List& list);
  std::vector<Run> groups_of_elements(const List& list);

  // list_draws.cpp
  Value roll(Value sides) { return builder_.draw(Draw::kRandint, {1}, sides, at_); }
  Value checked(Value x, double low, std::size_t high, ListFault fault, Value b = {});
  void deal_by_kind(List& hand, std::vector<Value> up_to, bool has_enough);
  void deal_by_place(List& hand, std::span<const Value> up_to);

  // list_faces.cpp
  Value add_faces(Code code, Value n, std::size_t capacity, std::vector<Face> faces,
                  const Expr& site);
  std::vector<Value> weights_after(std::span<const Face> faces);
  const Pool* to_redraw(Value list) const;
  void note_index(const List& list);
  std::optional<List> redraw_sorted(Value list, bool descending, Value keep, std::size_t capacity);
  List draw_first(Code code, Value n, std::span<const Face> faces, Value keep);
  List draw_in_order(Code code, Value n, std::span<const Face> faces, List sorted);

  const Rule& rule_;
  Builder& builder_;
  Hindsight& hindsight_;
  Position at_;
  std::deque<List> lists_;
  List nothing_;
  std::vector<Pool> pools_;
  std::map<const List*, int> indices_;  // how often each sorted pool has been indexed
  Hopes hopes_;
  bool has_short_deal_ = false;
};

}  // namespace truehit::program
