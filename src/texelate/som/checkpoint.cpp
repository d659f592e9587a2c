// The file is a line of text; then as float32 the finished epochs, the errors, the nodes, a number for each node that
// is not used, and the features' means; then a CRC. The nodes are as the GPU holds them, as the data's own units would
// round them.
#include <texelate/som/detail/checkpoint.hpp>

#include <texelate/array/elementwise.hpp>
#include <texelate/core/path.hpp>
#include <texelate/core/text.hpp>
#include <texelate/som/detail/folder.hpp>
#include <texelate/som/detail/team.hpp>

#include <cmath>
#include <cstring>
#include <fstream>

namespace tx::som::detail {
namespace {

std::string crc_of(std::span<const float> values) { return concat(10'000'000'000 + checksum(bytes_of(values))); }

using tx::detail::as_path;

constexpr std::string_view checkpoint_tag = "texelate checkpoint ";

bool is_checkpoint(const std::string& path) {
    std::string start(checkpoint_tag.size(), '\0');
    if (std::error_code ignored; std::filesystem::is_regular_file(as_path(path), ignored))
        std::ifstream(as_path(path), std::ios::binary).read(start.data(), std::ssize(start));
    return start == checkpoint_tag;
}

} // namespace

Checkpoint::Checkpoint(const Control& control) : path_(control.team.rank == 0 ? control.checkpoint : "") {
    if (control.resume && control.checkpoint.empty()) throw ArgumentError("resuming needs a checkpoint file");
    if (path_.empty()) return;
    std::error_code ignored; // The writer's own error names the cause.
    if (std::filesystem::exists(std::filesystem::symlink_status(as_path(path_), ignored)) && !is_checkpoint(path_))
        throw FileError(path_ + ": this is not a checkpoint, and would be replaced; move it, or choose another name");
    std::filesystem::create_directories(as_path(path_).parent_path(), ignored);
    const io::FileWriter trial(path_);
}

void Checkpoint::remove() const {
    if (std::error_code ignored; is_checkpoint(path_)) std::filesystem::remove(as_path(path_), ignored);
}

void Checkpoint::describe(const Model& model, const Survey& survey, std::span<const float> start) {
    format_ = model.origins.empty() ? 2 : 3;
    features_ = survey.features;
    epochs_ = model.options.epochs;
    length_ = 1 + epochs_ + model.grid().nodes() * (padded_width(std::ssize(features_)) + 1);
    if (path_.empty()) return;
    std::vector<float> traits = start.empty() ? survey.picked.to_vector() : std::vector<float>();
    for (const Moments& m : features_)
        traits.insert(traits.end(), {static_cast<float>(m.lowest), static_cast<float>(m.highest)});
    // Summing over a team loses the sign of a zero, and may change the bits of a NaN.
    for (float& trait : traits) trait = std::isnan(trait) || trait == 0 ? 0 : trait;
    const Options& o = model.options;
    std::string steps = concat(tx::detail::joined(o.transforms, " ", transform_text), ' ', o.target, ' ', o.holdout);
    for (const ColumnWeight& given : o.column_weights) steps += concat(' ', given.column, '=', given.weight);
    for (const Categories& column : model.categories) steps += concat(' ', column.column, column.values.size());
    heading_ = concat(": ", model.samples, " x ", features_.size(), " data ", crc_of(traits), ", ", o.grid.rows, " x ",
                      o.grid.cols, ' ', name_of(o.grid.lattice), o.grid.toroid ? " toroid, " : ", ", o.epochs,
                      " epochs, sigma ", o.sigma(0), ':', o.sigma_end, ' ', name_of(o.cooling), ' ', name_of(o.kernel),
                      ' ', name_of(o.metric), ' ', name_of(o.scaling), ", start ", name_of(o.start), ' ', o.seed, ' ',
                      crc_of(start), has_steps(model) ? concat(", steps ", checksum(steps)) : "", '\n');
}

void Checkpoint::save(const Model& model, const Net& net) const {
    if (path_.empty()) return;
    std::vector<float> values(1 + epochs_);
    values[0] = model.history.size();
    std::ranges::copy(model.history, values.begin() + 1);
    std::ranges::copy(net.nodes.to_vector(), std::back_inserter(values));
    values.resize(length_);
    for (const Moments& m : features_) values.push_back(m.mean);
    io::FileWriter file(path_);
    file.write(concat(checkpoint_tag, format_, heading_));
    file.write(bytes_of<float>(values));
    file.write(crc_of(values));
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
    std::vector<float> values(length_ + features_.size());
    const std::size_t end = heading.size() + sizeof(float) * values.size();
    if (bytes.size() >= end) std::memcpy(values.data(), &bytes[heading.size()], sizeof(float) * values.size());
    if (bytes.size() < end || bytes.substr(end) != crc_of(values) || !(values[0] >= 1 && values[0] <= epochs_))
        reject("this checkpoint is damaged");
    for (std::size_t i = 0; i < features_.size(); ++i) {
        const Moments& m = features_[i];
        if (std::abs(values[length_ + i] - m.mean) > 1e-5 * m.spread() + 1e-6 * std::abs(m.mean)) reject(foreign);
    }
    values.resize(length_);
    values.push_back(static_cast<float>(format));
    return values;
}

bool Checkpoint::restore(Model& model, Net& net, const Team& team) const {
    std::error_code ignored;
    const auto values =
        summed(team, std::filesystem::exists(as_path(path_), ignored) ? read() : std::vector<float>(length_ + 1));
    const int done = static_cast<int>(values[0]), nodes = net.grid.nodes();
    if (done == 0) return false;
    model.history.assign(&values[1], &values[1 + done]);
    net.nodes = net.gpu.upload(std::span(&values[1 + epochs_], &values[length_ - nodes]), {nodes, net.centre.size()});
    if (values.back() != format_) // They are measured from the offsets, although the model has origins.
        net.nodes = (net.nodes + net.scaler.apply(padded(net.gpu.upload(model.offsets, {1, net.features})))).evaluate();
    return true;
}

} // namespace tx::som::detail
