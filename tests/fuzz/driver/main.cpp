// The libFuzzer program. TRUEHIT_FUZZ_TARGET names its target; without that, it lists them. If
// TRUEHIT_FUZZ_SEEDS names a folder, the target's seeds are first written there.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <iostream>

#include "engine/text/error.h"
#include "tests/fuzz/driver/swap_word.h"
#include "tests/fuzz/targets.h"
#include "tests/support/paths.h"

namespace truehit::fuzz {
namespace {

const Target& named_target() {
  const char* name = std::getenv("TRUEHIT_FUZZ_TARGET");
  if (name == nullptr) {
    for (const Target& target : targets()) std::cout << target.name << '\n';
    std::exit(0);
  }
  const auto found = std::ranges::find(targets(), name, &Target::name);
  if (found != targets().end()) return *found;
  std::cerr << "There is no fuzz target " << name << ".\n";
  std::exit(2);
}

void write_seeds(const Target& target, const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  int number = 0;
  for (const std::string& seed : target.seeds()) {
    test::replace_file(folder / ("seed-" + std::to_string(++number)), seed);
  }
}

// Short inputs are quick to try, so none grows far past the seeds.
std::size_t longest_input(const Target& target) {
  return 200 + std::ranges::max(target.seeds(), {}, &std::string::size).size();
}

}  // namespace

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
  static const std::size_t longest = longest_input(named_target());
  room = std::min(room, std::max(size, longest));
  if (seed % 2 == 0) return LLVMFuzzerMutate(data, size, room);
  const std::string swapped = swap_word(std::string(data, data + size), seed);
  return swapped.copy(reinterpret_cast<char*>(data), room);
}

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const Target& target = named_target();
  if (const char* folder = std::getenv("TRUEHIT_FUZZ_SEEDS")) write_seeds(target, folder);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const Target& target = named_target();
  try {
    target.consume(std::string(data, data + size));
  } catch (const InputError&) {
    return 0;  // the right answer to most inputs
  }
  return 0;
}

}  // namespace truehit::fuzz
