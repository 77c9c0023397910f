#include "benchmarks/workload.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include "engine/methods/program/bind.h"
#include "engine/methods/sample/kernels.h"
#include "engine/methods/sample/machine.h"
#include "engine/methods/sample/optimize.h"

namespace truehit::bench {

Contenders::Contenders(const Workload& workload)
    : workload_(workload),
      program_(sample::optimize(bind_case(
          *workload.scenario.rule, workload.scenario.make_case(workload.case_index).inputs))),
      plan_(sample::make_plan(program_)) {}

void Contenders::run_sampler() {
  const std::atomic<bool> stop = false;
  sample::Machine machine(program_, plan_, stop);
  tally_ = machine.roll({}, {0, workload_.trials}).value();
  words_ = machine.words_generated();
}

void Contenders::run_plain_loop() {
  plain_mean_ = workload_.plain_loop(workload_.trials);
}

void Contenders::run_floor() const {
  sample::Stream stream;
  stream.seed({}, 0, 0);
  alignas(sample::kVectorBytes) std::array<std::uint64_t, 512> block;
  for (std::uint64_t done = 0; done < words_; done += block.size()) {
    sample::generate_words(stream, block.data(), block.size());
  }
}

void Contenders::check_means() const {
  const Rule& rule = *workload_.scenario.rule;
  const auto output = std::ranges::find(rule.outputs, workload_.output, &Output::name);
  const Moments& moments = tally_.outputs.at(output - rule.outputs.begin()).moments;
  const double error = std::sqrt(2 * moments.variance() / static_cast<double>(workload_.trials));
  if (!(std::abs(moments.mean() - plain_mean_) <= 5 * error)) {
    throw std::runtime_error(fmt::format("truehit gives {} for {}, but its plain loop {}",
                                         moments.mean(), workload_.output, plain_mean_));
  }
}

double Contenders::nanoseconds(double seconds) const {
  return seconds / static_cast<double>(workload_.trials) * 1e9;
}

std::string Contenders::describe_floor(double seconds) const {
  return fmt::format("{:.0f} bits, {:.2f} ns",
                     64 * static_cast<double>(words_) / static_cast<double>(workload_.trials),
                     nanoseconds(seconds));
}

}  // namespace truehit::bench
