// Excel workbooks. A sheet is copied out as delimited text with a line for each row, so its titles, names, units and
// totals are found as a CSV file's are, and a line in a message is a row of the sheet.
#pragma once

#include <texelate/io/detail/input.hpp>
#include <texelate/io/read.hpp>

namespace tx::io::detail {

/// The most bytes that a sheet may unpack to, as XML and again as text, and the most for any other part.
inline constexpr std::int64_t max_sheet_bytes = std::int64_t{1} << 31;
inline constexpr std::int64_t max_part_bytes = 1 << 28;

/// The text of the sheet that the options choose, or the input itself if it is no workbook. If the workbook has the
/// `usual` sheet, that is the default.
Input unpack_sheet(const Input& input, const ReadOptions& options, const std::string& usual = {});

} // namespace tx::io::detail
