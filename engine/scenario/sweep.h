// The values of a sweep, as a file or the setting `set` gives them, to an axis.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/rule/tree.h"
#include "engine/text/json.h"
#include "engine/text/numbers.h"

namespace truehit {

// The numbers (first + i * step) * 10^exponent / denominator. Adding whole units makes steps of 0.1
// land on 0.3, and steps of 1/3 on 1.
struct ExactRange {
  std::int64_t first = 0;
  std::int64_t step = 1;
  int exponent = 0;
  std::int64_t denominator = 1;
  std::size_t size = 0;

  double operator[](std::size_t i) const {
    return from_units(first + static_cast<std::int64_t>(i) * step, exponent) /
           static_cast<double>(denominator);
  }
};

// One swept input and the values that it takes. Cheap to copy, however many values it has.
class Axis {
 public:
  Axis(std::size_t input, ExactRange range) : input_(input), range_(range) {}
  Axis(std::size_t input, std::vector<InputValue> values)
      : input_(input), listed_(std::make_shared<std::vector<InputValue>>(std::move(values))) {}

  std::size_t input() const { return input_; }  // in Rule::inputs
  std::size_t size() const { return listed_ ? listed_->size() : range_.size; }
  InputValue value(std::size_t i) const { return listed_ ? (*listed_)[i] : InputValue{range_[i]}; }

  bool has(const InputValue& wanted) const;  // quick if it leads

  // Makes other inputs move with this one, which is no list. Each follower has size() values.
  void lead(std::vector<Axis> followers);
  bool leads() const { return places_ != nullptr; }
  const std::vector<Axis>& followers() const { return followers_; }
  void drop_follower(std::size_t input);

  // For an axis that leads: the part of it that has the values of `wanted`, in their order. Throws
  // an InputError for a value that it lacks, since the followers' values are not known there.
  Axis narrowed_to(const Rule& rule, const Axis& wanted) const;

 private:
  std::size_t input_;
  ExactRange range_;
  std::shared_ptr<const std::vector<InputValue>> listed_;
  std::vector<Axis> followers_;
  std::shared_ptr<const std::map<double, std::size_t>> places_;  // of each value, if it leads
};

// A list of values, or {"from", "to", "step"}.
Axis read_axis(const Rule& rule, std::size_t input, JsonValue json);

// "0,8,16", "10..50", "10..50:5", "0..1:1/3" or, for a list input, "[1,2],[3,4]". Nothing if the
// text is a single value.
std::optional<Axis> parse_axis(const Rule& rule, std::size_t input, std::string_view text);

}  // namespace truehit
