// A list that a loop changes is carried as its length, unless that is fixed, and then its elements.
#include <algorithm>
#include <utility>

#include "engine/methods/program/list_builder.h"

namespace truehit::program {

bool Shape::widen(const Shape& other) {
  if (!other.is_list) return false;
  if (!is_list) {
    *this = other;
    return true;
  }
  const bool varies = other.drawn_length || other.elements.size() != elements.size();
  bool changed = (varies && !drawn_length) || other.elements.size() > elements.size();
  drawn_length = drawn_length || varies;
  elements.resize(std::max(elements.size(), other.elements.size()));
  for (std::size_t i = 0; i < other.elements.size(); ++i) {
    changed = elements[i].widen(other.elements[i]) || changed;
  }
  return changed;
}

Shape ListBuilder::shape_of(Value value) {
  if (!value.is_list()) return {};
  const List& list = in_order(read(value));
  count_steps(4 * list.runs.size(), at_);
  Shape shape{.is_list = true,
              .drawn_length = !list.length.is(static_cast<double>(list.runs.size()))};
  shape.elements.reserve(list.runs.size());
  for (const Run& run : list.runs) shape.elements.push_back(shape_of(run.item));
  return shape;
}

// What is absent is carried as 0, so that equal lists are equal states to the solver.
void ListBuilder::flatten(Value value, const Shape& shape, std::vector<Value>& scalars,
                          Value present) {
  if (!shape.is_list) {
    return scalars.push_back(value.is_list() ? Value{} : builder_.select(present, value, {}));
  }
  const List& list = in_order(read(value));
  count_steps(4 * shape.elements.size(), at_);
  if (shape.drawn_length) scalars.push_back(builder_.select(present, list.length, {}));
  for (std::size_t i = 0; i < shape.elements.size(); ++i) {
    const Run run = i < list.runs.size() ? list.runs[i] : Run{.count = {0}};
    flatten(run.item, shape.elements[i], scalars, builder_.both(present, run.count));
  }
}

// Takes what it needs from the front of `scalars`.
Value ListBuilder::unflatten(const Shape& shape, std::span<const Value>& scalars) {
  const auto take = [&] { return std::exchange(scalars, scalars.subspan(1)).front(); };
  if (!shape.is_list) return take();
  const Value length =
      shape.drawn_length ? take() : Value{static_cast<double>(shape.elements.size())};
  std::vector<Value> items;
  items.reserve(shape.elements.size());
  for (const Shape& element : shape.elements) items.push_back(unflatten(element, scalars));
  return add(dense(items, length));
}

}  // namespace truehit::program
