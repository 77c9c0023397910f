#include "engine/commands/run/cluster/result_bytes.h"

#include <bit>
#include <type_traits>
#include <utility>

namespace truehit::cluster {
namespace {

// One list serves for writing and for reading. It stops compiling when its type gains a member.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define TRUEHIT_MEMBERS(Type, ...)            \
  template <class Stream>                     \
  void each_member(Stream& io, Type& whole) { \
    auto& [__VA_ARGS__] = whole;              \
    io.all(__VA_ARGS__);                      \
  }
// NOLINTEND(bugprone-macro-parentheses)

TRUEHIT_MEMBERS(Interval, low, high)
TRUEHIT_MEMBERS(Outcome, value, probability)
TRUEHIT_MEMBERS(Histogram::Bin, value, count)
TRUEHIT_MEMBERS(FineCell, lowest, highest, count)
TRUEHIT_MEMBERS(NamedInput, name, value)
TRUEHIT_MEMBERS(Comparison, test, p_value, z, resolution)
TRUEHIT_MEMBERS(Figure, empirical, interval, approximate, exact, formula, comparison, rounded)
TRUEHIT_MEMBERS(Share, choice, count, figure)
TRUEHIT_MEMBERS(Quantile, level, value)
TRUEHIT_MEMBERS(DistributionSummary, deviation, lowest, highest, quantiles)
TRUEHIT_MEMBERS(DistributionResult, sampled, histogram, exact, table, p_value, goes_lower,
                goes_higher)
TRUEHIT_MEMBERS(OutputResult, name, kind, n, hits, figure, shares, distribution, given_chance,
                no_exact, verdict, mismatches, limit_advice)
TRUEHIT_MEMBERS(Standing, basis, value, range, is_chance, approximate, is_cut_off, is_rounded,
                is_disputed)
TRUEHIT_MEMBERS(OtherCase, is_claimed_lower, name, id, standing, gap, error)
TRUEHIT_MEMBERS(ClaimResult, of, value, is, is_text, about, min, max, note, expect_refuted, basis,
                actual, interval, approximate, rounded, verdict, tail, min_text, max_text, other)
TRUEHIT_MEMBERS(PrecisionResult, target, reached)
TRUEHIT_MEMBERS(FigureRange, low, high)
TRUEHIT_MEMBERS(ConstantEffect, name, range, settles)
TRUEHIT_MEMBERS(UncertainFigure, output, choice, kind, basis, value, joint, effects)
TRUEHIT_MEMBERS(UncertainConstant, name, value, within, held)
TRUEHIT_MEMBERS(Uncertainty, constants, figures, refused, cut_off, advice, trials_lowered_to)
TRUEHIT_MEMBERS(CaseResult, id, scenario, group, note, inputs, seed, trials, trials_lowered,
                cut_off, cut_off_chance, advice, outputs, claims, precision, uncertainty, error,
                standing)
#undef TRUEHIT_MEMBERS

template <class T>
concept WordSized = std::is_integral_v<T> || std::is_enum_v<T>;

// No message has this character of its own, since users' text in it is printable.
constexpr char kSettingMark = '\0';

std::string marked_spelling(const SettingName& named) {
  return kSettingMark + named.name + kSettingMark + named.value + kSettingMark;
}

class ResultWriter {
 public:
  explicit ResultWriter(ByteWriter& out) : out_(out) {}

  template <class... Values>
  void all(Values&... values) {
    (put(values), ...);
  }

 private:
  template <class T>
  void put(T& value) {
    if constexpr (WordSized<T>) {
      out_.word(static_cast<std::uint64_t>(value));
    } else {
      each_member(*this, value);
    }
  }
  template <class T>
  void put(std::optional<T>& value) {
    out_.word(value ? 1 : 0);
    if (value) put(*value);
  }
  template <class T>
  void put(std::vector<T>& values) {
    out_.word(values.size());
    for (T& value : values) put(value);
  }
  template <class... Types>
  void put(std::variant<Types...>& value) {
    out_.word(value.index());
    std::visit([this](auto& held) { this->put(held); }, value);
  }
  void put(PlainValue& value) { put(static_cast<PlainValue::variant&>(value)); }
  void put(double value) { out_.real(value); }
  void put(std::string& text) { out_.text(text); }
  void put(Message& message) { out_.text(message.spelled(marked_spelling)); }
  void put(Histogram& histogram) {
    double width = histogram.width();
    auto bins = width == 0 ? histogram.bins() : histogram.bare_bins();
    auto cells = width == 0 ? std::vector<FineCell>() : histogram.cells();
    all(bins, width, cells);
  }

  ByteWriter& out_;
};

class ResultReader {
 public:
  explicit ResultReader(ByteReader& in) : in_(in) {}

  template <class... Values>
  void all(Values&... values) {
    (get(values), ...);
  }

 private:
  template <class T>
  void get(T& value) {
    if constexpr (WordSized<T>) {
      value = static_cast<T>(in_.word());
    } else {
      each_member(*this, value);
    }
  }
  template <class T>
  void get(std::optional<T>& value) {
    if (in_.word() != 0) get(value.emplace());
  }
  template <class T>
  void get(std::vector<T>& values) {
    values.resize(in_.word());
    for (T& value : values) get(value);
  }
  template <class... Types>
  void get(std::variant<Types...>& value) {
    const std::uint64_t held = in_.word();
    std::uint64_t index = 0;
    ((index++ == held ? get(value.template emplace<Types>()) : void()), ...);
  }
  void get(PlainValue& value) { get(static_cast<PlainValue::variant&>(value)); }
  void get(double& value) { value = std::bit_cast<double>(in_.word()); }  // it may be infinite
  void get(std::string& text) { text = in_.text(); }
  void get(Message& message) {
    std::string_view rest = in_.text();
    const auto up_to_mark = [&] {
      std::string piece(rest.substr(0, rest.find(kSettingMark)));
      rest.remove_prefix(std::min(piece.size() + 1, rest.size()));
      return piece;
    };
    for (message = up_to_mark(); !rest.empty(); message += up_to_mark()) {
      message += Message(SettingName{up_to_mark(), up_to_mark()});
    }
  }
  void get(Histogram& histogram) {
    std::vector<Histogram::Bin> bins;
    double width = 0;
    std::vector<FineCell> cells;
    all(bins, width, cells);
    histogram = Histogram(std::move(bins), width, std::move(cells));
  }

  ByteReader& in_;
};

}  // namespace

void write_result(ByteWriter& out, CaseResult result) {
  ResultWriter(out).all(result);
}

CaseResult read_result(ByteReader& in) {
  CaseResult result;
  ResultReader(in).all(result);
  return result;
}

}  // namespace truehit::cluster
