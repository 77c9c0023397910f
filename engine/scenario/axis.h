// One swept input and the values that it takes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "engine/rule/inputs.h"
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

// Cheap to copy, however many values it has.
class Axis {
 public:
  Axis(std::size_t input, ExactRange range) : input_(input), range_(range) {}
  Axis(std::size_t input, std::vector<InputValue> values)
      : input_(input), listed_(std::make_shared<std::vector<InputValue>>(std::move(values))) {}

  std::size_t input() const { return input_; }  // in Rule::inputs
  std::size_t size() const { return listed_ ? listed_->size() : range_.size; }
  InputValue value(std::size_t i) const { return listed_ ? (*listed_)[i] : InputValue{range_[i]}; }

 private:
  std::size_t input_;
  ExactRange range_;
  std::shared_ptr<const std::vector<InputValue>> listed_;
};

}  // namespace truehit
