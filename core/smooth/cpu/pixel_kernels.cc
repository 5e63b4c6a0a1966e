#include "smooth/cpu/pixel_kernels.h"

#include "frame/luma.h"
#include "smooth/grid.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "smooth/cpu/pixel_kernels.cc"
#include <hwy/foreach_target.h>

#include "smooth/cpu/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace satin::cpu::HWY_NAMESPACE {

using std::uint8_t;
using Bytes = hn::Vec<U8>;
constexpr int kStep = kLanes<U8>;

void merge_rows(std::span<const uint8_t* const> frame_rows, int bytes, const uint8_t* choice,
                uint8_t* merged) {
  int x = 0;
  for (; x + kStep <= bytes; x += kStep) {
    Bytes countdown = hn::Load(U8(), choice + x);
    Bytes chosen = hn::LoadU(U8(), frame_rows[0] + x);
    for (const uint8_t* row : frame_rows.subspan(1)) {
      countdown = hn::Sub(countdown, splat(U8(), 1));
      chosen = hn::IfThenElse(hn::Eq(countdown, hn::Zero(U8())), hn::LoadU(U8(), row + x), chosen);
    }
    hn::Store(chosen, U8(), merged + x);
  }
  for (; x < bytes; ++x) merged[x] = frame_rows[choice[x]][x];
}

template <int kLumaByte>
void read_packed(const uint8_t* frame_row, int width, uint8_t* luma) {
  for_each_step<kLanes<I16>, 2>(frame_row, width, [=](int x, const uint8_t* pixels) HWY_ATTR {
    const auto words = hn::BitCast(U16(), hn::LoadU(U8(), pixels));
    const auto wide =
        kLumaByte == 0 ? hn::And(words, splat(U16(), 0xFF)) : hn::ShiftRight<8>(words);
    hn::Store(hn::DemoteTo(hn::Half<U8>(), hn::BitCast(I16(), wide)), hn::Half<U8>(), luma + x);
  });
}

template <int kLumaByte>
void write_packed(const uint8_t* luma, int width, uint8_t* frame_row) {
  for_each_step<kLanes<U16>, 2>(frame_row, width, [=](int x, uint8_t* pixels) HWY_ATTR {
    const auto wide = hn::PromoteTo(U16(), hn::Load(hn::Half<U8>(), luma + x));
    const auto placed = hn::BitCast(U8(), hn::ShiftLeft<8 * kLumaByte>(wide));
    const auto chroma = hn::BitCast(U8(), splat(U16(), 0xFF00 >> (8 * kLumaByte)));
    hn::StoreU(hn::OrAnd(placed, hn::LoadU(U8(), pixels), chroma), U8(), pixels);
  });
}

HWY_INLINE hn::Vec<I16> round_luma(hn::Vec<I16> weighted_sum) {
  return hn::MulFixedPoint15(weighted_sum, splat(I16(), kQ15One >> kLumaWeightBits));
}

/// channel + (to - from), clamped to a byte.
HWY_INLINE Bytes shift_channel(Bytes channel, Bytes from, Bytes to) {
  return hn::SaturatedSub(hn::SaturatedAdd(channel, hn::SaturatedSub(to, from)),
                          hn::SaturatedSub(from, to));
}

void read_rgb(const PixelLayout& layout, const uint8_t* frame_row, int width, uint8_t* luma) {
  const auto weights = luma_weights(layout);
  for_each_step<kStep, 3>(frame_row, width, [=](int x, const uint8_t* pixels) HWY_ATTR {
    std::array<Bytes, 3> channels;
    hn::LoadInterleaved3(U8(), pixels, channels[0], channels[1], channels[2]);
    // A weight in the low byte picks the even pixels, and in the high byte the odd ones.
    const auto every_other = [&](int shift) HWY_ATTR {
      auto sum = hn::Zero(I16());
      for (int i = 0; i < 3; ++i) {
        const auto weight = hn::BitCast(I8(), splat(I16(), weights[i] << shift));
        sum = hn::Add(sum, multiply_add_pairs(channels[i], weight));
      }
      return round_luma(sum);
    };
    const auto both = hn::Or(every_other(0), hn::ShiftLeft<8>(every_other(8)));
    hn::Store(hn::BitCast(U8(), both), U8(), luma + x);
  });
}

void write_rgb(const uint8_t* before, const uint8_t* after, int width, uint8_t* frame_row) {
  for_each_step<kStep, 3>(frame_row, width, [=](int x, uint8_t* pixels) HWY_ATTR {
    std::array<Bytes, 3> channels;
    hn::LoadInterleaved3(U8(), pixels, channels[0], channels[1], channels[2]);
    for (Bytes& channel : channels) {
      channel = shift_channel(channel, hn::Load(U8(), before + x), hn::Load(U8(), after + x));
    }
    hn::StoreInterleaved3(channels[0], channels[1], channels[2], U8(), pixels);
  });
}

void read_rgbx(const PixelLayout& layout, const uint8_t* frame_row, int width, uint8_t* luma) {
  const auto [first, second, third] = luma_weights(layout);
  const auto weights = hn::BitCast(I8(), splat(U32(), first | second << 8 | third << 16));
  for_each_step<kLanes<I16>, 4>(frame_row, width, [=](int x, const uint8_t* pixels) HWY_ATTR {
    const auto low = multiply_add_pairs(hn::LoadU(U8(), pixels), weights);
    const auto high = multiply_add_pairs(hn::LoadU(U8(), pixels + kStep), weights);
    const auto sums = hn::Add(hn::ConcatEven(I16(), high, low), hn::ConcatOdd(I16(), high, low));
    hn::Store(hn::DemoteTo(hn::Half<U8>(), round_luma(sums)), hn::Half<U8>(), luma + x);
  });
}

void write_rgbx(const uint8_t* before, const uint8_t* after, int width, uint8_t* frame_row) {
  // Copies each pixel's luma to its three channels, and zero to its fourth byte.
  const auto each_thrice =
      hn::Or(hn::Mul(hn::Iota(U32(), 0), splat(U32(), 0x010101)), splat(U32(), 0x80000000));
  const auto widen = [=](const uint8_t* luma) HWY_ATTR {
    return hn::TableLookupBytesOr0(hn::LoadDup128(U8(), luma), hn::BitCast(U8(), each_thrice));
  };
  for_each_step<kLanes<U32>, 4>(frame_row, width, [=](int x, uint8_t* pixels) HWY_ATTR {
    const Bytes shifted =
        shift_channel(hn::LoadU(U8(), pixels), widen(before + x), widen(after + x));
    hn::StoreU(shifted, U8(), pixels);
  });
}

void read_luma(const PixelLayout& layout, const uint8_t* frame_row, int width, uint8_t* luma) {
  switch (layout.pixel_bytes) {
    case 1:
      std::memcpy(luma, frame_row, width);
      return;
    case 2:
      return (layout.first_byte == 0 ? read_packed<0> : read_packed<1>)(frame_row, width, luma);
    case 3:
      return read_rgb(layout, frame_row, width, luma);
    default:
      return read_rgbx(layout, frame_row, width, luma);
  }
}

void write_luma(const PixelLayout& layout, const uint8_t* before, const uint8_t* after, int width,
                uint8_t* frame_row) {
  switch (layout.pixel_bytes) {
    case 1:
      std::memcpy(frame_row, after, width);
      return;
    case 2:
      return (layout.first_byte == 0 ? write_packed<0> : write_packed<1>)(after, width, frame_row);
    case 3:
      return write_rgb(before, after, width, frame_row);
    default:
      return write_rgbx(before, after, width, frame_row);
  }
}

/// Copies `cells` groups of `cell_width` bytes from one spacing to another, two at a time.
void respace(const uint8_t* from, int from_spacing, uint8_t* to, int to_spacing, int cell_width,
             int cells) {
  const hn::Full128<uint8_t> block;
  std::array<uint8_t, 16> sources{};
  sources.fill(0x80);  // Gives zero.
  for (int i = 0; i < cell_width; ++i) {
    sources[i] = static_cast<uint8_t>(i);
    sources[to_spacing + i] = static_cast<uint8_t>(from_spacing + i);
  }
  const auto shuffle = hn::LoadU(block, sources.data());
#pragma GCC unroll 4
  for (std::ptrdiff_t cell = 0; cell < cells; cell += 2) {
    const auto two_cells = hn::LoadU(block, from + cell * from_spacing);
    hn::StoreU(hn::TableLookupBytesOr0(two_cells, shuffle), block, to + cell * to_spacing);
  }
}

const char* simd_target_name() {
  return HWY_TARGET == HWY_AVX3 ? "AVX-512" : hwy::TargetName(HWY_TARGET);
}

}  // namespace satin::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace satin::cpu {

HWY_EXPORT(merge_rows);
HWY_EXPORT(read_luma);
HWY_EXPORT(write_luma);
HWY_EXPORT(respace);
HWY_EXPORT(simd_target_name);

void merge_rows(std::span<const std::uint8_t* const> frame_rows, int bytes,
                const std::uint8_t* choice, std::uint8_t* merged) {
  HWY_DYNAMIC_DISPATCH(merge_rows)(frame_rows, bytes, choice, merged);
}

void read_luma(const PixelLayout& layout, const std::uint8_t* frame_row, int width,
               std::uint8_t* luma) {
  HWY_DYNAMIC_DISPATCH(read_luma)(layout, frame_row, width, luma);
}

void write_luma(const PixelLayout& layout, const std::uint8_t* before, const std::uint8_t* after,
                int width, std::uint8_t* frame_row) {
  HWY_DYNAMIC_DISPATCH(write_luma)(layout, before, after, width, frame_row);
}

void spread_cells(const std::uint8_t* luma, int cell_width, int cells, std::uint8_t* slots) {
  HWY_DYNAMIC_DISPATCH(respace)(luma, cell_width, slots, kSpanPixels, cell_width, cells);
}

void gather_cells(const std::uint8_t* slots, int cell_width, int cells, std::uint8_t* luma) {
  HWY_DYNAMIC_DISPATCH(respace)(slots, kSpanPixels, luma, cell_width, cell_width, cells);
}

const char* simd_target_name() {
  return HWY_DYNAMIC_DISPATCH(simd_target_name)();
}

}  // namespace satin::cpu
#endif
