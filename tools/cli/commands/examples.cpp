// truehit examples: says where the example scenarios are.
#include <filesystem>
#include <system_error>

#include "engine/text/error.h"
#include "engine/text/strings.h"
#include "tools/cli/command.h"
#include "tools/cli/streams.h"

namespace truehit::cli {
namespace {

// Found from the program's own place, so that an installation can be moved.
std::filesystem::path examples_folder() {
  const std::filesystem::path home = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  const std::filesystem::path installed = (home / TRUEHIT_DATA_FROM_BIN).lexically_normal();
  // A build folder has a link to them beside the program.
  for (const std::filesystem::path& data : {installed, home}) {
    std::error_code missing;
    std::filesystem::path folder = std::filesystem::canonical(data / "scenarios", missing);
    if (!missing) return folder;
  }
  throw InputError("the example scenarios are not in " + printable(installed.string()) +
                   ". `cmake --install` puts them there.");
}

}  // namespace

Command examples_command() {
  return {.name = "examples",
          .summary = "Print the folder that holds the example scenarios",
          .details = "Its folder rules/ has the text of the built-in rules.",
          .examples = {{"Run one of them",
                        "truehit run \"$(truehit examples)/ohrrpgce/wiki-example.json\""},
                       {"A copy to change", "cp -r \"$(truehit examples)\" my-scenarios"}},
          .run = [] {
            write_standard_output(examples_folder().string() + '\n');
            return kPassed;
          }};
}

}  // namespace truehit::cli
