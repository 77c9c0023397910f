// A list or a record while a case is being bound: the scalar values that it is made of.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "engine/methods/program/builder.h"

namespace truehit::program {

// `count` elements that all equal `item`. The item is unspecified where the count is 0.
struct Run {
  Value item;
  Value count{1};
};

// A record is a dense list of its fields.
struct List {
  enum class Form : std::uint8_t {
    kDense,    // run i is element i, if the list is that long
    kSparse,   // each count is a bool, as a filter leaves them
    kCounted,  // a count can be any number, as in a pool that is bound face by face
  };

  // How the order of the elements follows from that of the runs.
  enum class Order : std::uint8_t { kSame, kReversed, kLargestFirst, kUnknown };

  std::vector<Run> runs;
  Value length;
  std::size_t capacity = 0;  // bounds the length
  Form form = Form::kDense;
  Order order = Order::kSame;
  // The pool that it comes from, if that was bound face by face. Without one, no list is counted or
  // out of order.
  const Expr* by_face = nullptr;
  std::optional<std::size_t> pool;  // the one whose reads it counts towards
};

// What all the values of a loop's variable have room in.
struct Shape {
  bool is_list = false;
  bool drawn_length = false;
  std::vector<Shape> elements;

  // Makes room for the values of `other` too. Returns whether that changed anything.
  bool widen(const Shape& other);
};

}  // namespace truehit::program
