#pragma once

namespace satin {

/// The element, and the name of the element message that it posts for each frame that it drops.
inline constexpr const char* kMjpegDecoder = "satinmjpegdec";
inline constexpr const char* kCorruptFrameMessage = "satin-corrupt-frame";

/// Registers an MJPEG decoder, which decodebin then prefers. GStreamer's jpegdec ignores libjpeg's
/// warnings, and they are the only sign of a frame that has lost bytes from its middle.
void register_mjpeg_decoder();

}  // namespace satin
