// truehit rate: shows a count, a percentage or odds in every form.
#include "engine/commands/rate/rate.h"

#include <memory>

#include "engine/report/rate_report.h"
#include "tools/cli/command.h"
#include "tools/cli/reports.h"
#include "tools/cli/targets.h"

namespace truehit::cli {
namespace {

struct RateArguments {
  std::string text;
  double confidence = 0.95;
  ReportRequest report;
};

int carry_out(const RateArguments& request) {
  Reports(request.report).write(rate({request.text}, {.confidence = request.confidence}, {}));
  return kPassed;
}

}  // namespace

Command rate_command() {
  const auto request = std::make_shared<RateArguments>();
  std::string& text = request->text;
  return {
      .name = "rate",
      .summary = "Show a count, a percentage or odds in every form, with an interval for a count",
      .arguments = {{.name = "RATE",
                     .help = "Give 6/10, 25%, 0.25, 1 in 4, 1 to 3, or 3 to 1 against",
                     .target =
                         [&](const std::string& word) { text += (text.empty() ? "" : " ") + word; },
                     .repeatable = true,
                     .required = true},
                    {"--confidence", "P", "The level of a count's interval (default: 95%)",
                     proper_fraction(request->confidence)},
                    format_option(request->report),
                    out_option(request->report)},
      .examples = {{"What six hits in ten tries show", "truehit rate 6/10"},
                   {"Odds as a chance", "truehit rate 3 to 1 against"}},
      .run = [request] { return carry_out(*request); }};
}

}  // namespace truehit::cli
