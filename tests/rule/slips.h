// Checks that a slip in a rule is refused at the right place, with advice.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>

#include "tests/support/catch.h"
#include "tests/support/rule_text.h"

namespace truehit::test {

struct Slip {
  std::string text;  // with a $ in front of the place that the error must name
  std::string advice;
};

inline void check_slips(const std::string& above, std::initializer_list<Slip> slips) {
  for (const Slip& slip : slips) {
    std::string text = above + slip.text;
    const std::size_t place = text.find('$');
    text.erase(place, 1);
    const std::string before = text.substr(0, place);
    const auto line = 1 + std::ranges::count(before, '\n');
    const std::size_t column = place + 1 - (before.rfind('\n') + 1);
    const std::string error = compile_error(text);
    INFO(slip.text << "\n" << error);
    CHECK(error.starts_with("test.rule:" + std::to_string(line) + ":" + std::to_string(column) +
                            ":"));
    // Without the excerpt, which could hold the advice by chance.
    const std::string message = error.substr(0, error.find('\n'));
    const std::size_t hint = error.rfind('\n') + 1;
    CHECK_THAT(error[hint] == ' ' ? message : message + ' ' + error.substr(hint),
               ContainsSubstring(slip.advice));
  }
}

}  // namespace truehit::test
