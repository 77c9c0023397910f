#include "engine/rule/limits.h"

#include <algorithm>
#include <random>

#include "engine/rule/compile.h"
#include "tests/support/catch.h"
#include "tests/support/paths.h"
#include "tests/support/rule_generator.h"
#include "tests/support/rule_text.h"

namespace truehit::test {

TEST_CASE("nesting is allowed up to its limit") {
  const auto nested = [](int depth) {
    return "output x = " + numbered_copies("(", depth) + "1" + numbered_copies(")", depth);
  };
  CHECK(compile_error(nested(200)) == "no error");
  CHECK_THAT(compile_error(nested(201)), ContainsSubstring("limit of 200"));
  CHECK_THAT(compile_error("let x = " + numbered_copies("match ", 100'000)),
             ContainsSubstring("limit of 200"));
  for (const char* opener : {"(", "[", "{", "f(", "if a {"}) {
    CHECK_THAT(compile_error(numbered_copies(opener, 100'000)), ContainsSubstring("limit of 200"));
  }
}

TEST_CASE("long chains are refused before they can overflow the stack") {
  struct Chain {
    std::string start, link, end;
  };
  for (const Chain& chain : std::initializer_list<Chain>{
           {"let x = 1", "+1", ""},
           {"let x = true", " or true", ""},
           {"let x = ", "- ", "1"},
           {"let x = ", "not ", "true"},
           {"let x = min(1", ",1", ")"},
           {"let x = ", "if true then 1 else ", "2"},
           {"if true {}", " else if true {}", ""},
           {"fn f0() = 1\n", "fn f@() = f$()\n", "let x = f900()"},
           {"input a0: int\n", "input a@: int = a$\n", ""},
       }) {
    INFO(chain.link);
    CHECK(compile_error(chain.start + numbered_copies(chain.link, 900) + chain.end) == "no error");
    const std::string last_call = chain.link.starts_with("fn") ? "+ f20000()" : "";
    const std::string error =
        compile_error(chain.start + numbered_copies(chain.link, 20'000) + chain.end + last_call);
    CHECK_THAT(error, ContainsSubstring("limit of 1000"));
    CHECK(error.size() < 1000);
  }
  CHECK_THAT(compile_error("let x = 1" + numbered_copies("+1", 100'000)),
             ContainsSubstring("limit of 1000"));
}

TEST_CASE("height counts through functions that are already checked") {
  CHECK_THAT(
      compile_error("fn f0() = 1\n" + numbered_copies("fn f@() = f$()\nlet x@ = f@()\n", 1100)),
      ContainsSubstring("limit of 1000"));
}

TEST_CASE("functions that double their calls have one instance each") {
  const Rule rule = rule_from("fn f0(a) = a\n" + numbered_copies("fn f@(a) = f$(a) + f$(a)\n", 60) +
                              "output x = f60(1)");
  CHECK(rule.functions.size() == 61);
}

TEST_CASE("functions whose kinds of argument double are refused", "[long]") {
  const std::string text =
      "fn f0(s) = 1\n" +
      numbered_copies("fn f@(s) = f$(s) + f$(if true then s else \"s@\")\n", 60) +
      "output x = f60(\"s0\")";
  CHECK_THAT(compile_error(text), ContainsSubstring("limit of 2000000 steps"));
}

TEST_CASE("a wide rule is accepted, up to its size") {
  CHECK(rule_from("let x0 = 1\n" + numbered_copies("let x@ = x$\n", 40'000)).slots == 40'001);
  CHECK(rule_from("output x = match dice(1, 5000) {" + numbered_copies("@ => \"item @\"\n", 5000) +
                  "}")
            .outputs[0]
            .choices.size() == 5000);
  CHECK(compile_error(std::string(kMaxRuleBytes, '#')) == "no error");
  CHECK_THAT(compile_error(std::string(kMaxRuleBytes + 1, '#')),
             ContainsSubstring("limit of 1 MB"));
}

TEST_CASE("outputs are limited only if they are numbers") {
  const std::string full = numbered_copies("output n@ = 1\noutput b@ = true\n", 1000);
  CHECK(compile_error(full + "output choice = \"a\"") == "no error");
  CHECK_THAT(compile_error(full + "output more = 1"),
             ContainsSubstring("test.rule:2001:8: this is past the limit of 1000 outputs"));
}

TEST_CASE("files cannot use one another without end") {
  const TempDir folder;
  for (int n = 0; n <= 201; ++n) {
    folder.write("r" + std::to_string(n) + ".rule", "use \"r" + std::to_string(n + 1) + "\"");
  }
  CHECK_THAT(input_error_of([&] { load_rule("r0", folder.path()); }),
             ContainsSubstring("limit of 200"));
}

TEST_CASE("a damaged rule compiles, or is refused at a place with harmless text") {
  std::mt19937 random(1);
  int refused = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const std::string whole = generate_rule(seed);
    for (int i = 0; i < 30; ++i) {
      std::string text = whole;
      const std::size_t at = random() % text.size();
      const std::size_t from = random() % text.size();
      if (i % 3 == 0) text[at] = static_cast<char>(random());
      if (i % 3 == 1) text.erase(at, random() % 12);
      if (i % 3 == 2) text.insert(at, whole.substr(from, random() % 12));
      const std::string error = compile_error(text);
      if (error == "no error") continue;
      ++refused;
      INFO(error);
      REQUIRE(error.starts_with("test.rule:"));
      REQUIRE(std::ranges::none_of(error, [](unsigned char c) { return c < ' ' && c != '\n'; }));
    }
  }
  CHECK(refused > 1500);
}

}  // namespace truehit::test
