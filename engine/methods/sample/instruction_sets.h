// The instruction sets that kernels are compiled for. Include this before any header of Highway.
#pragma once

// The compiler's baseline, and one for each width. Highway's other sets add instructions that no
// kernel uses, and each would cost one more compilation of every kernel.
#define HWY_DISABLED_TARGETS \
  (~(HWY_BASELINE_TARGETS | HWY_SSE4 | HWY_AVX2 | HWY_AVX3 | HWY_NEON | HWY_SVE))
