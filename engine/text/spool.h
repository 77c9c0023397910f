// Room for more than should be held in memory, which lasts no longer than the process.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace truehit {

// Keeps a few megabytes of records in memory, and the rest in a file with no name in the temporary
// folder. Where no file can be made, all stay in memory. A full disk is a SystemError.
class Spool {
 public:
  struct Record {
    std::uint64_t offset = 0;
    std::size_t size = 0;
  };

  Spool() = default;
  ~Spool();
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;

  Record add(std::string_view bytes);
  std::string read(Record record) const;

 private:
  void spill();

  std::string folder_;  // empty until a file is needed
  int descriptor_ = -1;
  std::uint64_t spilled_ = 0;
  std::string held_;  // what follows the file's bytes
};

// A list whose items lie in a spool, which its copies share. An item needs a packed() and an
// unpack(), and is given by value.
template <class Item>
class SpooledList {
 public:
  struct Iterator {
    const SpooledList* list;
    std::size_t place;

    Item operator*() const { return list->at(place); }
    void operator++() { ++place; }
    bool operator==(const Iterator&) const = default;
  };

  // `rank` is for sort_by_rank().
  void push_back(const Item& item, double rank = 0) {
    entries_.push_back({spool_->add(packed(item)), rank});
  }

  // The highest first. Equals keep their order.
  void sort_by_rank() { std::ranges::stable_sort(entries_, std::greater{}, &Entry::rank); }

  // The same items in the order of other ranks.
  SpooledList ranked_by(const std::function<double(const Item&)>& rank) const {
    SpooledList ranked = *this;
    for (std::size_t place = 0; place < size(); ++place)
      ranked.entries_[place].rank = rank(at(place));
    ranked.sort_by_rank();
    return ranked;
  }

  Item at(std::size_t place) const {
    Item item;
    unpack(spool_->read(entries_.at(place).record), item);
    return item;
  }

  std::size_t size() const { return entries_.size(); }
  bool empty() const { return entries_.empty(); }
  Iterator begin() const { return {this, 0}; }
  Iterator end() const { return {this, size()}; }

 private:
  struct Entry {
    Spool::Record record;
    double rank;
  };

  std::shared_ptr<Spool> spool_ = std::make_shared<Spool>();
  std::vector<Entry> entries_;
};

}  // namespace truehit
