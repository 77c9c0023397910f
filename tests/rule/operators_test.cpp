#include "engine/rule/operators.h"

#include <fmt/format.h>

#include "engine/rule/list_functions.h"
#include "engine/rule/syntax.h"
#include "engine/text/files.h"
#include "tests/support/catch.h"
#include "tests/support/paths.h"

namespace truehit::test {

TEST_CASE("the language reference lists every function and draw as the compiler has it") {
  const std::string page =
      Loader{}.read_text(source_dir() / "docs/reference/rule-language.md", {1 << 20, "a page"});
  for (const Primitive& primitive : kPrimitives) {
    CHECK_THAT(page, ContainsSubstring("`" + std::string(primitive.name) + "(" +
                                       std::string(primitive.parameters) + ")`"));
  }
  for (const ListFunction function : kAllListFunctions) {
    const ListFunctionTraits row = traits(function);
    CHECK_THAT(page, ContainsSubstring(fmt::format("`{}({})`", row.name, row.parameters)));
  }
  for (const rule::Reduction& reduction : rule::kReductions) {
    CHECK_THAT(page, ContainsSubstring(fmt::format("`{}(xs)`", reduction.name)));
  }
}

}  // namespace truehit::test
