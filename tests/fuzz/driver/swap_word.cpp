#include "tests/fuzz/driver/swap_word.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <random>
#include <string_view>
#include <vector>

#include "engine/rule/operators.h"
#include "engine/text/strings.h"

namespace truehit::fuzz {
namespace {

using Words = std::vector<std::string_view>;

// Where lanes, counts and doubles run out, and a few plain ones.
constexpr auto kNumbers = std::to_array<std::string_view>({"0",
                                                           "1",
                                                           "2",
                                                           "7",
                                                           "-1",
                                                           "-0",
                                                           "0.1",
                                                           "0.5",
                                                           "255",
                                                           "32767",
                                                           "-32768",
                                                           "65536",
                                                           "2147483647",
                                                           "-2147483648",
                                                           "4294967296",
                                                           "1e15",
                                                           "9007199254740992",
                                                           "18446744073709551615",
                                                           "1e154",
                                                           "1e308",
                                                           "-1e308",
                                                           "1e-15",
                                                           "1e-160",
                                                           "5e-324",
                                                           "0.9999999999999999"});

constexpr auto kDraws = std::to_array<std::string_view>(
    {"chance(0.5)", "randint(-2, 2)", "dice(2, 3)", "uniform(0, 1)", "normal(0, 1)", "explode(3)",
     "pick([1, 2.5], [1, 3])", "max(pool(2, 3))", "sum(deal(2, [1, 2]))"});

bool is_in_name(unsigned char c) {
  return std::isalnum(c) != 0 || c == '_' || c == '.';
}
bool is_in_operator(char c) {
  return std::string_view("+-*/<>=!").find(c) != std::string_view::npos;
}

Words words_of(std::string_view text) {
  Words words;
  for (auto at = text.begin(); at != text.end();) {
    const auto end = is_in_name(*at) ? std::find_if_not(at, text.end(), is_in_name)
                                     : std::find_if_not(at, text.end(), is_in_operator);
    if (end != at) words.emplace_back(at, end);
    at = std::max(end, at + 1);
  }
  return words;
}

// What the rule language allows in the place of an operator or a function.
Words peers_of(std::string_view word) {
  Words peers;
  if (const std::optional<Operator> infix = infix_named(word)) {
    for (const Operator other : kAllOperators) {
      const std::string_view name = traits(other).name;
      if (infix_named(name) == other && is_comparison(other) == is_comparison(*infix)) {
        peers.push_back(name);
      }
    }
  }
  const auto function = std::ranges::find(kPrimitives, word, &Primitive::name);
  if (function != kPrimitives.end()) {
    for (const Primitive& other : kPrimitives) {
      if (other.arity == function->arity) peers.push_back(other.name);
    }
  }
  const auto add_if_among = [&](const Words& group) {
    if (std::ranges::count(group, word) > 0) peers.insert(peers.end(), group.begin(), group.end());
  };
  add_if_among({"sum", "min", "max", "len", "pick"});
  add_if_among({"any", "all"});
  add_if_among({"highest", "lowest", "counts"});
  return peers;
}

}  // namespace

std::string swap_word(std::string text, unsigned seed) {
  std::minstd_rand random(seed);
  const auto one_of = [&](const auto& options) { return options[random() % options.size()]; };
  const Words words = words_of(text);
  if (words.empty()) return text;
  std::string_view word;
  Words peers;
  // Most words are keywords or keys, and a text seldom survives the loss of one.
  for (int tries = 0; tries < 4 && peers.empty(); ++tries) {
    word = one_of(words);
    peers = peers_of(word);
    if (is_digit(word.front())) {
      peers = {one_of(kNumbers), one_of(kNumbers), one_of(kNumbers), one_of(kDraws), one_of(words)};
    }
  }
  const std::string other(one_of(peers.empty() ? words : peers));
  return text.replace(word.data() - text.data(), word.size(), other);
}

}  // namespace truehit::fuzz
