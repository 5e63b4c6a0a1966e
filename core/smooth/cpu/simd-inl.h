// What Highway 1.0 lacks. Included once for each target.
#if defined(SATIN_SMOOTH_CPU_SIMD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SATIN_SMOOTH_CPU_SIMD_INL_H
#undef SATIN_SMOOTH_CPU_SIMD_INL_H
#else
#define SATIN_SMOOTH_CPU_SIMD_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <type_traits>

HWY_BEFORE_NAMESPACE();
namespace satin::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using U8 = hn::ScalableTag<std::uint8_t>;
using I8 = hn::ScalableTag<std::int8_t>;
using U16 = hn::ScalableTag<std::uint16_t>;
using I16 = hn::ScalableTag<std::int16_t>;
using U32 = hn::ScalableTag<std::uint32_t>;
using I32 = hn::ScalableTag<std::int32_t>;
using U64 = hn::ScalableTag<std::uint64_t>;
using F32 = hn::ScalableTag<float>;

/// Only targets with vectors of a fixed size are built.
template <typename Tag>
inline constexpr int kLanes = static_cast<int>(hn::MaxLanes(Tag()));

template <typename Tag, typename T>
HWY_INLINE hn::Vec<Tag> splat(Tag tag, T value) {
  return hn::Set(tag, static_cast<hn::TFromD<Tag>>(value));
}

/// The products of each even and odd byte, added. The callers' sums fit 16 bits.
HWY_INLINE hn::Vec<I16> multiply_add_pairs(hn::Vec<U8> a, hn::Vec<I8> b) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return {_mm512_maddubs_epi16(a.raw, b.raw)};
#elif HWY_ARCH_X86 && HWY_TARGET == HWY_AVX2
  return {_mm256_maddubs_epi16(a.raw, b.raw)};
#elif HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3
  return {_mm_maddubs_epi16(a.raw, b.raw)};
#else
  const auto a16 = hn::BitCast(U16(), a);
  const auto b16 = hn::BitCast(I16(), b);
  const auto a_even = hn::BitCast(I16(), hn::And(a16, splat(U16(), 0xFF)));
  const auto a_odd = hn::BitCast(I16(), hn::ShiftRight<8>(a16));
  return hn::Add(hn::Mul(a_even, hn::ShiftRight<8>(hn::ShiftLeft<8>(b16))),
                 hn::Mul(a_odd, hn::ShiftRight<8>(b16)));
#endif
}

/// The two values of each cell in a plane of pairs. They are never negative.
HWY_INLINE std::array<hn::Vec<F32>, 2> load_pairs(const std::int16_t* pairs) {
  const auto both = hn::BitCast(I32(), hn::Load(I16(), pairs));
  return {hn::ConvertTo(F32(), hn::And(both, splat(I32(), 0xFFFF))),
          hn::ConvertTo(F32(), hn::ShiftRight<16>(both))};
}

/// Calls step(first pixel, its address) for each kStep pixels of a frame's row. A borrowed row has
/// no spare bytes, so the last step works on a zero-padded copy, which goes back if the row is
/// writable.
template <int kStep, int kPixelBytes = 1, typename Byte, typename Step>
HWY_INLINE void for_each_step(Byte* row, int pixels, const Step& step) {
  int x = 0;
  for (; x + kStep <= pixels; x += kStep, row += std::ptrdiff_t{kStep} * kPixelBytes) step(x, row);
  if (x == pixels) return;

  std::array<std::uint8_t, std::size_t{kStep} * kPixelBytes> rest{};
  const auto bytes = static_cast<std::size_t>(pixels - x) * kPixelBytes;
  std::memcpy(rest.data(), row, bytes);
  step(x, rest.data());
  if constexpr (!std::is_const_v<Byte>) std::memcpy(row, rest.data(), bytes);
}

}  // namespace satin::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
