#include "engine/text/json.h"

#include <random>
#include <tuple>

#include "tests/support/catch.h"

namespace truehit {
namespace {

// Without space or escapes, to compare whole documents.
std::string outline(JsonValue value) {
  if (value.is(JsonKind::kString)) return "'" + std::string(value.text()) + "'";
  if (value.is_scalar()) return std::string(value.text());
  const bool list = value.is(JsonKind::kList);
  std::string text = list ? "[" : "{";
  for (const JsonValue inner : list ? value.elements() : value.members()) {
    text += (list ? "" : std::string(inner.key()) + "=") + outline(inner) + ";";
  }
  return text + (list ? "]" : "}");
}

std::string outline_or_error(const std::string& text) {
  try {
    return outline(JsonDocument("f", text).root());
  } catch (const InputError& error) {
    return error.what();
  }
}

}  // namespace

TEST_CASE("a limit on entries holds for each list and each object") {
  CHECK_NOTHROW(JsonDocument("f", R"({"a": [1, [2, 3]], "b": {"c": 1, "d": []}})", 2));
  CHECK_THROWS_WITH(JsonDocument("f", R"({"a": [1, [], 3]})", 2),
                    "f:1:7: too long: the limit for a list or an object is 2 entries.");
  CHECK_THROWS_WITH(JsonDocument("f", R"([{"a": 1, "b": 2, "c": 3}])", 2),
                    ContainsSubstring("f:1:2: too long"));
}

// The library skips one by itself, which would put each value out of step with its text.
TEST_CASE("a byte order mark is passed over, as where JSON Lines files were joined") {
  CHECK(outline_or_error("\xEF\xBB\xBF{\"a\": 1}") == "{a=1;}");
}

TEST_CASE("JSON keeps its order and the digits of its numbers") {
  CHECK(outline_or_error(R"({"b": [0.10, -1E3, true, null, {}], "a": "x\n\u00e9\"", "": []})") ==
        "{b=[0.10;-1E3;true;null;{};];a='x\né\"';=[];}");
  CHECK(outline_or_error("18446744073709551617") == "18446744073709551617");
  CHECK(json_string("a\"\n") == R"("a\"\n")");
}

TEST_CASE("comments and trailing commas are allowed, and strings are left alone") {
  CHECK(
      outline_or_error("// \"head\n{\"a\"/* : */: [1/**/, 2, # two\n], \"b\": \"//,]#\\\\\",}//") ==
      "{a=[1;2;];b='//,]#\\';}");
}

TEST_CASE("what comes along when JSON is copied from a web page is passed over") {
  CHECK(outline_or_error("```json\n[\u00A01\u00A0]\n```") == "[1;]");
}

TEST_CASE("a syntax error says where it is and what was expected") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"", "f:1:1: expected JSON, but it is empty."},
      {"{\"a\": 1\n \"b\": 2}", "f:2:2: expected a comma or }, but found `\"b\"`."},
      {"[1 2]", "f:1:4: expected a comma or ], but found `2`."},
      {"{aim: 1}", "f:1:2: expected a key in straight double quotes, but found `aim`."},
      {"{\"a\" = 1}", "f:1:6: expected a colon after the key, but found `=`."},
      {"[\"é\", True]", "f:1:7: expected a JSON value, but found `True`."},
      {"[1, 85%]", "f:1:5: expected a JSON value, but found `85%`."},
      {"[007]", "f:1:2: expected a JSON value, but found `007`."},
      {"[,]", "f:1:2: expected a JSON value, but found `,`."},
      {"[1,,]", "f:1:4: expected a JSON value, but found `,`."},
      {"{\"a\": [1", "f:1:9: the text ends too soon."},
      {"[tru]", "f:1:2: expected a JSON value, but found `tru`."},
      {"[1., 2]", "f:1:2: expected a JSON value, but found `1.`."},
      {"[\"a", "f:1:2: this string has no closing quote."},
      {"[\"a\n]", "f:1:2: this string has no closing quote."},
      {R"(["c:\games"])", "f:1:2: a backslash in a string is written \\\\."},
      {"[\"a\tb\"]", "f:1:2: this string has a tab"},
      {"\n\n  aim", "f:3:3: expected a JSON value, but found `aim`."},
      {R"({"a": {"b"}})", "f:1:11: expected a colon after the key, but found `}`."},
      {R"({"a": {} "b": 1})", "f:1:10: expected a comma or }, but found `\"b\"`."},
      {R"({"a": })", "f:1:7: expected a JSON value, but found `}`."},
      {R"({"a": 1, 2})", "f:1:10: expected a key in straight double quotes, but found `2`."},
      {"[[1}", "f:1:4: expected a comma or ], but found `}`."},
      {"[1] /* x", "f:1:5: this comment has no closing */."},
      {"{} {}", "f:1:4: expected the end of the text, but found `{`."},
      {"[1e999]", "f:1:2: this number is too large."},
      {std::string("{}\0{", 4), "f:1:3: expected JSON text, but found binary data."},
      {"[0, {\"a\": 1,\n\"b\": 1, \"\\u0061\": 2}]", "f:2:9: [1].a: the key `a` is repeated."},
  }));
  CHECK(outline_or_error(text).substr(0, message.size()) == message);
}

TEST_CASE("a value of the wrong kind names its line, column and place") {
  const JsonDocument document("f", "{\"cases\": [{},\n  /* é */ {\"aim\": \"85%\"}]}");
  const JsonValue second = document.root().at("cases").elements()[1];
  CHECK(second.at("aim").number() == 0.85);
  CHECK_THROWS_WITH(second.at("aim").elements(),
                    "f:2:19: cases[1].aim: expected a list in [ ], but found the string `85%`.");
  CHECK_THROWS_WITH(second.at("of"), "f:2:11: cases[1]: the key `of` is missing.");
  CHECK_THROWS_WITH(second.number(), "f:2:11: cases[1]: expected a number, but found an object.");
}

TEST_CASE("an error's place is data, counted from where the text starts in its file") {
  const auto place_of_error = [](const std::string& text) {
    try {
      JsonDocument("f", text, SIZE_MAX, {7, 11}).root().at("é").number();
    } catch (const InputError& error) {
      return error.diagnostics().at(0).place;
    }
    return Place{};
  };
  CHECK(place_of_error(R"({"é": "夜戦"})") == Place{"f", 7, 17, 4});
  CHECK(place_of_error("{\n  aim: 1}") == Place{"f", 8, 3, 3});
}

TEST_CASE("nesting is limited by name") {
  CHECK_NOTHROW(JsonDocument("f", std::string(200, '[') + std::string(200, ']')));
  CHECK(outline_or_error(std::string(100'000, '[')) ==
        "f:1:201: nested too deeply: the limit on nesting is 200.");
}

TEST_CASE("a million comments that never close are refused at the first") {
  std::string text = "[";
  for (int i = 0; i < 1'000'000; ++i) text += "/* ";
  CHECK(outline_or_error(text) == "f:1:2: this comment has no closing */.");
}

TEST_CASE("damaged JSON is read or refused, and a refusal has a position") {
  const std::string sound = R"({"a": [1.5e3, true, "x\"\\"], /* c */ "b": {"c": null,}} // d)";
  std::mt19937 random(1);
  for (int i = 0; i < 3000; ++i) {
    std::string text = sound.substr(0, sound.size() - random() % 20);
    for (int edit = 0; edit < 2; ++edit)
      text[random() % text.size()] = sound[random() % sound.size()];
    CAPTURE(text);
    const std::string result = outline_or_error(text);
    REQUIRE((result.starts_with("f:1:") || result.starts_with("{")));
  }
}

}  // namespace truehit
