#include "settings/settings_store.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <regex>

#include "support/scratch_folder.h"

namespace satin::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

std::string complaint(const std::string& text) {
  try {
    parse_config(text, "satin.toml");
    return "";
  } catch (const ConfigError& error) {
    return error.what();
  }
}

TEST(ConfigFile, TakesFilesAsPeopleSaveThem) {
  const Values expected{
      {"smooth.strength", 1.0}, {"smooth.exponent", 3}, {"smooth.sigma-map", "uniform"}};
  for (const char* text :
       {"[smooth]\nstrength = 1.0\nexponent = 3\nsigma-map = \"uniform\"\n",
        "\xEF\xBB\xBF[smooth]\r\nstrength = 1\r\nexponent = 3.0\r\nsigma-map = 'Uniform'",
        "smooth.strength = \"1\" # caf\xC3\xA9\n\texponent=3\n\"smooth.sigma-map\" = "
        "\"uniform\"\n\n\n"}) {
    EXPECT_EQ(to_text(parse_config(text, "satin.toml").values), to_text(expected)) << text;
  }
}

TEST(ConfigFile, AComplaintGivesFileLineAndRemedy) {
  EXPECT_EQ(complaint("[smooth]\n\nsigma-r = 15"),
            "satin.toml:3: smooth.sigma-r is 15; use 0.01 to 0.3");
  EXPECT_EQ(complaint("[smooth]\nsigma_r = 0.1"),
            R"(satin.toml:2: there is no key "smooth.sigma_r"; did you mean smooth.sigma-r?)");
  EXPECT_THAT(complaint("[smooth]\nexposure = 100"), HasSubstr("did you mean camera.exposure?"));
  EXPECT_THAT(complaint("[smooth]\nsigma-r = 0,08"),
              AllOf(StartsWith("satin.toml:2:"), HasSubstr("sigma-r = 0.08")));
  EXPECT_THAT(complaint("strength = nan"), StartsWith("satin.toml:1:"));
  EXPECT_THAT(complaint("strength = 1\n[smooth]\nstrength = 0"), HasSubstr("set twice"));
  EXPECT_THAT(complaint("[output]\ntargets = ['loopbak']"), HasSubstr("auto, loopback, pipewire"));
  EXPECT_THAT(complaint("[presets.x]\ncamera.source = 'gst:videotestsrc'"),
              HasSubstr("cannot be part of a preset"));
  EXPECT_THAT(complaint("version = 2\nnew = 1"), HasSubstr("newer Satin"));
  EXPECT_THAT(complaint(std::string("\xFF\xFE[\0", 4)), HasSubstr("save it as UTF-8"));
}

TEST(ConfigFile, RefusesWhatIsTooLargeOrTooDeep) {
  const ScratchFolder folder;
  folder.write("big.toml", std::string(kMaxConfigBytes + 1, '#'));
  EXPECT_THAT([&] { read_config(folder / "big.toml"); },
              testing::ThrowsMessage<ConfigError>(HasSubstr("1 MiB")));
  std::string deep;
  for (int level = 0; level < 100000; ++level) deep += "a.";
  EXPECT_THAT(complaint(deep + "a = 1"), HasSubstr("at most"));
  EXPECT_THAT(complaint("a = " + std::string(100000, '[')), StartsWith("satin.toml:1:"));
}

TEST(ConfigFile, TheExampleShowsEveryKeyAtItsDefault) {
  std::ostringstream example;
  example << std::ifstream(SATIN_SOURCE "/config/satin.toml").rdbuf();
  EXPECT_THAT(parse_config(example.str(), "example").values, ElementsAre());

  const ConfigFile all =
      parse_config(std::regex_replace(example.str(), std::regex("\n#(\\S)"), "\n$1"), "example");
  EXPECT_EQ(all.values, SettingsStore({}, {}).values());
  EXPECT_EQ(all.presets.size(), 1);
}

class Store : public testing::Test {
 protected:
  [[nodiscard]] SettingsStore open(Values command_line = {}) const {
    return {{folder / "system.toml", folder / "user.toml", folder / "state/tuning.toml"},
            std::move(command_line)};
  }

  ScratchFolder folder;
};

TEST_F(Store, LaterLayersWinAndSayWhereTheyAre) {
  folder.write("system.toml", "sigma-s = 0.02\nsigma-r = 0.02\nstrength = 0.2\nexponent = 2");
  folder.write("user.toml", "sigma-r = 0.03\nstrength = 0.3\nexponent = 3");
  folder.write("state/tuning.toml", "strength = 0.4\nexponent = 4");
  SettingsStore store = open();
  store.set({{"smooth.exponent", 5}});

  const auto described = [&](const char* key) {
    return to_text(store.value(key)) + ' ' + store.origin(key).layer;
  };
  EXPECT_EQ(described("smooth.threads"), "0 default");
  EXPECT_EQ(described("smooth.sigma-s"), "0.02 system");
  EXPECT_EQ(described("smooth.sigma-r"), "0.03 user");
  EXPECT_EQ(described("smooth.strength"), "0.4 saved");
  EXPECT_EQ(described("smooth.exponent"), "5 live");
  EXPECT_THAT(store.origin("smooth.sigma-r").place, testing::EndsWith("user.toml:1"));
  EXPECT_THAT(store.hidden_edits(),
              ElementsAre(HasSubstr("user.toml:2: smooth.strength = 0.3 is hidden by saved tuning"),
                          HasSubstr("hidden by a live change")));
}

TEST_F(Store, ABadReloadChangesNothing) {
  folder.write("system.toml", "sigma-r = 0.05");
  SettingsStore store = open();
  folder.write("system.toml", "sigma-r = 0.06");
  folder.write("user.toml", "strength = 7");
  EXPECT_THROW(store.reload(), ConfigError);
  EXPECT_EQ(store.value("smooth.sigma-r"), 0.05);
}

TEST_F(Store, ANamedFileThatHasGoneIsABadReload) {
  folder.write("mine.toml", "sigma-r = '.05'");
  SettingsStore store({{}, folder / "mine.toml", {}, true}, {});
  remove(folder / "mine.toml");
  EXPECT_THROW(store.reload(), ConfigError);
  EXPECT_EQ(store.value("smooth.sigma-r"), 0.05);
}

TEST_F(Store, SavingKeepsEveryTuningAndLeavesEditedFilesAlone) {
  folder.write("user.toml", "sigma-r = 0.05 # mine");
  const Values first{{"smooth.strength", 1.0 / 3},
                     {"camera.source", "camera:Odd \"Cam\" \\ \xC3\xA9"}};
  const Values second{{"effects.enabled", false}, {"camera.exposure", 120}};
  for (const Values& changes : {first, second}) {
    SettingsStore store = open({{"output.fps", 15}});
    store.set(changes);
    store.save();
  }

  Values expected = first;
  expected.insert(second.begin(), second.end());
  EXPECT_EQ(read_config(folder / "state/tuning.toml").values, expected);
  EXPECT_EQ(folder.read("user.toml"), "sigma-r = 0.05 # mine");
}

TEST_F(Store, OpensTuningOfVersion1) {
  folder.write("state/tuning.toml",
               "version = 1\n\n[camera]\nanti-flicker = \"50hz\"\nexposure = 120\nsource = "
               "\"camera:Lid\"\n\n"
               "[effects]\nenabled = false\n\n[smooth]\nsigma-map = \"luma\"\nstrength = 1.0\n");
  const Values expected{{"camera.anti-flicker", "50hz"}, {"camera.exposure", 120},
                        {"camera.source", "camera:Lid"}, {"effects.enabled", false},
                        {"smooth.sigma-map", "luma"},    {"smooth.strength", 1.0}};
  EXPECT_THAT(open().values(), testing::IsSupersetOf(expected));
}

TEST_F(Store, AFailedSaveLosesNothing) {
  SettingsStore store = open();
  store.set({{"smooth.strength", 0.1}});
  folder.write("state", "a file where the folder should be");
  EXPECT_THROW(store.save(), std::runtime_error);
  remove(folder / "state");
  store.save();
  EXPECT_EQ(open().value("smooth.strength"), 0.1);
}

TEST_F(Store, AResetOutlastsAReloadButReachesTheFileOnlyOnSaving) {
  folder.write("user.toml", "strength = 0.3");
  folder.write("state/tuning.toml", "strength = 0.4");
  SettingsStore store = open();
  store.reset("smooth.strength");
  store.reload();
  EXPECT_EQ(store.value("smooth.strength"), 0.3);
  EXPECT_EQ(open().value("smooth.strength"), 0.4);
  store.save();
  EXPECT_EQ(open().value("smooth.strength"), 0.3);
}

TEST_F(Store, APresetSetsTheWholeLookAndNothingElse) {
  folder.write("user.toml", "[presets.mine]\nsigma-r = 0.2\ncamera.exposure = 90");
  SettingsStore store = open();
  EXPECT_THAT(store.preset_names(),
              ElementsAre("mine", "natural", "off", "paper", "strong", "subtle"));
  store.set({{"smooth.threads", 2}});
  store.set(store.preset("paper"));
  store.set(store.preset("mine"));

  Values expected = open().values();
  expected["smooth.sigma-r"] = 0.2;
  expected["smooth.threads"] = 2;
  expected["camera.exposure"] = 90;
  EXPECT_EQ(store.values(), expected);
}

}  // namespace
}  // namespace satin::test
