// Q15 arithmetic. Every back end rounds as this does, so their integer stages agree to the bit.
#pragma once

namespace satin {

inline constexpr int kQ15One = 1 << 15;

constexpr int multiply_q15(int value, int fraction) {
  return (value * fraction + kQ15One / 2) >> 15;
}

constexpr int lerp_q15(int from, int to, int fraction) {
  return from + multiply_q15(to - from, fraction);
}

constexpr int divide_up(int value, int divisor) {
  return (value + divisor - 1) / divisor;
}

constexpr int round_up(int value, int multiple) {
  return divide_up(value, multiple) * multiple;
}

}  // namespace satin
