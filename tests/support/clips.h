// Real video, from the folder that SATIN_TEST_DATA names.
#pragma once

#include <filesystem>
#include <vector>

#include "support/picture.h"

namespace satin::test {

/// In order of name. Empty if the folder is missing.
std::vector<std::filesystem::path> find_clips();

/// The luma of the first frames, scaled to `height` unless that is 0.
std::vector<Picture> read_clip(const std::filesystem::path& path, int max_frames, int height = 0);

}  // namespace satin::test
