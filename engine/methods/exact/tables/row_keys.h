// Rows of whole numbers, packed into one word each, so that equal rows are found quickly.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/methods/exact/tables/factor.h"

namespace truehit::exact {

using RowKey = std::uint64_t;

// How many rows are worked on at a time, so that they stay in the fastest cache.
inline constexpr std::size_t kBlockRows = 128;

// The tightest range of some cells. It is `whole` only if they can be packed.
Range range_of_cells(std::span<const double> cells);

// Gives each column a field of bits in a key.
class Packing {
 public:
  // Adds a field for any number in `range`. Returns false if there can be none.
  bool add_field(const Range& range);

  int bits() const { return bits_; }

  // Sets a field, which must be empty, in each key.
  void pack(std::size_t field, const double* cells, std::span<RowKey> keys) const;

  std::vector<double> unpack(std::size_t field, std::span<const RowKey> keys) const;

 private:
  struct Field {
    double low = 0;
    int shift = 0;
    RowKey mask = 0;
  };

  std::vector<Field> fields_;
  int bits_ = 0;
};

// Numbers keys in order of first appearance. Short keys index a table, and long ones are hashed.
class KeyIndex {
 public:
  // There will be `rows` keys of `bits` bits, of which about `distinct` differ.
  KeyIndex(int bits, std::size_t rows, std::size_t distinct);

  // Takes up to kBlockRows keys.
  void number(std::span<const RowKey> keys, std::uint32_t* numbers);

  std::span<const RowKey> distinct() const { return {keys_.data(), size_}; }

  // What numbering one more key costs.
  double ticks() const;

 private:
  std::size_t home_of(RowKey key) const;
  std::uint32_t& slot_for(RowKey key);
  void rehash(std::size_t capacity);

  bool is_direct_;
  int slot_bits_;
  std::vector<std::uint32_t> slots_;  // one more than a key's number, or 0 if empty
  std::vector<RowKey> keys_;          // the first `size_` are in use
  std::uint32_t size_ = 0;
};

// Sums the weights of rows with equal keys.
class RowMerger {
 public:
  // Charges for `rows` rows, of which about `distinct` differ. Each of `ids` has a field.
  RowMerger(const Packing& packing, std::vector<ValueId> ids, std::size_t rows,
            std::size_t distinct, Budget& budget);

  // Takes up to kBlockRows rows.
  void add(std::span<const RowKey> keys, const double* weights);

  Factor finish();

 private:
  const Packing& packing_;
  std::vector<ValueId> ids_;
  Budget& budget_;
  KeyIndex index_;
  std::vector<double> sums_;
};

}  // namespace truehit::exact
