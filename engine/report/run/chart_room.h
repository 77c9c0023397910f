// Keeps a page's charts within its budget, and counts those that do not fit.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "engine/report/document/document.h"
#include "engine/text/number_format.h"

namespace truehit::report {

class ChartRoom {
 public:
  // The sections of a page draw on `marks_left` in turn.
  ChartRoom(std::uint64_t& marks_left, std::size_t most_charts)
      : marks_left_(marks_left), most_charts_(most_charts) {}

  void offer(Chart chart, std::uint64_t marks = 0) {
    constexpr std::uint64_t kFewestMarks = 100;  // for any chart's axes and labels
    marks = std::max(marks, kFewestMarks);
    if (marks > marks_left_ || is_full()) return leave_out();
    marks_left_ -= marks;
    blocks_.emplace_back(std::move(chart));
  }

  void leave_out() { ++left_out_; }
  std::size_t size() const { return blocks_.size(); }
  bool is_full() const { return blocks_.size() >= most_charts_; }

  std::vector<Block> finish() {
    if (left_out_ > 0 && !blocks_.empty()) {
      blocks_.emplace_back(
          Paragraph{"Left out: " + counted(left_out_, "more chart") + '.', Tone::kFaint});
    }
    return std::move(blocks_);
  }

 private:
  std::uint64_t& marks_left_;
  std::size_t most_charts_;
  std::vector<Block> blocks_;
  std::uint64_t left_out_ = 0;
};

}  // namespace truehit::report
