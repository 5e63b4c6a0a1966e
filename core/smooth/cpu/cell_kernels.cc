#include "smooth/cpu/cell_kernels.h"

#include "smooth/grid.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "smooth/cpu/cell_kernels.cc"
#include <hwy/foreach_target.h>

#include "smooth/cpu/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace satin::cpu::HWY_NAMESPACE {

using std::int16_t;
using Bytes = hn::Vec<U8>;

void sum_brightness(const SampleRows& samples, float gain, int16_t* spans) {
  const auto gains = hn::OddEven(splat(F32(), 255 * gain), splat(F32(), gain));
  for (int slot = 0; slot < samples.slots; slot += kLanes<U8>) {
    auto sums = hn::ShiftLeft<32>(hn::SumsOf8(hn::Load(U8(), samples.counts + slot)));
    for (int row = 0; row < samples.rows; ++row) {
      sums = hn::Add(sums, hn::SumsOf8(hn::Load(U8(), samples.luma + row * samples.pitch + slot)));
    }
    const auto scaled =
        hn::NearestInt(hn::Mul(hn::ConvertTo(F32(), hn::BitCast(I32(), sums)), gains));
    const hn::Half<I16> pairs;
    hn::Store(hn::DemoteTo(pairs, scaled), pairs, spans + slot / (kSpanPixels / 2));
  }
}

// No sample is ever looked up in a table. A hat function is the second difference of the ramps
// max(0, luma - knot), so each knot costs a saturating subtraction and an addition for a whole
// vector of samples. The ramps' sums may wrap: their differences are small and come out right.
template <int kRows>
void sum_histograms_of(SampleRows samples, Knots knots, int gain, int pitch, int16_t* spans) {
  const Bytes spacing = splat(U8(), knots.spacing);
  const auto gains = splat(hn::Half<I16>(), gain);
  const int pairs = divide_up(knots.count(), 2);

  for (int slot = 0; slot < samples.slots; slot += kLanes<U8>) {
    std::array<Bytes, kRows> ramps;
    Bytes ramp_sum = hn::Zero(U8());
    for (int row = 0; row < kRows; ++row) {
      ramps[row] = hn::Load(U8(), samples.luma + row * samples.pitch + slot);
      ramp_sum = hn::Add(ramp_sum, ramps[row]);
    }
    // The mass at this knot and above. Bytes multiply in pairs, since none carries.
    const auto counts = hn::BitCast(U16(), hn::Load(U8(), samples.counts + slot));
    Bytes mass_left = hn::BitCast(U8(), hn::Mul(counts, splat(U16(), knots.spacing)));

    const auto next_bin = [&]() HWY_ATTR {
      for (Bytes& ramp : ramps) ramp = hn::SaturatedSub(ramp, spacing);
      Bytes next_sum = ramps[0];
      for (int row = 1; row < kRows; ++row) next_sum = hn::Add(next_sum, ramps[row]);
      const Bytes mass_above = hn::Sub(ramp_sum, next_sum);
      const Bytes bin = hn::Sub(mass_left, mass_above);
      ramp_sum = next_sum;
      mass_left = mass_above;
      return hn::SumsOf8(bin);
    };

    int16_t* out = spans + slot / (kSpanPixels / 2);
    for (int pair = 0; pair < pairs; ++pair, out += std::ptrdiff_t{2} * pitch) {
      const auto even = next_bin();
      const auto odd = next_bin();
      const auto both = hn::TruncateTo(hn::Half<U32>(), hn::Or(even, hn::ShiftLeft<16>(odd)));
      hn::Store(hn::Mul(hn::BitCast(hn::Half<I16>(), both), gains), hn::Half<I16>(), out);
    }
  }
}

void sum_histograms(const SampleRows& samples, Knots knots, int gain, int pitch, int16_t* spans) {
  constexpr std::array kByRows{sum_histograms_of<1>, sum_histograms_of<2>, sum_histograms_of<3>,
                               sum_histograms_of<4>, sum_histograms_of<5>};
  static_assert(kByRows.size() == kMaxSampleRows);
  kByRows[samples.rows - 1](samples, knots, gain, pitch, spans);
}

void sum_weighted_rows(std::span<const int16_t* const> rows, const int16_t* taps, int length,
                       int16_t* sum) {
  constexpr std::ptrdiff_t kStep = kLanes<I16>;
  constexpr int kAtOnce = 4;
  for (std::ptrdiff_t i = 0; i < length; i += kAtOnce * kStep) {
    std::array<hn::Vec<I16>, kAtOnce> sums;
    for (auto& vector : sums) vector = hn::Zero(I16());
    for (std::size_t tap = 0; tap < rows.size(); ++tap) {
      const auto weight = hn::Set(I16(), taps[tap]);
      for (int v = 0; v < kAtOnce; ++v) {
        const auto values = hn::LoadU(I16(), rows[tap] + i + v * kStep);
        sums[v] = hn::Add(sums[v], hn::MulFixedPoint15(values, weight));
      }
    }
    for (int v = 0; v < kAtOnce; ++v) hn::Store(sums[v], I16(), sum + i + v * kStep);
  }
}

float normalise_brightness(const int16_t* pairs, int nodes, float* brightness) {
  auto brightest = hn::Zero(F32());
  for (std::ptrdiff_t node = 0; node < nodes; node += kLanes<F32>) {
    const auto [sum, white] = load_pairs(pairs + 2 * node);
    const auto luma = hn::Div(hn::Mul(sum, splat(F32(), 255)), hn::Max(white, splat(F32(), 1)));
    hn::Store(luma, F32(), brightness + node);
    brightest = hn::Max(
        brightest, hn::IfThenElseZero(
                       hn::FirstN(F32(), std::min<std::size_t>(nodes - node, kLanes<F32>)), luma));
  }
  return hn::GetLane(hn::MaxOfLanes(F32(), brightest));
}

void map_brightness(float* values, int nodes, float peak, float top_position) {
  const auto slope = splat(F32(), (top_position + 1) / peak);
  for (int node = 0; node < nodes; node += kLanes<F32>) {
    const auto position = hn::MulSub(hn::Load(F32(), values + node), slope, splat(F32(), 1));
    hn::Store(hn::Clamp(position, hn::Zero(F32()), splat(F32(), top_position)), F32(),
              values + node);
  }
}

}  // namespace satin::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace satin::cpu {

HWY_EXPORT(sum_brightness);
HWY_EXPORT(sum_histograms);
HWY_EXPORT(sum_weighted_rows);
HWY_EXPORT(normalise_brightness);
HWY_EXPORT(map_brightness);

void sum_brightness(const SampleRows& samples, float gain, std::int16_t* spans) {
  HWY_DYNAMIC_DISPATCH(sum_brightness)(samples, gain, spans);
}

void sum_histograms(const SampleRows& samples, Knots knots, int gain, int pitch,
                    std::int16_t* spans) {
  HWY_DYNAMIC_DISPATCH(sum_histograms)(samples, knots, gain, pitch, spans);
}

void sum_weighted_rows(std::span<const std::int16_t* const> rows, const std::int16_t* taps,
                       int length, std::int16_t* sum) {
  HWY_DYNAMIC_DISPATCH(sum_weighted_rows)(rows, taps, length, sum);
}

float normalise_brightness(const std::int16_t* pairs, int nodes, float* brightness) {
  return HWY_DYNAMIC_DISPATCH(normalise_brightness)(pairs, nodes, brightness);
}

void map_brightness(float* values, int nodes, float peak, float top_position) {
  HWY_DYNAMIC_DISPATCH(map_brightness)(values, nodes, peak, top_position);
}

}  // namespace satin::cpu
#endif
