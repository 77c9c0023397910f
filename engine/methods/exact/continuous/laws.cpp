#include "engine/methods/exact/continuous/laws.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/methods/exact/tables/distribution.h"

namespace truehit::exact {
namespace {

// Chances near kMinChance lose their ratios, so nothing is derived from so rare a window.
constexpr double kRarestWindow = 1e-296;

// A difference of two chances is used only if it keeps this share of them, and so 13 digits.
constexpr double kLeastDifference = 1e-3;

// The only summand that is not a uniform draw, if it is a cut sum of uniform draws.
const ScaledDraw* lone_cut(const DrawSum& draws) {
  const ScaledDraw* cut = nullptr;
  for (const ScaledDraw& summand : draws) {
    if (summand.is_uniform()) continue;
    if (cut || !summand.law || summand.law->kind != Law::Kind::kCut) return nullptr;
    cut = &summand;
  }
  return cut && shape_of(*cut->law->x.sum) == Shape::kUniforms ? cut : nullptr;
}

// The numbers outside a window that has one end.
std::optional<Interval> complement_of(Interval window) {
  if (std::isinf(window.low) == std::isinf(window.high)) return std::nullopt;
  return std::isinf(window.low) ? Interval{.low = window.high} : Interval{.high = window.low};
}

std::size_t bytes_of(const DrawSum& draws) {
  return 150 + sizeof(ScaledDraw) * draws.size();
}

}  // namespace

Shape shape_of(const DrawSum& draws) {
  if (std::ranges::all_of(draws, &ScaledDraw::is_uniform)) return Shape::kUniforms;
  if (std::ranges::all_of(draws, &ScaledDraw::is_normal)) return Shape::kNormals;
  if (draws.size() == 1) return draws.front().law->shape;
  const auto is_polynomial = [](const ScaledDraw& summand) {
    return summand.law ? summand.law->shape == Shape::kPolynomial : summand.is_uniform();
  };
  return std::ranges::all_of(draws, is_polynomial) ? Shape::kPolynomial : Shape::kMomentsOnly;
}

DrawSum nameless(DrawSum draws) {
  for (ScaledDraw& summand : draws) {
    summand.draw = 0;
    summand.sources = nullptr;
  }
  std::ranges::sort(draws, {}, [](const ScaledDraw& summand) {
    return std::tuple(summand.law ? summand.law->serial : 0, summand.low, summand.high,
                      summand.scale);
  });
  return draws;
}

std::optional<DrawSum> without_implied_cut(const DrawSum& draws, Interval window) {
  const ScaledDraw* cut = lone_cut(draws);
  if (!cut || draws.size() == 1) return std::nullopt;
  DrawSum opened = draws;
  opened.erase(opened.begin() + (cut - draws.data()));
  const Interval rest = support_of(opened);
  const Interval own = image_of(cut->law->x.window(), 0, cut->scale);
  if (window.low - rest.high < own.low || window.high - rest.low > own.high) return std::nullopt;
  for (ScaledDraw summand : *cut->law->x.sum) {
    summand.scale *= cut->scale;
    opened.push_back(summand);
  }
  return opened;
}

AffineForm Laws::without_names(AffineForm form) {
  form.step = 0;
  if (!form.sum) return form;
  budget_.spend(200 + 60 * form.sum->size());
  const auto [entry, is_new] = sums_.insert(nameless(*form.sum));
  if (is_new) budget_.hold(bytes_of(*entry));
  form.sum = &*entry;
  return form;
}

const Law& Laws::derive(Law::Kind kind, const AffineForm& x, const AffineForm& y) {
  Law law{.kind = kind, .x = without_names(x), .y = without_names(y), .serial = laws_.size() + 1};
  const auto [entry, is_new] = laws_.try_emplace({kind, law.x, law.y}, law);
  if (is_new) {
    budget_.spend(1000);
    budget_.hold(3 * sizeof(Law));
    describe(entry->second);
  }
  return entry->second;
}

void Laws::describe(Law& law) {
  // A window raises a density by as much as it lowers the chance.
  const auto peak = [&](const AffineForm& form) {
    const double chance = chance_within(*form.sum, form.window());
    if (chance < kRarestWindow) {
      throw Unsolved("a range of a continuous value is too unlikely for the solver's arithmetic");
    }
    return peak_of(*form.sum) / std::abs(form.scale) / chance;
  };
  const auto reciprocal = [&](const AffineForm& form) {
    const TruncatedMoments all = reciprocal_within(density_of(form), {}, budget_);
    return Stratum{1, all.mean, all.deviation, reciprocal_of(form.range())};
  };
  const AffineForm& x = law.x;
  const AffineForm& y = law.y;
  switch (law.kind) {
    case Law::Kind::kCut:
      law.shape = has_density(*x.sum) ? Shape::kPolynomial : Shape::kMomentsOnly;
      law.peak = peak(x);
      law.whole = whole_of(x);
      law.layers = layers_of(x, budget_);
      return;
    case Law::Kind::kMax: {
      law.shape = Shape::kPolynomial;
      law.peak = peak(x) + peak(y);
      const Density& density =
          max_densities_.emplace(&law, Density::of_max(density_of(x), density_of(y), budget_))
              .first->second;
      budget_.hold(density.bytes());
      const TruncatedMoments all = density.within({}, budget_);
      law.whole = {1, all.mean, all.deviation, density.support()};
      return;
    }
    case Law::Kind::kReciprocal:
      law.shape = Shape::kProduct;
      law.peak = peak(x) * furthest_in(x.range()) * furthest_in(x.range());
      law.whole = reciprocal(x);
      return;
    case Law::Kind::kQuotient:
      law.peak = peak(x) * furthest_in(y.range());
      return describe_product(law, whole_of(x), reciprocal(y));
    case Law::Kind::kProduct:
      // Where both can be 0 the density has no bound. But the chance within r of a number is at
      // most e (1 - log e), for e = 4 r peak(x) peak(y), and e is at least 2^-51.
      law.peak = std::min({74 * peak(x) * peak(y), peak(x) / nearest_in(y.range()),
                           peak(y) / nearest_in(x.range())});
      return describe_product(law, whole_of(x), whole_of(y));
  }
}

// `x` and `y` are the whole of each factor.
void Laws::describe_product(Law& law, const Stratum& x, const Stratum& y) {
  if (has_density(*law.x.sum) && has_density(*law.y.sum)) law.shape = Shape::kProduct;
  law.whole = product_of(x, y);
  std::vector<Stratum> of_x = layers_of(law.x, budget_);
  std::vector<Stratum> of_y = layers_of(law.y, budget_);
  if (of_x.empty() && of_y.empty()) return;
  if (of_x.empty()) of_x = {x};
  if (of_y.empty()) of_y = {y};
  law.layers = combine_layers(of_x, of_y, product_of, budget_);
}

Stratum Laws::whole_of(const AffineForm& form) {
  const TruncatedMoments part = within(*form.sum, form.window());
  return {1, form.offset + form.scale * part.mean, std::abs(form.scale) * part.deviation,
          form.range()};
}

TruncatedMoments Laws::within(const DrawSum& draws, Interval window) {
  if (window.low >= window.high) return {};
  const Shape shape = shape_of(draws);
  if (shape == Shape::kNormals || (shape == Shape::kUniforms && draws.size() == 1)) {
    return truncated_moments(draws, window, budget_);
  }
  budget_.spend(200 + 60 * draws.size());
  std::tuple key{nameless(draws), window.low, window.high};
  if (const auto found = moments_.find(key); found != moments_.end()) return found->second;
  const TruncatedMoments result = work_out(std::get<0>(key), window);
  // Only a window with one end, such as a loop's mark, is likely to come up again.
  if (complement_of(window)) {
    budget_.hold(bytes_of(draws));
    moments_.emplace(std::move(key), result);
  }
  return result;
}

TruncatedMoments Laws::work_out(const DrawSum& draws, Interval window) {
  const Shape shape = shape_of(draws);
  if (shape == Shape::kUniforms) return truncated_moments(draws, window, budget_);
  const Interval support = support_of(draws);
  const Interval possible = overlap(support, window);
  if (possible == support) {
    Stratum total{1, 0, 0, {0, 0}};
    for (const ScaledDraw& summand : draws) total = sum_of(total, whole_of_summand(summand));
    return {1, total.mean, total.deviation};
  }
  if (possible.low >= possible.high) return {};
  if (shape == Shape::kPolynomial) return density_of(draws).within(window, budget_);
  // A sum of one summand has a scale of 1.
  const Law& law = *draws.front().law;
  const Density& x = density_of(law.x);
  if (law.kind == Law::Kind::kReciprocal) return reciprocal_within(x, window, budget_);
  if (law.kind == Law::Kind::kQuotient)
    return quotient_within(x, density_of(law.y), window, budget_);
  return product_within(x, density_of(law.y), window, budget_);
}

double Laws::chance_within(const DrawSum& draws, Interval window) {
  if (window == Interval{}) return 1;
  const std::optional<double> quick = chance_after_cut(draws, window);
  return quick ? *quick : within(draws, window).chance;
}

// The chance that a running total stays on its side of a mark, or crosses it, from sums of uniform
// draws with no cut. That is far quicker than a convolution.
std::optional<double> Laws::chance_after_cut(const DrawSum& draws, Interval window) {
  const ScaledDraw* cut = lone_cut(draws);
  if (!cut) return std::nullopt;
  const Interval support = support_of(draws);
  const Interval possible = overlap(support, window);
  if (possible.low >= possible.high || possible == support) return std::nullopt;
  const AffineForm& before = cut->law->x;
  const double stayed = within(*before.sum, before.window()).chance;
  if (const auto opened = without_implied_cut(draws, window)) {
    return within(*opened, window).chance / stayed;
  }
  const std::optional<Interval> staying = complement_of(window);
  const std::optional<Interval> crossed = complement_of(before.window());
  const auto opened = staying && crossed ? without_implied_cut(draws, *staying) : std::nullopt;
  if (!opened) return std::nullopt;
  // Crossing now is staying until now less staying longer, and also crossing by now less crossing
  // earlier. The smaller pair of chances cancels less.
  const bool is_late = stayed < 0.5;
  const double more = is_late ? stayed : within(*opened, window).chance;
  const double less = (is_late ? within(*opened, *staying) : within(*before.sum, *crossed)).chance;
  if (more - less < kLeastDifference * more && more >= kRarestWindow) return std::nullopt;
  return std::max(more - less, kMinChance) / stayed;
}

const Density& Laws::density_of(const AffineForm& form) {
  budget_.spend(100);
  if (const auto found = form_densities_.find(form); found != form_densities_.end()) {
    return found->second;
  }
  Density density =
      density_of(*form.sum).given(form.window(), budget_).affine(form.offset, form.scale, budget_);
  budget_.hold(150 + density.bytes());
  return form_densities_.emplace(form, std::move(density)).first->second;
}

// Keeps the density of each start of the sum, since a running total's next sum starts with its
// last.
const Density& Laws::density_of(const DrawSum& draws) {
  DrawSum start = draws;
  auto known = sum_densities_.end();
  while (!start.empty() && (known = sum_densities_.find(start)) == sum_densities_.end()) {
    budget_.spend(100 + 20 * start.size());
    start.pop_back();
  }
  while (start.size() < draws.size()) {
    Density density = density_of(draws[start.size()]);
    if (!start.empty()) density = Density::of_sum(known->second, density, budget_);
    start.push_back(draws[start.size()]);
    budget_.hold(bytes_of(start) + density.bytes());
    known = sum_densities_.emplace(start, std::move(density)).first;
  }
  return known->second;
}

Density Laws::density_of(const ScaledDraw& summand) {
  if (!summand.law) return Density::uniform(support_of({summand}));
  const Law& law = *summand.law;
  const Density& own = law.kind == Law::Kind::kCut ? density_of(law.x) : max_densities_.at(&law);
  return own.affine(0, summand.scale, budget_);
}

}  // namespace truehit::exact
