// The file is a line of text; then as float32 the finished epochs, the errors, the nodes, their weights and the
// features' means; then a CRC.
#include <texelate/som/detail/checkpoint.hpp>

#include <texelate/core/text.hpp>
#include <texelate/som/detail/folder.hpp>

#include <cmath>
#include <cstring>
#include <filesystem>
#include <fstream>

namespace tx::som::detail {
namespace {

template <class T> std::string crc_of(std::span<const T> values) {
    return concat(10'000'000'000 + Checksum().add(bytes_of(values)).value);
}

constexpr std::string_view checkpoint_tag = "texelate checkpoint ";

bool is_checkpoint(const std::string& path) {
    std::string start(checkpoint_tag.size(), '\0');
    if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored))
        std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return start == checkpoint_tag;
}

} // namespace

void Checkpoint::remove(const std::string& path) {
    if (is_checkpoint(path)) std::remove(path.c_str());
}

void Checkpoint::check_writable(const std::string& path) {
    std::error_code ignored; // The writer's own error names the cause.
    if (std::filesystem::exists(std::filesystem::symlink_status(path, ignored)) && !is_checkpoint(path))
        throw FileError(path + ": this is not a checkpoint, and would be replaced; move it, or choose another name");
    std::filesystem::create_directories(std::filesystem::path(path).parent_path(), ignored);
    const io::FileWriter trial(path);
}

Checkpoint::Checkpoint(std::string path, const Model& model, const Survey& survey, std::span<const float> start)
    : path_(std::move(path)), format_(model.origins.empty() ? 2 : 3), features_(survey.features),
      epochs_(model.options.epochs), nodes_(model.grid().nodes()),
      node_values_(nodes_ * (padded_width(std::ssize(features_)) + 1)) {
    std::vector<float> traits = start.empty() ? survey.picked : std::vector<float>();
    for (const Moments& m : features_)
        traits.insert(traits.end(), {static_cast<float>(m.lowest), static_cast<float>(m.highest)});
    // Summing over a team loses the sign of a zero, and may change the bits of a NaN.
    for (float& trait : traits) trait = std::isnan(trait) || trait == 0 ? 0 : trait;
    const Options& o = model.options;
    heading_ = concat(": ", model.samples, " x ", features_.size(), " data ", crc_of<float>(traits), ", ", o.grid.rows,
                      " x ", o.grid.cols, ' ', name_of(o.grid.lattice), o.grid.toroid ? " toroid, " : ", ", o.epochs,
                      " epochs, sigma ", o.sigma(0), ':', o.sigma_end, ' ', name_of(o.cooling), ' ', name_of(o.kernel),
                      ' ', name_of(o.metric), ' ', name_of(o.scaling), ", start ", name_of(o.start), ' ', o.seed, ' ',
                      crc_of(start), '\n');
}

void Checkpoint::save(const State& state) const {
    std::vector<float> values(1 + epochs_);
    values[0] = state.history.size();
    std::copy(state.history.begin(), state.history.end(), values.begin() + 1);
    values.insert(values.end(), state.nodes.begin(), state.nodes.end());
    values.insert(values.end(), state.weights.begin(), state.weights.end());
    for (const Moments& m : features_) values.push_back(m.mean);
    io::FileWriter file(path_);
    file.write(concat(checkpoint_tag, format_, heading_));
    file.write(bytes_of<float>(values));
    file.write(crc_of<float>(values));
    file.commit();
}

std::vector<float> Checkpoint::read() const {
    const std::string bytes = io::read_file(path_);
    const auto reject = [&](std::string_view why) {
        throw FileError(concat(path_, ": ", why, "; remove it to start again"));
    };
    constexpr std::string_view foreign = "this checkpoint comes from other data or other options";
    const int format = bytes.starts_with(concat(checkpoint_tag, 2)) ? 2 : format_;
    const std::string heading = concat(checkpoint_tag, format, heading_);
    if (!bytes.starts_with(heading)) reject(foreign);
    std::vector<float> values(1 + epochs_ + node_values_ + features_.size());
    const std::size_t end = heading.size() + sizeof(float) * values.size();
    if (bytes.size() >= end) std::memcpy(values.data(), &bytes[heading.size()], sizeof(float) * values.size());
    if (bytes.size() < end || bytes.substr(end) != crc_of<float>(values) || !(values[0] >= 1 && values[0] <= epochs_))
        reject("this checkpoint is damaged");
    for (std::size_t i = 0; i < features_.size(); ++i) {
        const Moments& m = features_[i];
        if (std::abs(values[1 + epochs_ + node_values_ + i] - m.mean) > 1e-5 * m.spread() + 1e-6 * std::abs(m.mean))
            reject(foreign);
    }
    values.resize(1 + epochs_ + node_values_);
    values.push_back(static_cast<float>(format));
    return values;
}

std::optional<Checkpoint::State> Checkpoint::load(const Team& team) const {
    std::vector<double> values(2 + epochs_ + node_values_);
    if (std::error_code ignored; team.rank == 0 && std::filesystem::exists(path_, ignored))
        std::copy_n(read().begin(), values.size(), values.begin());
    if (team.size > 1) team.sum(values);
    if (values[0] == 0) return std::nullopt;
    const bool from_offsets = values.back() != format_;
    values.pop_back();
    const auto errors = values.begin() + 1;
    const auto weights = values.end() - nodes_;
    return State{{errors, errors + static_cast<int>(values[0])},
                 {errors + epochs_, weights},
                 {weights, values.end()},
                 from_offsets};
}

} // namespace tx::som::detail
