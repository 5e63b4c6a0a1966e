// Kernels that move luma between a frame's rows and scratch rows. Pointers into a frame are touched
// only within the picture; all others come from Rows.
#pragma once

#include <cstdint>
#include <span>

#include "satin/frame.h"

namespace satin::cpu {

/// merged[i] = frame_rows[choice[i]][i].
void merge_rows(std::span<const std::uint8_t* const> frame_rows, int bytes,
                const std::uint8_t* choice, std::uint8_t* merged);

void read_luma(const PixelLayout& layout, const std::uint8_t* frame_row, int width,
               std::uint8_t* luma);

/// Moves the row's luma from `before`, as read_luma() gave it, to `after`.
void write_luma(const PixelLayout& layout, const std::uint8_t* before, const std::uint8_t* after,
                int width, std::uint8_t* frame_row);

/// Gives each narrow cell a span of its own, filled up with zeros.
void spread_cells(const std::uint8_t* luma, int cell_width, int cells, std::uint8_t* slots);

/// Undoes spread_cells().
void gather_cells(const std::uint8_t* slots, int cell_width, int cells, std::uint8_t* luma);

/// The instruction set that the kernels run on.
const char* simd_target_name();

}  // namespace satin::cpu
