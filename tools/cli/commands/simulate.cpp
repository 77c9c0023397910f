// truehit simulate: writes a log that is rolled from a scenario.
#include <memory>

#include "engine/commands/fit/log/log.h"
#include "engine/commands/simulate/simulate.h"
#include "engine/text/output_file.h"
#include "tools/cli/command.h"
#include "tools/cli/one_scenario.h"
#include "tools/cli/report_file.h"
#include "tools/cli/streams.h"
#include "tools/cli/targets.h"

namespace truehit::cli {
namespace {

struct SimulateRequest {
  std::string path;
  Overrides overrides;
  unsigned rows = 1000;
  std::optional<std::string> out;
};

int carry_out(const SimulateRequest& request) {
  const Scenario scenario = load_one_scenario(request.path, request.overrides);
  const auto write = [&](std::ostream& out) { write_simulated_log(out, scenario, request.rows); };
  if (!request.out) {
    print_to_stream(write);
    return kPassed;
  }
  protect_inputs({&*request.out, 1}, input_files({&scenario, 1}));
  require_extension(*request.out, ".csv");
  OutputFile file(*request.out);
  ForwardingStream stream([&](std::string_view text) { file.write(text); });
  write(stream);
  stream.flush();
  file.commit();
  return kPassed;
}

}  // namespace

Command simulate_command() {
  const auto request = std::make_shared<SimulateRequest>();
  return {.name = "simulate",
          .summary = "Write a simulated log, to plan an experiment or to try out fit",
          .details =
              "Each row is one trial of one of the scenario's cases, as CSV, and is labelled as "
              "simulated.",
          .arguments = {subject_operand(request->path),
                        set_option(request->overrides.assignments),
                        {"--rows", "N", "Rows to write (default: 1000)",
                         whole_number(request->rows, 1, kMaxLogRows)},
                        seed_option(request->overrides.seed),
                        {"--out", "FILE", "Write to FILE instead of standard output",
                         into(request->out)}},
          .examples = {{"A thousand attacks, over a grid of stats",
                        "truehit simulate ohr-engine --set aim=10..50 --set dodge=0,20,40"}},
          .run = [request] { return carry_out(*request); }};
}

}  // namespace truehit::cli
