// A file has a header of offsets, a segment of keywords that describe the channels, and the events' values.
#include <texelate/io/detail/fcs.hpp>

#include <texelate/io/detail/cell.hpp>
#include <texelate/io/detail/columns.hpp>

#include <Eigen/LU>

#include <cstring>
#include <future>
#include <map>
#include <thread>

namespace tx::io::detail {
namespace {

class Keywords {
public:
    explicit Keywords(Input input) : input_(std::move(input)) {}

    /// Adds those from one byte to another. The first byte is the delimiter, which a value holds by doubling it.
    void read(std::int64_t first, std::int64_t last) {
        if (first < 58 || last <= first || last >= input_.size())
            input_.fail("its keywords should lie at bytes ", first, " to ", last, ", but it has ", input_.size());
        if (last - first >= max_keyword_bytes)
            throw LimitError(input_.about("its keywords take over the limit of ", bytes_text(max_keyword_bytes)));
        const std::string text = input_.text(first, last - first + 1);
        for (std::size_t at = 1, end = 0; (end = text.find(text[0], at)) != std::string::npos; ++at) {
            const std::string key = lowercase(trimmed(std::string_view(text).substr(at, end - at)));
            std::string value;
            // Some instruments write empty values, so a delimiter straight after a keyword's own ends one.
            for (at = end + 1; at < text.size(); ++at) {
                if (text[at] == text[0] && (value.empty() || text[at + 1] != text[0])) break;
                value += text[at];
                at += text[at] == text[0];
            }
            values_.emplace(key, trimmed(value));
        }
    }

    /// A keyword's value, or "".
    std::string operator[](std::string_view key) const {
        const auto found = values_.find(lowercase(key));
        return found == values_.end() ? "" : found->second;
    }

    std::int64_t count(const std::string& key, std::optional<std::int64_t> otherwise = {}) const {
        const std::string text = (*this)[key];
        const std::optional<std::int64_t> value = text.empty() ? otherwise : parse_count(text);
        if (!value)
            input_.fail("its keyword ", key, text.empty() ? " is missing" : " is " + shown(text) + ", not a count");
        return *value;
    }

    /// The parts of a value between its commas.
    std::vector<std::string> list(std::string_view key) const {
        std::vector<std::string> parts(1);
        for (const char c : (*this)[key]) c == ',' ? parts.emplace_back() : parts.back() += c;
        for (std::string& part : parts) part = std::string(trimmed(part));
        return parts;
    }

private:
    Input input_;
    std::map<std::string, std::string> values_;
};

class FcsSource final : public FileSource {
public:
    FcsSource(const Input& input, ReadOptions options)
        : FileSource(input, options), markers_(missing_numbers(options.missing, {})) {
        const std::string head = input.text(0, 58);
        if (!looks_like_fcs(input) || head.size() < 58) input.fail("this is not an FCS file, or it is cut short");
        if (!one_of(head.substr(3, 3), {"2.0", "3.0", "3.1"}))
            input.fail("it is FCS ", head.substr(3, 3), "; export it as FCS 2.0, 3.0 or 3.1");
        const auto offset = [&](int i) { return parse_count(trimmed(head.substr(10 + 8 * i, 8))).value_or(0); };
        Keywords keywords(input);
        keywords.read(offset(0), offset(1));
        if (const std::int64_t more = keywords.count("$BEGINSTEXT", 0); more > 0 && more != offset(0))
            keywords.read(more, keywords.count("$ENDSTEXT"));
        describe_channels(keywords);
        // Offsets of over eight digits are only among the keywords.
        const bool in_header = offset(2) > 0 && offset(3) > 0;
        if (in_header && keywords.count("$BEGINDATA", 0) > 0 && keywords.count("$BEGINDATA") != offset(2))
            input.fail("its header and its keyword $BEGINDATA disagree on where the events start");
        locate_events(keywords, in_header ? offset(2) : keywords.count("$BEGINDATA"),
                      in_header ? offset(3) : keywords.count("$ENDDATA"));
        if (options.compensate) invert_spillover(keywords);
        name_channels(options);
        choose_columns(options);
    }

    std::int64_t rows() override { return rows_; }
    void seek(std::int64_t row) override { row_ = std::clamp<std::int64_t>(row, 0, rows_); }

private:
    struct Channel {
        std::string detector, marker;
        int bytes = 4;
        /// For integers: the bits that count, and if the amplifier was logarithmic its decades a step and first value.
        std::uint64_t mask = UINT64_MAX;
        double decades = 0, least = 1;
    };

    void describe_channels(const Keywords& keywords) {
        const std::string type = lowercase(keywords["$DATATYPE"]), order = keywords["$BYTEORD"];
        if (!one_of(lowercase(keywords["$MODE"]), {"l", ""})) input_.fail("it holds histograms, not a list of events");
        if (!one_of(type, {"i", "f", "d"}))
            input_.fail("its $DATATYPE is ", shown(keywords["$DATATYPE"]), "; only I, F and D are read");
        type_ = type[0];
        big_endian_ = std::string_view("8,7,6,5,4,3,2,1").ends_with(order);
        if (order.empty() || (!big_endian_ && !std::string_view("1,2,3,4,5,6,7,8").starts_with(order)))
            input_.fail("its $BYTEORD is ", shown(order), ", which is neither little-endian nor big-endian");
        const std::int64_t count = keywords.count("$PAR");
        if (count < 1 || count > max_channels) input_.fail("it has ", count, " channels, not 1 to ", max_channels);
        for (int n = 1; n <= count; ++n) {
            const auto key = [n](char letter) { return concat("$P", n, letter); };
            const std::int64_t bits = keywords.count(key('B'));
            if (type_ == 'i' ? bits < 8 || bits > 64 || bits % 8 != 0 : bits != (type_ == 'f' ? 32 : 64))
                input_.fail("its ", key('B'), " is ", bits, ", and such values of so many bits are not read");
            Channel& channel = channels_.emplace_back(Channel{keywords[key('N')], keywords[key('S')]});
            event_bytes_ += channel.bytes = static_cast<int>(bits / 8);
            if (type_ != 'i') continue;
            const double range = parse_real(keywords[key('R')]).value_or(0);
            if (!(range >= 1)) input_.fail("its ", key('R'), " is ", shown(keywords[key('R')]), ", not a range");
            if (range < 0x1p63) channel.mask = std::bit_ceil(static_cast<std::uint64_t>(std::ceil(range))) - 1;
            const std::vector<std::string> amplifier = keywords.list(key('E'));
            channel.decades = parse_real(amplifier[0]).value_or(0) / range;
            channel.least = amplifier.size() > 1 ? parse_real(amplifier[1]).value_or(0) : 0;
            if (channel.least == 0) channel.least = 1; // The standard says to take the common "4,0" as "4,1".
        }
    }

    void locate_events(const Keywords& keywords, std::int64_t first, std::int64_t last) {
        // Writers differ on whether `last` is the last byte or the one after it.
        const std::int64_t stated = first < 58 || last < first ? 0 : std::min(last, input_.size() - 1) + 1 - first;
        const std::int64_t held = std::max<std::int64_t>(stated, 0) / event_bytes_;
        start_ = first;
        rows_ = keywords.count("$TOT", last < first ? 0 : (last - first + 1) / event_bytes_);
        if (rows_ > held || last > input_.size())
            input_.fail("it is cut short after ", held, " events", rows_ > held ? concat(" of ", rows_) : "");
        if (rows_ == 0) input_.fail("it has no events");
        if (held > rows_ + 1)
            header_.notes.push_back(
                input_.about("it has room for ", held, " events; the ", rows_, " that $TOT states ", "are read"));
        if (keywords.count("$NEXTDATA", 0) > 0)
            header_.notes.push_back(input_.about("it holds further data sets, and only the first is read"));
    }

    void invert_spillover(const Keywords& keywords) {
        std::vector<std::string> parts;
        for (const char* key : {"$SPILLOVER", "SPILL", "SPILLOVER", "$SPILL"})
            if (parts.size() < 2) parts = keywords.list(key);
        if (parts.size() < 2) input_.fail("it has no spillover matrix for --compensate");
        const std::int64_t n = parse_count(parts[0]).value_or(0);
        if (n < 1 || n > std::ssize(channels_) || std::ssize(parts) != 1 + n + n * n)
            input_.fail("its spillover matrix is not a count, so many names and their square of numbers");
        Eigen::MatrixXd spillover(n, n);
        for (std::int64_t i = 0; i < n; ++i) {
            const auto channel = std::ranges::find(channels_, parts[1 + i], &Channel::detector);
            if (channel == channels_.end() || std::ranges::count(spilling_, channel - channels_.begin()) > 0)
                input_.fail("its spillover matrix names ", shown(parts[1 + i]), " twice, or it is no channel");
            spilling_.push_back(channel - channels_.begin());
            for (std::int64_t j = 0; j < n; ++j) spillover(i, j) = parse_real(parts[1 + n + i * n + j]).value_or(NAN);
        }
        const Eigen::MatrixXd inverse = spillover.partialPivLu().inverse();
        if (!inverse.allFinite() || !(inverse.norm() * spillover.norm() < 1e12))
            input_.fail("its spillover matrix has a word in it, or has no inverse");
        for (std::int64_t i = 0; i < n * n; ++i) unmixing_.push_back(inverse(i / n, i % n));
    }

    /// A channel goes by its marker if that tells it from the others, and the options may also name its detector.
    void name_channels(ReadOptions& options) {
        header_.named = true;
        for (const Channel& channel : channels_) {
            const bool shared = std::ranges::count(channels_, channel.marker, &Channel::marker) > 1;
            std::string name = channel.marker.empty() ? channel.detector
                               : shared               ? concat(channel.marker, " (", channel.detector, ')')
                                                      : channel.marker;
            name = input_.decode(name, header_.notes);
            while (name.empty() || header_.find(name)) name += concat(name.empty() ? "" : ".", header_.columns() + 1);
            header_.names.push_back(name);
        }
        for (auto* names : {&options.columns, &options.ignore, &options.text, &options.numeric})
            for (std::string& name : *names)
                for (std::size_t i = 0; i < channels_.size() && !header_.find(name); ++i)
                    if (lowercase(channels_[i].detector) == lowercase(name)) name = header_.names[i];
    }

    void decode_event(const char* bytes, std::vector<double>& values) const {
        for (std::size_t i = 0; i < channels_.size(); bytes += channels_[i++].bytes) {
            const Channel& channel = channels_[i];
            std::uint64_t bits = 0;
            const auto gather = [&](int count) {
                for (int b = 0; b < count; ++b)
                    bits = bits << 8 | static_cast<unsigned char>(bytes[big_endian_ ? b : count - 1 - b]);
            };
            channel.bytes == 4 ? gather(4) : gather(channel.bytes); // The constant lets the usual case be one load.
            double value = type_ == 'f'   ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                           : type_ == 'd' ? std::bit_cast<double>(bits)
                                          : static_cast<double>(bits & channel.mask);
            if (channel.decades > 0) value = channel.least * std::pow(10.0, channel.decades * value);
            values[i] = std::ranges::count(markers_, value) > 0 ? NAN : value;
        }
    }

    template <class Real> void decode_events(const char* bytes, std::int64_t count, Real* out) const {
        const std::size_t n = spilling_.size();
        std::vector<double> values(channels_.size()), unmixed(n);
        for (std::int64_t event = 0; event < count; ++event) {
            decode_event(bytes + event * event_bytes_, values);
            std::ranges::fill(unmixed, 0);
            for (std::size_t i = 0; i < n; ++i) {
                const double seen = values[spilling_[i]];
                for (std::size_t j = 0; j < n; ++j) unmixed[j] += seen * unmixing_[i * n + j];
            }
            for (std::size_t i = 0; i < n; ++i) values[spilling_[i]] = unmixed[i];
            for (const double value : values) {
                if (std::isinf(*out++ = static_cast<Real>(value)) && !std::isinf(value))
                    input_.fail("an event has the value ", value, ", which is ", precision_.too_large());
            }
        }
    }

    template <class Real> void read_events(Tile& tile) const {
        TileNumbers<Real>& numbers = tile.numbers<Real>();
        const std::int64_t width = std::ssize(channels_);
        numbers.storage.resize(tile.rows * width);
        numbers.values = numbers.storage;
        const auto bytes = input_.window(start_ + row_ * event_bytes_, tile.rows * event_bytes_, true);
        const int parts = std::clamp<std::int64_t>(tile.rows * width >> 16, 1, cores_);
        std::vector<std::future<void>> helpers;
        for (int part = 0; part < parts; ++part)
            helpers.push_back(std::async(parts == 1 ? std::launch::deferred : std::launch::async, [&, part] {
                const Range own = share_of(tile.rows, part, parts);
                decode_events(bytes.get() + own.first * event_bytes_, own.count, &numbers.storage[own.first * width]);
            }));
        for (std::future<void>& helper : helpers) helper.get();
    }

    bool read_all(std::int64_t count, Tile& tile) override {
        input_.poll();
        clear_tile(tile, 0);
        tile.rows = std::min(count, rows_ - row_);
        if (tile.rows > 0) precision_.doubles() ? read_events<double>(tile) : read_events<float>(tile);
        row_ += tile.rows;
        return tile.rows > 0;
    }

    std::vector<double> markers_; // Numbers that mean a missing value.
    std::vector<Channel> channels_;
    char type_ = 'f';
    bool big_endian_ = false;
    std::int64_t start_ = 0, event_bytes_ = 0, rows_ = 0;
    /// The channels to compensate, and the inverse of their spillover matrix by rows.
    std::vector<std::ptrdiff_t> spilling_;
    std::vector<double> unmixing_;
    int cores_ = static_cast<int>(std::clamp(std::thread::hardware_concurrency(), 1U, 8U));
};

} // namespace

bool looks_like_fcs(const Input& input) {
    const std::string head = input.text(0, 10);
    return head.size() == 10 && head.starts_with("FCS") && head[4] == '.' && head.ends_with("    ");
}

std::unique_ptr<TileSource> open_fcs(const Input& input, const ReadOptions& options) {
    return std::make_unique<FcsSource>(input, options);
}

} // namespace tx::io::detail
