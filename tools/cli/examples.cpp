#include "tools/cli/examples.h"

#include <filesystem>
#include <iterator>
#include <system_error>

#include "engine/text/error.h"
#include "engine/text/strings.h"
#include "tools/cli/streams.h"

namespace truehit::cli {
namespace {

// Found from the program's own place, so that an installation can be moved.
std::filesystem::path examples_folder() {
  const std::filesystem::path home = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  const std::filesystem::path installed = (home / TRUEHIT_DATA_FROM_BIN).lexically_normal();
  // A build folder has a link to the scenarios beside the program.
  for (const std::filesystem::path& data : {installed, home}) {
    std::error_code missing;
    std::filesystem::path folder = std::filesystem::canonical(data / "scenarios", missing);
    if (!missing) return folder;
  }
  throw InputError("the example scenarios are not in " + printable(installed.string()) + '.',
                   "`cmake --install` puts them there.");
}

}  // namespace

void add_examples(call::Command& program) {
  call::Command& command =
      program.subcommand("examples", "Print the folder that holds the example scenarios");
  command.details = "Its folder rules/ has the text of the built-in rules.";
  command.examples = {
      {"Run one of them", R"x(truehit run "$(truehit examples)/ohrrpgce/wiki-example.json")x"},
      {"A copy to change", R"x(cp -r "$(truehit examples)" my-scenarios)x"}};
  command.run = [](call::FrontEnd& /*unused*/) {
    write_standard_output(examples_folder().string() + '\n');
    return call::kPassed;
  };
  // The help lists the importers last.
  auto& commands = program.subcommands;
  commands.splice(std::prev(commands.end(), 2), commands, std::prev(commands.end()));
}

}  // namespace truehit::cli
