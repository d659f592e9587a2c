// Reading as float64, and .npy files in their own type.
#include "tables.hpp"

#include <algorithm>
#include <numeric>

using test::contains;
using tx::DType;
using Doubles = std::vector<double>;

namespace {

tx::io::ReadOptions as_float64(tx::io::ReadOptions options = {}) {
    options.dtype = DType::float64;
    return options;
}

Doubles doubles_of(const std::string& bytes, const tx::io::ReadOptions& options = {}) {
    const tx::Table table = tx::io::parse_table(bytes, "t", as_float64(options));
    CHECK(table.dtype == DType::float64);
    CHECK(table.values.empty());
    CHECK(test::bytes_of(tx::io::read_table(*tx::io::table_tiles(table)).doubles) == test::bytes_of(table.doubles));
    return table.doubles;
}

/// Each run of `width` bytes turned round.
std::string swapped(std::string bytes, int width) {
    for (auto run = bytes.begin(); run != bytes.end(); run += width) std::reverse(run, run + width);
    return bytes;
}

std::string text_of(const std::vector<std::byte>& bytes) { return test::bytes_of(bytes); }

} // namespace

TEST_CASE("every format keeps every digit as float64") {
    // The last is halfway between two floats, which float32's reading moves off.
    const Doubles wanted{10000000.1, -1e300, 1e-300, 9007199254740991, 0.1, 1 + 0x1p-24};
    const std::string top = "10000000.1 -1e300 1e-300", bottom = "9007199254740991 0.1 1.0000000596046448";
    const std::string rows = top + '\n' + bottom + '\n';
    const Doubles by_column{wanted[0], wanted[3], wanted[1], wanted[4], wanted[2], wanted[5]};
    for (const std::string& bytes :
         {rows, "a,b,c\n" + test::replaced(rows, " ", ","), test::replaced(test::replaced(rows, " ", ";"), ".", ","),
          "%2\n%3\n" + rows, "3\n" + rows,
          std::string("1:10000000.1 2:-1e300 3:1e-300\n1:9007199254740991 2:0.1 3:1.0000000596046448\n"),
          test::npy("<f8", wanted, {2, 3}), test::replaced(test::npy("<f8", by_column, {2, 3}), "False", "True "),
          std::string{0, 0, 0x0E, 2, 0, 0, 0, 2, 0, 0, 0, 3} + swapped(test::bytes_of(wanted), 8)}) {
        CAPTURE(bytes);
        CHECK(doubles_of(bytes) == wanted);
        CHECK(doubles_of(bytes, {.columns = {"3", "1"}}) == Doubles{wanted[2], wanted[0], wanted[5], wanted[3]});
        CHECK(!contains(test::notes_of(bytes, as_float64()), "float"));
    }
    CHECK(doubles_of("a;b\n1.234.567,891;(0,1)\n+2,5;7\n") == Doubles{1234567.891, -0.1, 2.5, 7});
    CHECK(doubles_of(test::npy<std::int64_t>("<i8", {1'700'000'000'001}, {1})) == Doubles{1'700'000'000'001});
    CHECK(doubles_of(test::npy<float>("<f4", {0.1f}, {1})) == Doubles{0.1f});
    CHECK(std::isnan(doubles_of(test::npy<double>("<f8", {-999.9}, {1}), {.missing = {"-999.9"}}).at(0)));
}

TEST_CASE("random doubles come back from their shortest text") {
    std::mt19937_64 random(1);
    Doubles wanted;
    std::string text;
    while (wanted.size() < 30'000) {
        const double value = wanted.size() % 2 ? std::bit_cast<double>(random()) : (random() >> 20) / 1e7;
        if (!std::isfinite(value)) continue;
        wanted.push_back(value);
        text += tx::concat(value, wanted.size() % 3 ? ',' : '\n');
    }
    CHECK(doubles_of(text) == wanted);
}

TEST_CASE("what float32 cannot hold names float64, where that is a choice and helps") {
    const auto said = [](const std::string& bytes, const tx::io::ReadOptions& options) -> std::string {
        try {
            return test::notes_of(bytes, options);
        } catch (const tx::FileError& error) {
            return error.what();
        }
    };
    for (const std::string& bytes : std::vector<std::string>{
             "1e39\n", "1e-39\n", "16777217\n", "10000000.1\n10000000.3\n", "10000000.1,10000000.3\n",
             test::npy<double>("<f8", {1e39}, {1}), test::npy<double>("<f8", {1e-39}, {1}),
             test::npy<std::int32_t>("<i4", {16777217}, {1})}) {
        CAPTURE(bytes);
        CHECK(contains(said(bytes, {.dtype = DType::float32}), "give --dtype float64"));
        CHECK(contains(said(bytes, {}), "float32"));
        CHECK(!contains(said(bytes, {}), "float64"));
        CHECK(said(bytes, as_float64()).empty());
    }
    for (const char* hopeless : {"1e309\n", "1e-400\n"})
        CHECK(!contains(said(hopeless, {.dtype = DType::float32}), "64"));

    CHECK(contains(said("1\n1e309\n", as_float64()), "line 2, column 1: '1e309' is too large for float64"));
    CHECK(contains(said("1e-310\n", as_float64()), "too small for float64"));
    CHECK(contains(said("-9007199254740993\n", as_float64()), "rounded to float64"));
    CHECK(contains(said(test::npy<std::int64_t>("<i8", {9007199254740993}, {1}), as_float64()), "rounded to float64"));
    CHECK(said("-9007199254740994\n", as_float64()).empty());
    // Squares that overflow are no sign of a row of totals.
    CHECK(said("1.5e200,3e250\n-2e200,7e250\n4e200,1e250\n9e200,-6e250\n", as_float64()).empty());
    CHECK_THROWS_AS(tx::io::parse_table("1\n", "t", {.dtype = DType::int32}), tx::ArgumentError);
}

TEST_CASE(".npy files of all 13 types keep their bytes, in either byte order and memory order") {
    const test::Scratch scratch;
    const std::pair<DType, std::string> types[] = {
        {DType::boolean, "|b1"},    {DType::int8, "|i1"},    {DType::uint8, "|u1"},   {DType::int16, "<i2"},
        {DType::uint16, "<u2"},     {DType::int32, "<i4"},   {DType::uint32, "<u4"},  {DType::int64, "<i8"},
        {DType::uint64, "<u8"},     {DType::float32, "<f4"}, {DType::float64, "<f8"}, {DType::complex64, "<c8"},
        {DType::complex128, "<c16"}};
    for (const auto& type : types) {
        const DType dtype = type.first;
        const std::string code = type.second;
        INFO(code);
        const int item = std::stoi(code.substr(2));
        std::string rows(6 * item, 0), columns;
        std::iota(rows.begin(), rows.end(), 'x');
        if (dtype == DType::boolean) rows = {1, 1, 0, 1, 0, 0};
        for (const int i : {0, 3, 1, 4, 2, 5}) columns += rows.substr(i * item, item);
        const std::string header = tx::io::npy_header(code, {2, 3});
        const std::string big = test::replaced(header, "<", ">"), fortran = test::replaced(big, "False", "True ");
        const int part = code[1] == 'c' ? item / 2 : item;
        for (const std::string& file : {header + rows, big + swapped(rows, part), fortran + swapped(columns, part)}) {
            const tx::io::HostBytes read = tx::io::read_npy_bytes(scratch.file("in.npy", file));
            CHECK(read.dtype == dtype);
            CHECK(read.shape == tx::Shape{2, 3});
            CHECK(text_of(read.bytes) == rows);
        }
        tx::io::write_npy_bytes(scratch / "out.npy", dtype, std::as_bytes(std::span(rows)), {2, 3});
        CHECK(tx::io::read_file(scratch / "out.npy") == header + rows);
        CHECK_THROWS_AS(tx::io::write_npy_bytes(scratch / "out.npy", dtype, std::as_bytes(std::span(rows)), {7}),
                        tx::ShapeError);
        const std::string none = test::replaced(tx::io::npy_header(code, {0, 3}), "False", "True ");
        CHECK(tx::io::read_npy_bytes(scratch.file("in.npy", none)).bytes.empty());
    }

    const auto read = [&](const std::string& bytes) { return tx::io::read_npy_bytes(scratch.file("in.npy", bytes)); };
    const tx::io::HostBytes half = read(test::npy<std::uint16_t>("<f2", {0xC100}, {}));
    CHECK(half.dtype == DType::float32);
    CHECK(text_of(half.bytes) == test::bytes_of<float>({-2.5f}));
    CHECK_THROWS_AS(read(test::npy<double>("<f16", {0, 0}, {1})), tx::FileError);
    CHECK_THROWS_AS(read(test::npy<double>("<c16", {0, 0, 0}, {2})), tx::FileError);
    test::check_throws<tx::FileError>(
        [&] {
            tx::io::read_npy(scratch.file("in.npy", test::npy<float>("<c8", {1, 2}, {1})));
        },
        "complex numbers");
}
