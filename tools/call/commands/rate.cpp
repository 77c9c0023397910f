// truehit rate: shows a count, a percentage or odds in every form.
#include "engine/commands/rate/rate.h"

#include "tools/call/options.h"

namespace truehit::call {

void add_rate(Command& program) {
  Command& command = program.subcommand(
      "rate", "Show a count, a percentage or odds in every form, with an interval for a count");
  command.examples = {{"What six hits in ten tries show", "truehit rate 6/10"},
                      {"Odds as a chance", "truehit rate 3 to 1 against"}};

  auto& request = command.make<RateRequest>();
  command.operand("RATE...", "Give 6/10, 25%, 0.25, 1 in 4, 1 to 3, or 3 to 1 against",
                  [&request](const std::string& word) {
                    request.text += (request.text.empty() ? "" : " ") + word;
                  });
  add_settings(command, {kConfidence});
  add_report_options(command);
  command.run = [&request](FrontEnd& front) {
    return front.report(rate(request, front.settings, front.control));
  };
}

}  // namespace truehit::call
