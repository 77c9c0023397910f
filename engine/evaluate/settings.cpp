#include "engine/evaluate/settings.h"

#include <fmt/format.h>

#include "engine/evaluate/scheduler.h"
#include "engine/text/decode.h"
#include "engine/text/error.h"

namespace truehit {

void Settings::check() const {
  check_encoding(encoding);
  const auto expect = [](bool is_sound, const char* name, double value, std::string_view wanted) {
    if (is_sound) return;
    throw InputError(setting(name) + fmt::format(" is {}, but must be {}.", value, wanted));
  };
  expect(alpha >= 1e-15 && alpha < 1, "alpha", alpha, "at least 1e-15 and below 1; try 0.001");
  expect(confidence > 0 && confidence < 1, "confidence", confidence, "between 0 and 1; try 0.95");
  expect(budget.seconds > 0, "exact-budget", budget.seconds, "above 0; try 1");
  expect(budget.megabytes > 0, "exact-memory", budget.megabytes, "above 0; try 256");
  expect(threads <= max_threads(), "threads", threads,
         fmt::format("within the limit of {}; try 0, for one on each core", max_threads()));
}

unsigned Settings::thread_count() const {
  return threads > 0 ? threads : default_threads();
}

}  // namespace truehit
