#include "engine/text/json_stream.h"

#include <fmt/format.h>

#include <numeric>

#include "tests/support/catch.h"

namespace truehit::test {
namespace {

constexpr int kStreamedRows = 12'000;

// The rows count from 0, and each has text that would mislead a count of brackets.
std::string listed_rows(std::string_view between) {
  std::string text = R"({"other": {"rows": [{}, {}]}, "name": "rows", "rows": [)";
  for (int row = 0; row < kStreamedRows; ++row) {
    text +=
        fmt::format(R"({{"n": {}, "text": "é\"}}, ]}}", "list": [{{}}, {{}}]}},{})", row, between);
  }
  return text + R"(], "after": [{}, {}], "last": 7})";
}

std::string fault_of(const std::function<void()>& read) {
  try {
    read();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no fault";
}

TEST_CASE("a long list comes in parts, with each element once, wherever the pieces end") {
  const std::string text = listed_rows(GENERATE("", "\n  ", " /* }, ] \" */ // ],\n\xC2\xA0"));
  const std::size_t piece = GENERATE(7, 65'536);
  std::size_t at = 0;
  const Pieces pieces = [&] {
    return text.substr(std::exchange(at, std::min(at + piece, text.size())), piece);
  };
  std::vector<double> numbers;
  int parts = 0;
  JsonStream{"a.json", "rows", {1 << 19, "a part"}}.read(pieces, [&](JsonValue root, bool is_last) {
    ++parts;
    for (const JsonValue row : root.at("rows").elements()) numbers.push_back(row.at("n").number());
    CHECK(root.find("last").has_value() == is_last);
  });
  std::vector<double> expected(kStreamedRows);
  std::iota(expected.begin(), expected.end(), 0);
  CHECK((numbers == expected));
  CHECK(parts > 2);
}

TEST_CASE("a fault far into a list has the place and the message that one document gives it",
          "[long]") {
  using Edit = std::pair<std::string_view, std::string_view>;
  const std::string_view row = R"({"n": 9000,)";
  const auto [from, to] = GENERATE_COPY(
      Edit{row, R"({"n": "x",)"}, Edit{row, R"({"n": 1, "n": 2,)"}, Edit{row, R"("n": 1,)"},
      Edit{row, R"({"n: 1,)"}, Edit{row, R"({"n": [[1,)"}, Edit{row, R"(,{"n": 1,)"},
      Edit{row, R"(]{"n": 1,)"}, Edit{row, R"({"n": 1 /* )"}, Edit{row, {"{\0", 2}},
      Edit{"\"last\": 7}", "\"last\": 7"}, Edit{"\"last\": 7}", "\"last\": 7} 8"},
      Edit{"\"last\"", "\"rows\""}, Edit{"\"last\": 7", "\"last\": []"});
  std::string text = listed_rows(GENERATE("", "\n  "));
  text.replace(text.find(from), from.size(), to);
  const auto take = [](JsonValue root, bool is_last) {
    for (const JsonValue element : root.at("rows").elements()) element.at("n").number();
    if (is_last) root.at("last").number();
  };
  const std::string whole = fault_of([&] { take(JsonDocument("a.json", text).root(), true); });
  CHECK_THAT(whole, ContainsSubstring("a.json:"));
  CHECK(fault_of([&] {
          JsonStream{"a.json", "rows", {SIZE_MAX}}.read(pieces_of(text), take);
        }) == whole);
}

TEST_CASE("a list that has lost a bracket is refused, though it has no end") {
  std::string next = R"({"rows": [{"n": [1}, )";
  const Pieces endless = [&] { return std::exchange(next, R"({"n": 1}, )"); };
  const JsonStream stream{"a.json", "rows", {1 << 22, "a part"}};
  CHECK_THROWS_WITH(stream.read(endless, [](JsonValue, bool) {}),
                    ContainsSubstring("a.json:1:19: expected a comma or ]"));
}

}  // namespace
}  // namespace truehit::test
