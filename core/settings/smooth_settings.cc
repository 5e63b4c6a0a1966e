#include "satin/smooth_settings.h"

#include <array>
#include <limits>

namespace satin {
namespace {

constexpr std::array kSigmaMaps{
    Choice{"uniform", "The same range sigma everywhere"},
    Choice{"luma", "Range sigma follows local brightness"},
};

constexpr std::array kFeatureSets{
    Choice{"histogram", "Normalised local histograms"},
    Choice{"powers", "Blurred powers of intensity, as in the paper; less accurate"},
};

constexpr std::array kBackends{
    Choice{"auto", "The fastest one that can run"},
    Choice{"cpu", "SIMD on the CPU"},
    Choice{"cuda", "An NVIDIA GPU; an error if it cannot run"},
};

using Row = SettingRow<SmoothSettings>;

constexpr std::array kTable{
    Row::number<&SmoothSettings::sigma_s>(
        "sigma-s", "Spatial sigma", 0.002, 0.1,
        "How far smoothing reaches, as a fraction of the frame's shorter side"),
    Row::number<&SmoothSettings::sigma_r>(
        "sigma-r", "Range sigma", 0.01, 0.30,
        "How much contrast is smoothed away, as a fraction of 255 code values; the map's maximum"),
    Row::choice<&SmoothSettings::sigma_map>("sigma-map", "Sigma map", kSigmaMaps,
                                            "How range sigma varies over the frame"),
    Row::number<&SmoothSettings::strength>(
        "strength", "Strength", 0, 1, "Blend from input to filtered; 0 is bit-exact passthrough"),
    Row::choice<&SmoothSettings::features>("features", "Features", kFeatureSets,
                                           "The SVR's feature vector"),
    Row::number<&SmoothSettings::exponent>("exponent", "Exponent", 2, 5,
                                           "Highest power of intensity, for features=powers"),
    Row::choice<&SmoothSettings::backend>("backend", "Back end", kBackends,
                                          "Where frames are filtered")
        .not_shaping_picture(),
    Row::number<&SmoothSettings::threads>("threads", "Threads", 0, std::numeric_limits<int>::max(),
                                          "CPU threads for a frame; 0 chooses by frame size")
        .not_shaping_picture(),
};

}  // namespace

SettingsTable<SmoothSettings> smooth_settings_table() {
  return kTable;
}

}  // namespace satin
