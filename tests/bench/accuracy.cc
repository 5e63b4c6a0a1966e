// Prints the accuracy table of docs/performance.md: 8-bit luma against the exact filter, on the
// clips under SATIN_TEST_DATA. Each stream is played from its start, as a user's would be.

#include <algorithm>
#include <cstdio>
#include <map>
#include <numeric>
#include <string>

#include "smooth/training/trainer.h"
#include "smooth/training/untrained.h"
#include "support/clips.h"
#include "support/filtering.h"
#include "support/judge.h"

namespace satin::test {
namespace {

constexpr int kMaxFrames = 100;
constexpr int kJudgedPixels = 10000;

constexpr SmoothSettings kDefault{.strength = 1};
constexpr SmoothSettings kPaper{0.03, 0.15, SigmaMap::kUniform, 1};
constexpr SmoothSettings kPaperLuma{0.03, 0.15, SigmaMap::kLuma, 1};
constexpr SmoothSettings kPaperPowers{0.03, 0.15, SigmaMap::kUniform, 1, FeatureSet::kPowers};

class Table {
 public:
  void add(const std::string& row, double psnr, const std::string& source) {
    rows_[row].emplace_back(psnr, source);
  }

  void print() const {
    std::printf("%-52s %6s %6s\n", "dB", "mean", "worst");
    for (const auto& [name, scores] : rows_) {
      double sum = 0;
      for (const auto& score : scores) sum += score.first;
      const auto& [worst, source] = *std::ranges::min_element(scores);
      std::printf("%-52s %6.2f %6.2f  %s\n", name.c_str(), sum / static_cast<double>(scores.size()),
                  worst, source.c_str());
    }
  }

 private:
  std::map<std::string, std::vector<std::pair<double, std::string>>> rows_;
};

/// Scores streams of one clip at one sigma-s, half way through and at the end.
class Playback {
 public:
  Playback(const std::vector<Picture>& frames, double sigma_s) : frames_(frames) {
    for (const std::size_t index : {frames.size() / 2, frames.size() - 1}) {
      judges_.try_emplace(index, frames[index], sigma_s, kJudgedPixels);
    }
  }

  [[nodiscard]] std::vector<double> score(const SmoothSettings& settings) const {
    Stream stream{settings};
    std::vector<double> scores;
    for (std::size_t index = 0; index < frames_.size(); ++index) {
      const Picture output = stream.filter(frames_[index]);
      if (judges_.contains(index)) scores.push_back(judges_.at(index).psnr(output, settings));
    }
    return scores;
  }

 private:
  const std::vector<Picture>& frames_;
  std::map<std::size_t, Judge> judges_;
};

std::string label(const char* name, double value) {
  return name + std::to_string(value).substr(0, 5);
}

void score_sigmas(const std::vector<Picture>& frames, const std::string& clip, Table& table) {
  for (const double sigma_s : {0.005, 0.01, 0.02, 0.03}) {
    const Playback playback(frames, sigma_s);
    for (const double sigma_r : {0.03, 0.05, 0.10, 0.15, 0.30}) {
      for (const SigmaMap map : {SigmaMap::kUniform, SigmaMap::kLuma}) {
        const std::string row = label("histogram, sigma-r ", sigma_r) +
                                (map == SigmaMap::kLuma ? ", luma" : ", uniform");
        for (const double psnr : playback.score({sigma_s, sigma_r, map, 1})) {
          table.add(row, psnr, clip + label(", sigma-s ", sigma_s));
          table.add("histogram, all", psnr, clip + label(", sigma-s ", sigma_s));
        }
      }
    }
  }
}

void score_training(const std::vector<Picture>& frames, const std::string& clip, Table& table) {
  const Judge judge(frames.back(), kDefault.sigma_s, kJudgedPixels);
  const auto add = [&](const std::string& row, const ModelBank& bank) {
    table.add("defaults, " + row, judge.psnr(filtered(frames.back(), kDefault, bank), kDefault),
              clip);
  };
  const ModelBank untrained = untrained_bank({});
  add("untrained", untrained);
  add("trained on a black frame",
      train(relit(frames[0], 0).frame(), kDefault.sigma_s, untrained).bank);
  add("trained on the first frame", train(frames[0].frame(), kDefault.sigma_s, untrained).bank);
}

void score_paper(const std::vector<Picture>& frames, const std::string& clip, Table& table) {
  for (const double psnr : Playback(frames, kPaper.sigma_s).score(kPaperPowers)) {
    table.add("paper's sigmas, 360p, powers", psnr, clip);
  }
  const Judge judge(frames.back(), kPaper.sigma_s, kJudgedPixels);
  for (const double gain : {0.0, 0.1, 0.25}) {
    for (const SmoothSettings& settings : {kPaper, kPaperLuma, kPaperPowers}) {
      Stream stream{settings};
      stream.filter(relit(frames.front(), gain));
      table.add(settings == kPaperPowers ? "first lit frame, powers" : "first lit frame, histogram",
                judge.psnr(stream.filter(frames.back()), settings), clip + label(", gain ", gain));
    }
  }
}

}  // namespace
}  // namespace satin::test

int main() {
  using namespace satin::test;
  const auto clips = find_clips();
  if (clips.empty()) {
    std::puts("Set SATIN_TEST_DATA to a folder that has clips in video/.");
    return 1;
  }
  Table table;
  for (const auto& clip : clips) {
    const std::vector<Picture> frames = read_clip(clip, kMaxFrames);
    score_sigmas(frames, clip.stem(), table);
    score_training(frames, clip.stem(), table);
    score_paper(read_clip(clip, kMaxFrames, 360), clip.stem(), table);
  }
  table.print();
}
