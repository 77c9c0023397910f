// The exit statuses, which docs/reference/commands.md promises.
#pragma once

namespace truehit::cli {

inline constexpr int kPassed = 0;
inline constexpr int kFailed = 1;
inline constexpr int kBadInput = 2;
inline constexpr int kInterrupted = 130;
inline constexpr int kClosedPipe = 141;

}  // namespace truehit::cli
