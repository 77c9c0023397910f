#include <fmt/format.h>

#include <string>

#include "engine/rule/compile.h"
#include "engine/rule/faults.h"
#include "tests/rule/slips.h"

namespace truehit::test {

TEST_CASE("a named type is the type that it names") {
  const Rule named = rule_from(R"(type arms = "sword" | "bow"
type squad = list of { arms: arms = "bow", hp: int 1..9 }
input armies: list of squad
input prize: arms | "nothing")");
  const Rule written = rule_from(R"(
input armies: list of list of { arms: "sword" | "bow" = "bow", hp: int 1..9 }
input prize: "sword" | "bow" | "nothing")");
  CHECK(named.inputs[0].depth == 2);
  REQUIRE(named.inputs[0].fields.size() == 2);
  for (std::size_t i = 0; i < 2; ++i) {
    const Field& field = written.inputs[0].fields[i];
    CHECK(type_text(named, named.inputs[0].fields[i].type) == type_text(written, field.type));
    CHECK(named.inputs[0].fields[i].default_value == field.default_value);
  }
  CHECK(type_text(named, named.inputs[1].type) == type_text(written, written.inputs[1].type));
}

TEST_CASE("a used file's types can be named, and `type` is no reserved word") {
  CHECK(compile_error("use \"kancolle-night-terms\"\ninput gear: kancolle_gear") == "no error");
  CHECK(compile_error("var type = 1\ntype = 2\ntype += 1\noutput type = type") == "no error");
}

TEST_CASE("a slip in a named type is refused at its place") {
  check_slips("type percent = int 0..100\ntype deep = list of list of { a: list of list of int }\n",
              {
                  {"type $percent = real", "already a type `percent`"},
                  {"type $int = real", "already a type `int`"},
                  {"type level $int", "as in `type percent = int 0..100`"},
                  {"type level = int $= 1", "a type has no default"},
                  {"input aim: $precent", "Did you mean `percent`?"},
                  {"type ship = ${ hp: int }", "list of { ... }"},
                  {"type side = \"a\" | \"b\"\ninput x: \"c\" | $side", "only come first"},
                  {"type loop = list of $loop", "expected a type"},
                  {"if true { $type a = int }", "belongs at the top level"},
                  {"input x: list of list of list of list of list of $deep", "8"},
              });
}

TEST_CASE("types that name one another cannot grow past the limit") {
  std::string text = "type t0 = int\n";
  for (int level = 1; level <= 8; ++level) {
    text += fmt::format("type t{} = list of {{", level);
    for (int field = 0; field < 20; ++field) text += fmt::format("f{}: t{},", field, level - 1);
    text += "}\n";
  }
  CHECK_THAT(compile_error(text), ContainsSubstring("past the limit of 1 MB"));
}

}  // namespace truehit::test
