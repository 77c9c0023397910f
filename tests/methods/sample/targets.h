// Repeats a check on every instruction set that both the build and this CPU have.
#pragma once

#include "engine/methods/sample/instruction_sets.h"
// Highway's headers must come after instruction_sets.h.
#include <hwy/targets.h>

#include "tests/support/catch.h"

namespace truehit::test {

template <class Check>
void on_each_target(const Check& check) {
  struct Restore {
    ~Restore() { hwy::SetSupportedTargetsForTest(0); }
  } restore;
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    INFO("on " << hwy::TargetName(target));
    check();
  }
}

}  // namespace truehit::test
