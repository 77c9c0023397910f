// How far a long command has come, on standard error if that is a terminal.
#pragma once

#include <chrono>
#include <string_view>

#include "engine/evaluate/control.h"

namespace truehit::cli {

class ProgressBar {
 public:
  ProgressBar();
  ~ProgressBar() { erase(); }
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void show(const Progress& progress);

  // Call before `text` goes to standard output, which may be the same terminal.
  void make_way_for(std::string_view text);

  void erase();

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool is_wanted_;
  bool shares_terminal_;
  bool is_mid_line_ = false;
  bool is_shown_ = false;
};

}  // namespace truehit::cli
