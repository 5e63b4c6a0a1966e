#include "smooth/cpu/curve_kernels.h"

#include "smooth/features.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "smooth/cpu/curve_kernels.cc"
#include <hwy/foreach_target.h>

#include "smooth/cpu/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace satin::cpu::HWY_NAMESPACE {

using std::int16_t;
using std::int8_t;
using std::ptrdiff_t;
using Floats = hn::Vec<F32>;

// While predicting, each lane is a node. The loops over knots unroll completely, so that their
// bounds checks vanish and the histogram stays in registers.

/// blend_models(), for `kCount` adjacent parameters.
template <int kCount>
HWY_INLINE std::array<Floats, kCount> blend(const WeightTable::Column* columns, int models,
                                            Floats position) {
  const auto below = hn::ConvertTo(I32(), position);
  const Floats fraction = hn::Sub(position, hn::ConvertTo(F32(), below));
  const auto lane = hn::IndicesFromVec(F32(), hn::And(below, splat(I32(), kLanes<F32> - 1)));
  const auto fetch = [&](int i, int first) HWY_ATTR {
    return hn::MulAdd(hn::TableLookupLanes(hn::Load(F32(), &columns[i].rise[first]), lane),
                      fraction,
                      hn::TableLookupLanes(hn::Load(F32(), &columns[i].value[first]), lane));
  };

  std::array<Floats, kCount> blended;
#pragma GCC unroll 32
  for (int i = 0; i < kCount; ++i) blended[i] = fetch(i, 0);
  for (int first = kLanes<F32>; first < models; first += kLanes<F32>) {
    const auto here = hn::Ge(position, splat(F32(), first));
    if (hn::AllFalse(F32(), here)) break;
#pragma GCC unroll 32
    for (int i = 0; i < kCount; ++i) blended[i] = hn::IfThenElse(here, fetch(i, first), blended[i]);
  }
  return blended;
}

/// The weights times histogram_features(), for models that reach no further than kReach.
template <Knots kKnotSet, int kReach>
class HistogramCurve {
 public:
  static constexpr int kKnots = kKnotSet.count();
  using Masses = std::array<Floats, round_up(kKnots, 2)>;

  HWY_INLINE HistogramCurve(const WeightTable& table, Floats position, const Masses& masses)
      : masses_(masses),
        falloff_(blend<kReach - 1>(&table.falloff[2], table.models, position)),
        weights_(blend<kTextureFeatures + kReach>(table.weights.data(), table.models, position)) {
    for (Floats& weight : weights_) weight = hn::Mul(weight, splat(F32(), kKnotSet.spacing));
    for (int distance = 2; distance <= kReach; ++distance) {
      Floats& weight = weights_[kTextureFeatures + distance - 1];
      weight = hn::Mul(weight, falloff_[distance - 2]);
    }
  }

  [[nodiscard]] HWY_INLINE Floats at(int knot) const {
    // The falloff at one knot is always 1.
    Floats nearby = hn::Add(hn::Add(masses_[knot], splat(F32(), kLeastMass)), around(knot, 1));
    Floats change = hn::Mul(weights_[kTextureFeatures], pull(knot, 1));
#pragma GCC unroll 32
    for (int distance = 2; distance <= kReach; ++distance) {
      if (knot - distance < 0 && knot + distance >= kKnots) break;
      nearby = hn::MulAdd(falloff_[distance - 2], around(knot, distance), nearby);
      change = hn::MulAdd(weights_[kTextureFeatures + distance - 1], pull(knot, distance), change);
    }
    const Floats textured = hn::MulAdd(splat(F32(), kTexturePenalty), around(knot, 2), nearby);
    const Floats texture_change =
        hn::MulAdd(weights_[0], pull(knot, 1), hn::Mul(weights_[1], pull(knot, 2)));
    // The two fractions share one division.
    return hn::Div(hn::MulAdd(change, textured, hn::Mul(texture_change, nearby)),
                   hn::Mul(nearby, textured));
  }

 private:
  [[nodiscard]] HWY_INLINE Floats around(int knot, int distance) const {
    if (knot - distance < 0) return masses_[knot + distance];
    if (knot + distance >= kKnots) return masses_[knot - distance];
    return hn::Add(masses_[knot + distance], masses_[knot - distance]);
  }

  [[nodiscard]] HWY_INLINE Floats pull(int knot, int distance) const {
    if (knot - distance < 0) return masses_[knot + distance];
    if (knot + distance >= kKnots) return hn::Neg(masses_[knot - distance]);
    return hn::Sub(masses_[knot + distance], masses_[knot - distance]);
  }

  const Masses& masses_;
  std::array<Floats, kReach - 1> falloff_;  // From two knots away.
  std::array<Floats, kTextureFeatures + kReach> weights_;
};

/// The weights times power_features(): a polynomial in the knot's intensity.
class PowerCurve {
 public:
  static constexpr int kKnots = kCoarseKnots.count();
  using Masses = std::array<Floats, kKnots>;

  HWY_INLINE PowerCurve(const WeightTable& table, Floats position, const Masses& masses) {
    std::array<Floats, kMaxExponent + 1> moments;
    for (int n = 0; n <= kMaxExponent; ++n) moments[n] = coefficients_[n] = hn::Zero(F32());
#pragma GCC unroll 32
    for (int bin = 0; bin < kKnots; ++bin) {
      float power = 1;
      for (Floats& moment : moments) {
        moment = hn::MulAdd(masses[bin], splat(F32(), power), moment);
        power *= centred_intensity(bin);
      }
    }
    const Floats scale =
        hn::Div(splat(F32(), kCodesPerCentredUnit), hn::Add(moments[0], splat(F32(), kLeastMass)));
    for (Floats& moment : moments) moment = hn::Mul(moment, scale);

    const auto weights = blend<power_feature_index(0, kMaxExponent + 1)>(table.weights.data(),
                                                                         table.models, position);
    for (int high = 1; high <= kMaxExponent; ++high) {
      for (int low = 0; low < high; ++low) {
        const Floats weight = weights[power_feature_index(low, high)];
        coefficients_[low] = hn::MulAdd(weight, moments[high], coefficients_[low]);
        coefficients_[high] = hn::NegMulAdd(weight, moments[low], coefficients_[high]);
      }
    }
  }

  [[nodiscard]] HWY_INLINE Floats at(int knot) const {
    Floats change = coefficients_[kMaxExponent];
    for (int n = kMaxExponent - 1; n >= 0; --n) {
      change = hn::MulAdd(change, splat(F32(), centred_intensity(knot)), coefficients_[n]);
    }
    return change;
  }

 private:
  std::array<Floats, kMaxExponent + 1> coefficients_;
};

template <typename Curve>
void predict_with(const WeightTable& table, const int16_t* histograms, int pitch,
                  const float* positions, int nodes, int8_t* curves, ptrdiff_t part_pitch) {
  constexpr int kParts = divide_up(Curve::kKnots, kCurvePartKnots);
  const Floats limit = splat(F32(), kMaxCurveSteps);

  for (ptrdiff_t node = 0; node < nodes; node += kLanes<F32>) {
    typename Curve::Masses masses;
#pragma GCC unroll 32
    for (ptrdiff_t bin = 0; bin < Curve::kKnots; bin += 2) {
      const auto [even, odd] = load_pairs(histograms + bin * pitch + 2 * node);
      masses[bin] = even;
      masses[bin + 1] = odd;
    }
    const Curve curve(table, hn::Load(F32(), positions + node), masses);

    // Adding 2^23 rounds a float to a whole number in its low bits. Four of them go to a lane,
    // biased by 128 until they are packed.
    std::array<hn::Vec<I32>, kParts * kCurvePartKnots / 4> quads;
    for (auto& quad : quads) quad = hn::Zero(I32());
#pragma GCC unroll 32
    for (int knot = 0; knot < Curve::kKnots; ++knot) {
      const Floats steps = hn::Clamp(curve.at(knot), hn::Neg(limit), limit);
      const auto bits = hn::BitCast(I32(), hn::Add(steps, splat(F32(), (1 << 23) + 128)));
      auto& quad = quads[knot / 4];
      quad = knot % 4 == 0 ? hn::And(bits, splat(I32(), 0xFF))
                           : hn::Or(quad, hn::ShiftLeftSame(bits, 8 * (knot % 4)));
    }
    for (auto& quad : quads) quad = hn::Xor(quad, hn::BitCast(I32(), splat(U8(), 0x80)));

    for (ptrdiff_t part = 0; part < kParts; ++part) {
      const auto* four = &quads[4 * part];
      void* out = curves + part * part_pitch + node * kCurvePartKnots;
      hn::StoreInterleaved4(four[0], four[1], four[2], four[3], I32(),
                            static_cast<std::int32_t*>(out));
    }
  }
}

void predict_curves(const WeightTable& table, const int16_t* histograms, int pitch,
                    const float* positions, int nodes, int8_t* curves, ptrdiff_t part_pitch) {
  const auto kernel = [&] {
    if (table.kind.features == FeatureSet::kPowers) return predict_with<PowerCurve>;
    const int reach = reach_of_model(table.models - 1, table.knots);
    if (table.knots == kFineKnots) {
      constexpr int kFineReach = reach_of_model(kFineModelCount - 1, kFineKnots);
      return reach <= 4 ? predict_with<HistogramCurve<kFineKnots, 4>>
                        : predict_with<HistogramCurve<kFineKnots, kFineReach>>;
    }
    if (reach <= 5) return predict_with<HistogramCurve<kCoarseKnots, 5>>;
    return reach <= 8 ? predict_with<HistogramCurve<kCoarseKnots, 8>>
                      : predict_with<HistogramCurve<kCoarseKnots, kMaxReach>>;
  }();
  kernel(table, histograms, pitch, positions, nodes, curves, part_pitch);
}

// While applying, each 128-bit block is a span: eight pixels as 16-bit lanes, beside one curve.
// A pixel's two bytes shuffle in the two knots around it, and a multiply-add interpolates them.
template <int kParts>
class RowFilter {
 public:
  using Words = hn::Vec<I16>;

  HWY_INLINE RowFilter(const CurveRows& curves, int down)
      : curves_(curves),
        spacing_(splat(I16(), curves.knots.spacing)),
        inverse_spacing_(splat(I16(), divide_up(1 << 16, curves.knots.spacing))),
        down_(splat(I16(), down)),
        codes_per_step_(splat(I16(), curves.codes_per_step)) {}

  [[nodiscard]] HWY_INLINE Words filter(ptrdiff_t slot, Words pixels) const {
    const Words knot = hn::MulHigh(pixels, inverse_spacing_);
    const Words past = hn::Sub(pixels, hn::Mul(knot, spacing_));
    // As bytes: {knot, knot + 1} and {spacing - past, past}.
    const auto indices = hn::Add(repeat_low_byte(knot), splat(I16(), 0x100));
    const auto shares = hn::Add(hn::Sub(hn::ShiftLeft<8>(past), past), spacing_);

    const Words across = hn::Load(I16(), curves_.across + slot);
    const auto along_row = [&](const int8_t* row) HWY_ATTR {
      const int8_t* left = row + slot * (kCurvePartKnots / kSpanPixels);
      const int8_t* right = left + ptrdiff_t{curves_.spans_per_cell} * kCurvePartKnots;
      return lerp(evaluate(left, indices, shares), evaluate(right, indices, shares), across);
    };
    const Words steps = lerp(along_row(curves_.above), along_row(curves_.below), down_);
    return hn::Add(pixels, hn::MulFixedPoint15(steps, codes_per_step_));
  }

 private:
  static HWY_INLINE Words lerp(Words from, Words to, Words fraction) {
    return hn::Add(from, hn::MulFixedPoint15(hn::Sub(to, from), fraction));
  }

  static HWY_INLINE Words repeat_low_byte(Words words) {
    const auto lane = hn::And(hn::Iota(U8(), 0), splat(U8(), 0x0E));
    return hn::BitCast(I16(), hn::TableLookupBytes(hn::BitCast(U8(), words), lane));
  }

  HWY_INLINE Words evaluate(const int8_t* curve, Words indices, Words shares) const {
    const auto look_up = [](const int8_t* part, hn::Vec<U8> at) HWY_ATTR {
      return hn::TableLookupBytesOr0(hn::LoadU(I8(), part), hn::BitCast(I8(), at));
    };
    const auto at = hn::BitCast(U8(), indices);
    if constexpr (kParts == 1) {
      // Luma 255 looks past the last knot, with a share of zero.
      return multiply_add_pairs(hn::BitCast(U8(), shares), look_up(curve, at));
    } else {
      // An index that belongs to the other part gets its top bit set, and finds zero.
      const auto first = hn::And(hn::Add(at, splat(U8(), 0x70)), splat(U8(), 0x8F));
      const auto second = hn::Sub(at, splat(U8(), kCurvePartKnots));
      const auto both = hn::Or(look_up(curve, first), look_up(curve + curves_.part_pitch, second));
      return multiply_add_pairs(hn::BitCast(U8(), shares), both);
    }
  }

  CurveRows curves_;
  Words spacing_;
  Words inverse_spacing_;
  Words down_;
  Words codes_per_step_;
};

template <int kParts>
void apply_with(const CurveRows& curves, int down, int slots, const std::uint8_t* before,
                std::uint8_t* after) {
  const RowFilter<kParts> row(curves, down);
  const hn::Half<U8> half;
  const bool in_place = before == after;
  for_each_step<kLanes<I16>>(after, slots, [&](ptrdiff_t slot, std::uint8_t* bytes) HWY_ATTR {
    // In place, the last step's pixels are only safe to read from their copy.
    const auto pixels = hn::PromoteTo(I16(), hn::LoadU(half, in_place ? bytes : before + slot));
    hn::StoreU(hn::DemoteTo(half, row.filter(slot, pixels)), half, bytes);
  });
}

void apply_curves(const CurveRows& curves, int down, int slots, const std::uint8_t* before,
                  std::uint8_t* after) {
  const bool is_short = curves.knots.count() <= kCurvePartKnots;
  (is_short ? apply_with<1> : apply_with<kMaxCurveParts>)(curves, down, slots, before, after);
}

}  // namespace satin::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace satin::cpu {

HWY_EXPORT(predict_curves);
HWY_EXPORT(apply_curves);

void predict_curves(const WeightTable& table, const std::int16_t* histograms, int pitch,
                    const float* positions, int nodes, std::int8_t* curves,
                    std::ptrdiff_t part_pitch) {
  HWY_DYNAMIC_DISPATCH(predict_curves)
  (table, histograms, pitch, positions, nodes, curves, part_pitch);
}

void apply_curves(const CurveRows& curves, int down, int slots, const std::uint8_t* before,
                  std::uint8_t* after) {
  HWY_DYNAMIC_DISPATCH(apply_curves)(curves, down, slots, before, after);
}

}  // namespace satin::cpu
#endif
