#include "engine/rule/vocabulary.h"

#include "engine/text/loader.h"
#include "tests/support/catch.h"
#include "tests/support/paths.h"

namespace truehit::test {

TEST_CASE("the language reference lists every function and draw as the compiler has it") {
  const std::string page =
      Loader{}.read_text(source_dir() / "docs/reference/rule-language.md", {1 << 20, "a page"});
  for (const rule::Primitive& primitive : rule::kPrimitives) {
    CHECK_THAT(page, ContainsSubstring("`" + std::string(primitive.name) + "(" +
                                       std::string(primitive.parameters) + ")`"));
  }
}

}  // namespace truehit::test
