// truehit diff: says what changed between two results.
#include "engine/commands/diff/diff.h"

#include "tools/call/options.h"

namespace truehit::call {

void add_diff(Command& program) {
  Command& command = program.subcommand(
      "diff", "Say which cases moved between two results, and what changed in their making");
  command.details =
      "Exits with 0 if nothing moved, 1 if a case moved or is gone, and 2 on bad input. Added "
      "cases pass.";
  command.examples = {
      {"Keep a result", "truehit run scenarios/basics --trials 1e5 --out old.json"},
      {"And another", "truehit run scenarios/basics --trials 1e5 --seed 2 --out new.json"},
      {"Compare the two", "truehit diff old.json new.json"}};

  auto& request = command.make<DiffRequest>();
  command.operand("OLD", "Give the earlier result, from `truehit run --out FILE.json`",
                  into(request.before));
  command.operand("NEW", "Give the later result", into(request.after));
  add_tolerance_option(command, request.tolerance);
  add_settings(command, {kAlpha, kEncoding});
  add_report_options(command);
  command.flag("--all", "List every change, where a long list would be cut short",
               command.shared.every_row);
  command.run = [&request](FrontEnd& front) {
    return front.report(diff(request, front.settings, front.control));
  };
}

}  // namespace truehit::call
