// What a run does around its epochs: the decisions that it takes from its options and its data, and the last pass.
#pragma once

#include <texelate/som/detail/folder.hpp>
#include <texelate/som/detail/survey.hpp>

namespace tx::som::detail {

/// The grid with both sides set. Throws if a starting codebook does not fit it or the data.
Grid choose_grid(const Options& options, std::int64_t rows, std::int64_t features);

/// Throws a LimitError that names the codebook's size if the map cannot fit in memory.
void check_room(const Context& gpu, const Grid& grid, std::int64_t features);

/// Readies a net for epochs over surveyed rows, but for its nodes. It scales the feed, and sets the model's offsets,
/// origins and scales. Throws an ArgumentError if distances between the scaled rows would overflow or vanish.
void prepare(Net& net, Feed& feed, Model& model, const Survey& survey);

/// Adds what the user should know about the columns to the model's notes.
void add_remarks(Model& model, const Survey& survey);

/// The text columns that finish() needs in its blocks: those of the labels, ids, target and keys, of those that there
/// are.
std::vector<std::size_t> text_columns(const Table& header, const Options& options);

/// Places a team's rows on the net, which has the model's codebook, and completes the model. Rank 0's sink takes all
/// the BMUs in order. `ends` holds the position after each rank's last row, and `weights` is the survey's.
void finish(Net& net, Feed& feed, Model& model, const Team& team, const std::vector<double>& ends,
            const Moments& weights, const PlacedSink& sink);

/// Throws Cancelled if the caller wants that.
void tell(const Control& control, const Progress& progress);
/// Tells the caller of the progress after so many rows of the next pass, and lets it stop the net's long steps.
void watch(Net& net, Feed& feed, const Control& control, const std::function<Progress(std::int64_t)>& after);

} // namespace tx::som::detail
