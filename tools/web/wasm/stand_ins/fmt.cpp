// The part of fmt that its library would hold. Its headers have the source.
#include <fmt/format-inl.h>

#if FMT_VERSION >= 120000  // clang-tidy may be given the system's, which names these otherwise
template auto fmt::detail::thousands_sep_impl<char>(fmt::locale_ref)
    -> fmt::detail::thousands_sep_result<char>;
template auto fmt::detail::decimal_point_impl<char>(fmt::locale_ref) -> char;
template auto fmt::detail::dragonbox::to_decimal(float) noexcept -> decimal_fp<float>;
template auto fmt::detail::dragonbox::to_decimal(double) noexcept -> decimal_fp<double>;
#endif
