// Notes on tables that read without an error and would still spoil a result.
#include "tables.hpp"

#include <algorithm>
#include <numeric>

using test::contains;

namespace {

/// Under this name a SOM_PAK file gets no note on its format.
std::string data_notes(const std::string& bytes, const tx::io::ReadOptions& options = {}) {
    return test::replaced(test::notes_of(bytes, options, "t.dat"), "t.dat", "t");
}

using Rows = std::vector<std::vector<double>>;

std::string as_lines(const Rows& rows, const char* between = ",", bool indexed = false) {
    std::string text;
    for (const std::vector<double>& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i)
            text += tx::concat(i ? between : "", indexed ? tx::concat(i + 1, ':') : "", row[i]);
        text += '\n';
    }
    return text;
}

template <class T> std::string as_npy(const char* type, const Rows& rows) {
    std::vector<T> values;
    for (const std::vector<double>& row : rows) values.insert(values.end(), row.begin(), row.end());
    return test::npy(type, values, {rows.size(), rows[0].size()});
}

/// The rows as CSV, .lrn, libsvm, SOM_PAK, .npy and IDX.
std::vector<std::string> in_every_format(const Rows& rows) {
    std::string idx{0, 0, 0x0E, 2, 0, 0, 0, static_cast<char>(rows.size()), 0, 0, 0, static_cast<char>(rows[0].size())};
    for (const std::vector<double>& row : rows) {
        for (const double value : row) {
            const std::string bytes = test::bytes_of<double>({value});
            idx.append(bytes.rbegin(), bytes.rend());
        }
    }
    return {as_lines(rows),
            tx::concat('%', rows.size(), "\n%", rows[0].size(), '\n', as_lines(rows, "\t")),
            as_lines(rows, " ", true),
            tx::concat(rows[0].size(), " rect\n", as_lines(rows, " ")),
            as_npy<double>("<f8", rows),
            idx};
}

double to_places(double value, int places) { return std::round(value * std::pow(10, places)) / std::pow(10, places); }

/// Measurements of several common kinds, the same kind in each column.
Rows ordinary_rows(std::mt19937& random, std::size_t count, std::size_t width) {
    Rows rows(count);
    const unsigned kind = random() % 7;
    std::normal_distribution<double> normal;
    for (std::vector<double>& row : rows) {
        while (row.size() < width) {
            const double z = normal(random), sparse = random() % 10 ? 0 : random() % 255;
            const double kinds[] = {z,
                                    to_places(5 + z, 1),
                                    to_places(std::exp(4 + z), 2),
                                    1.0 + random() % 5,
                                    std::round(170 + 10 * z),
                                    sparse,
                                    to_places(48.85 + z / 30, 6)};
            row.push_back(kinds[kind]);
        }
    }
    return rows;
}

Rows with_totals(Rows rows, bool means, int places) {
    std::vector<double> totals(rows[0].size());
    for (const std::vector<double>& row : rows)
        for (std::size_t i = 0; i < row.size(); ++i) totals[i] += row[i];
    for (double& total : totals) total = to_places(means ? total / rows.size() : total, places);
    rows.push_back(totals);
    return rows;
}

Rows amounts(int count) {
    Rows rows;
    const std::vector<float> values = test::uniform(3 * count, 5);
    for (int i = 0; i < 3 * count; i += 3)
        rows.push_back(
            {to_places(90 + 40.0 * values[i], 2), to_places(7.0 * values[i + 1], 3), std::round(900 * values[i + 2])});
    return rows;
}

} // namespace

TEST_CASE("a note says when rounding to float32 is large beside a column's spread") {
    Rows tenths, stamps;
    for (int i = 0; i < 60; ++i) {
        tenths.push_back({i % 7 * 0.5, 10000000.1 + i % 2 * 0.2});
        stamps.push_back({i % 7 * 1.0, 1.7e9 + i * 7 % 61});
    }
    for (const std::string& bytes : in_every_format(tenths)) {
        CHECK(data_notes(bytes) ==
              "t: digits are lost in column '2': rounding to float32 moves its values by about 0.22, and "
              "their standard deviation is only 0.1; subtract an offset such as 10000000.1 from them first\n");
        CHECK(data_notes(bytes, {.ignore = {"2"}}).empty());
    }
    for (const std::string& bytes :
         {as_lines(stamps), as_npy<std::int32_t>("<i4", stamps), as_npy<std::int64_t>("<i8", stamps)})
        CHECK(contains(data_notes(bytes), "digits are lost in column '2'"));
    CHECK(contains(data_notes("a;b\n1,00000001;5\n+1,00000003;NA\n"), "digits are lost in column 'a'"));
    CHECK(contains(data_notes("10000000.1,10000000.3\n"), "digits are lost along the rows"));
    // Nothing is lost from values that float32 holds, or that are all the same.
    CHECK(data_notes("16000000,0.1,0.3\n16000003,0.1,0.30000000000000004\n").empty());
}

TEST_CASE("digits that are lost far into a large file are noted too") {
    Rows rows(300'000, {1e7 + 0.1});
    std::fill(rows.begin() + 200'000, rows.end(), std::vector{1e7 + 0.3});
    CHECK(contains(data_notes(as_lines(rows)), "digits are lost"));
    CHECK(contains(data_notes(as_npy<double>("<f8", rows)), "digits are lost"));
}

TEST_CASE("a last row of sums or means is found by arithmetic") {
    for (const int count : {6, 100}) {
        for (const bool means : {false, true}) {
            for (const int places : {1, 2, 12}) {
                for (const std::string& bytes : in_every_format(with_totals(amounts(count), means, places))) {
                    INFO(count, " rows, to ", places, " places");
                    CHECK(contains(data_notes(bytes), means ? "last row holds the means" : "last row holds the sums"));
                    if (bytes[0] == 0 || bytes[0] == '\x93') continue;
                    CHECK(contains(data_notes(bytes), "--skip-footer 1 leaves it out"));
                    const tx::Table rest = tx::io::parse_table(bytes, "t.dat", {.skip_footer = 1});
                    CHECK((rest.rows == count && rest.notes.empty()));
                    CHECK(data_notes(bytes, {.skip_footer = 0}).empty());
                }
            }
        }
    }
    const std::string top = "k;a;b;c\nw;12,5;340;0,5\nx;7,25;NA;0,25\ny;31;515;0,75\nz;4,5;122;0,125\n";
    for (const char* last : {"Gesamtergebnis;55,25;977;1,625", ";55;977;", "All;55,3;978;0,9",
                             "Average;13,81;325,67;0,41", "All;55,25;325,7;1,6\n;;;"})
        CHECK_MESSAGE(contains(data_notes(top + last), "--skip-footer 1"), last);
    CHECK(
        contains(data_notes(top + "All;55,25;977;1,625\nAverage;13,81;325,67;0,41"),
                 "the last two rows hold the sums and means of the rows above, yet are read as data; --skip-footer 2"));
    CHECK(contains(data_notes(top + "All;55,25;977;1,625\nSource: us", {.skip_footer = 1}), "--skip-footer 2"));
    CHECK_FALSE(contains(data_notes(top + "All;20,5;410;0,5"), "--skip-footer"));
    for (const char* series :
         {"a\n1\n2\n3\n", "a\n1\n2\n4\n8\n16\n32\n64\n128\n256\n512\n", "1,0\n0,1\n1,1\n", "0,0\n0,0\n0,0\n"})
        CHECK(data_notes(series).empty());
}

TEST_CASE("a column of running numbers or ids gets a note that names --ignore") {
    const auto beside = [](const std::vector<double>& ids) {
        Rows rows = amounts(static_cast<int>(ids.size()));
        for (std::size_t i = 0; i < ids.size(); ++i) rows[i][1] = ids[i];
        return rows;
    };
    std::vector<double> running(40), filtered, shuffled;
    std::iota(running.begin(), running.end(), 1001);
    for (const double id : running) shuffled.push_back(static_cast<int>(id) * 7 % 40);
    std::copy_if(running.rbegin(), running.rend(), std::back_inserter(filtered), [](int id) { return id % 3 != 0; });
    for (const std::vector<double>& ids : {running, filtered, shuffled}) {
        for (const std::string& bytes : in_every_format(beside(ids))) {
            CHECK(data_notes(bytes) ==
                  "t: running numbers or ids are read as data in '2'; to leave them out, give --ignore '2'\n");
            CHECK(data_notes(bytes, {.ignore = {"2"}}).empty());
            CHECK(data_notes(bytes, {.columns = {"2", "3"}}).empty());
        }
    }
    CHECK(contains(data_notes(as_lines(with_totals(beside(running), false, 2))), "--ignore '2'"));
    for (const char* name : {"id", "Sample_ID", "PassengerId"})
        CHECK(
            contains(data_notes(tx::concat(name, ",a\n5021,1\n77,5\n5021,2\n")), tx::concat("--ignore '", name, "'")));
    for (const char* bytes : {"ACID,Idle\n5021,1\n77,5\n", "id,a\n0.5,1\n7,5\n", "a\n1\n2\n3\n4\n5\n6\n"})
        CHECK(data_notes(bytes).empty());
}

TEST_CASE("ordinary data seldom gets any of these notes, and never with many rows and columns") {
    std::mt19937 random(4);
    std::string noted;
    for (int round = 0; round < 1500; ++round) {
        const std::size_t rows = 4 + random() % 40, width = 1 + random() % 6;
        const std::string notes = data_notes(as_npy<double>("<f8", ordinary_rows(random, rows, width)));
        if (rows >= 20 && width >= 3) CHECK(notes == "");
        noted += notes;
    }
    CHECK_MESSAGE(std::count(noted.begin(), noted.end(), '\n') <= 3, noted);
}

TEST_CASE("the notes are the same in tiles, on a second reading, and for the first of several workers") {
    Rows rows = amounts(50);
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i][0] = i;
    rows = with_totals(rows, false, 3);
    const test::Scratch scratch;
    for (const std::string& bytes : in_every_format(rows)) {
        const std::string path = scratch.file("t.dat", bytes);
        const tx::io::ReadOptions options{.ignore = {"3"}};
        const std::vector<std::string> notes = tx::io::read_table(path, options).notes;
        CHECK(notes.size() == 2);
        const auto source = tx::io::open_tiles(path, options);
        tx::io::Tile tile;
        source->seek(20);
        for (int pass = 0; pass < 2; ++pass, source->rewind())
            while (source->read(17, tile)) CHECK(tile.rows <= 17);
        CHECK(source->header().notes == notes);
        const auto share = tx::io::slice_tiles(tx::io::open_tiles(path, options), tx::io::share_of(51, 0, 3));
        CHECK(tx::io::read_table(*share).notes == notes);
    }
}
