// The distributions of continuous values, whichever draws they came from.
//
// A product, a quotient, a maximum, or a sum that is known to lie in a window, gets a Law. It can
// then stand in a sum like one more draw.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

#include "engine/methods/exact/continuous/affine_form.h"
#include "engine/methods/exact/continuous/density.h"

namespace truehit::exact {

// How much is known of a distribution. Each but the last gives the chance of any window.
enum class Shape : std::uint8_t {
  kUniforms,    // a sum of uniform draws
  kPolynomial,  // any other that has a Density
  kNormals,     // a sum of normal draws
  kProduct,     // a product or a quotient of values that have a Density
  kMomentsOnly,
};

Shape shape_of(const DrawSum& draws);

inline bool has_density(const DrawSum& draws) {
  return shape_of(draws) <= Shape::kPolynomial;
}

struct Law {
  enum class Kind : std::uint8_t { kCut, kProduct, kQuotient, kReciprocal, kMax };

  Kind kind = Kind::kCut;
  AffineForm x;
  AffineForm y;            // independent of x. A cut or a reciprocal has none.
  std::size_t serial = 0;  // from 1, in order of making
  Shape shape = Shape::kMomentsOnly;
  Stratum whole;
  std::vector<Stratum> layers;  // as layers_of()
  double peak = 0;              // as peak_of()
};

// law_bounds.cpp: the mean, deviation and range of one summand.
Stratum whole_of_summand(const ScaledDraw& summand);

// law_bounds.cpp: the part of a sum of normal draws in `slice`, given that it is in `window`.
Stratum slice_of_normals(const DrawSum& normals, Interval slice, Interval window);

// law_bounds.cpp: the chance of lying within r of a number is at most 2 r times this, for any r
// down to the rounding error of the sum.
double peak_of(const DrawSum& draws);

// law_bounds.cpp: strata of a form that has a normal draw in it, by how far out the furthest such
// draw is. They tell a test that the ends of its vast range are rare. Empty for any other form.
std::vector<Stratum> layers_of(const AffineForm& form, Budget& budget);

// The same draws with no names, in an order that depends only on their distributions.
DrawSum nameless(DrawSum draws);

// The sum with its one cut opened up into uniform draws, if `window` implies the cut's own window.
// A total that only rises and is below a mark has always been below it.
std::optional<DrawSum> without_implied_cut(const DrawSum& draws, Interval window);

class Laws {
 public:
  explicit Laws(Budget& budget) : budget_(budget) {}

  // The operands of a maximum, and a divisor, must have a density.
  const Law& derive(Law::Kind kind, const AffineForm& x, const AffineForm& y = {});

  // A sum of Shape::kMomentsOnly must have no window.
  TruncatedMoments within(const DrawSum& draws, Interval window);
  double chance_within(const DrawSum& draws, Interval window);

  Stratum whole_of(const AffineForm& form);

 private:
  void describe(Law& law);
  void describe_product(Law& law, const Stratum& x, const Stratum& y);
  TruncatedMoments work_out(const DrawSum& draws, Interval window);
  std::optional<double> chance_after_cut(const DrawSum& draws, Interval window);
  AffineForm without_names(AffineForm form);
  const Density& density_of(const AffineForm& form);
  const Density& density_of(const DrawSum& draws);
  Density density_of(const ScaledDraw& summand);

  Budget& budget_;
  // The sums in all of these are nameless.
  std::set<DrawSum> sums_;
  std::map<std::tuple<Law::Kind, AffineForm, AffineForm>, Law> laws_;
  std::map<std::tuple<DrawSum, double, double>, TruncatedMoments> moments_;
  std::map<DrawSum, Density> sum_densities_;
  std::map<AffineForm, Density> form_densities_;
  std::map<const Law*, Density> max_densities_;
};

}  // namespace truehit::exact
