// A case to roll, and the three things that every row of the sampler's benchmarks times: the
// sampler, a plain loop, and the floor of random bits.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "engine/methods/sample/plan.h"
#include "engine/methods/tally/tally.h"
#include "engine/scenario/scenario.h"

namespace truehit::bench {

struct Workload {
  Scenario scenario;
  std::string_view output;  // the one whose mean the plain loop gives
  double (*plain_loop)(std::uint64_t trials);
  std::uint64_t trials;
  std::size_t case_index = 0;
};

// Each of its runs does the workload's trials once, on one thread.
class Contenders {
 public:
  explicit Contenders(const Workload& workload);  // which must outlive it

  void run_sampler();
  void run_plain_loop();

  // Only generates as many random words as run_sampler() took: the least that it could cost.
  void run_floor() const;

  // Throws unless the sampler and the plain loop gave the same mean, within chance.
  void check_means() const;

  // Of one trial, given the seconds of a run.
  double nanoseconds(double seconds) const;

  // "32 bits, 0.10 ns", given the seconds of run_floor().
  std::string describe_floor(double seconds) const;

 private:
  const Workload& workload_;
  Program program_;
  sample::Plan plan_;
  Tally tally_;
  std::uint64_t words_ = 0;
  double plain_mean_ = 0;
};

}  // namespace truehit::bench
