// The axes, legend and caption that every chart has. Colours are left to html/style.css.
#pragma once

#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "engine/report/charts/charts.h"

namespace truehit::report {

// The interval that holds nothing, for widen() to start from.
inline constexpr Interval kNoValues{std::numeric_limits<double>::infinity(),
                                    -std::numeric_limits<double>::infinity()};

void widen(Interval& range, double value);
void widen_to_cells(Interval& range, const HeatMap& map);

inline constexpr double kVerticalTicks = 6;

struct Tick {
  double value = 0;
  std::string label;
};

// The range that an axis spans, and the values that it labels.
struct Scale {
  std::string label;
  double low = 0;
  double high = 1;  // above `low`
  std::vector<Tick> ticks;
  bool is_log = false;

  // From 0 at the low end to 1 at the high end.
  double fraction(double value) const;
  double widest_label() const;  // in characters
};

enum class Ends : bool { kAtData, kAtTicks };

// Ticks at multiples of 1, 2 or 5 times a power of ten, or at the axis's names: at most about
// `most` of them. Where the data are whole numbers, so are the ticks.
Scale make_scale(const ChartAxis& axis, Interval range, double most, Ends ends, bool whole = false);

// A value as the axis words it: "12.5%", "3000" or a name.
std::string axis_text(const ChartAxis& axis, double value, int digits = 5);

class ChartFrame {
 public:
  // In the SVG's units. The width is near a phone's, so that the labels stay legible on one.
  static constexpr double kWidth = 440;
  static constexpr double kHeight = 250;
  static constexpr double kCharacter = 6.6;  // the width of a digit

  struct Shape {
    double height = kHeight;
    double right_margin = 18;
    bool has_grid = true;
  };

  // Makes the x scale, with as many ticks as fit.
  ChartFrame(const ChartAxis& x, Interval range, bool whole, Scale y, Shape shape);

  double x(double value) const { return left_ + x_.fraction(value) * (right_ - left_); }
  double y(double value) const { return bottom_ - y_.fraction(value) * (bottom_ - kTop); }
  double left() const { return left_; }
  double right() const { return right_; }
  static double top() { return kTop; }
  double bottom() const { return bottom_; }

  // `style` is a list of classes. A `tip` shows when the pointer rests on the mark.
  void line(std::string_view style, double x1, double y1, double x2, double y2);
  void path(std::string_view style, std::string_view steps);
  void dot(std::string_view style, double x, double y, double radius, std::string_view tip);
  void box(std::string_view attribute, double x1, double y1, double x2, double y2,
           std::string_view tip = {});
  void cross(double x, double y);  // the mark of a failure
  void text(std::string_view style, double x, double y, std::string_view content);
  void vertical_text(double x, std::string_view content);

  void add_key(std::string_view style, std::string_view name);

  // The whole chart, as a <figure>.
  std::string figure(std::string_view title) const;

 private:
  static constexpr double kTop = 12;

  void draw_axes(bool has_grid);

  Scale x_;
  Scale y_;
  double height_;
  double left_;
  double right_;
  double bottom_;
  std::string marks_;
  std::string legend_;
  bool has_cross_ = false;
};

}  // namespace truehit::report
