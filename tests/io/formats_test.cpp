#include "tables.hpp"

#include <texelate/io/codebook.hpp>

#include <zlib.h>

using test::check_rejected;
using test::parsed;

namespace {

std::string gzipped(std::string bytes) {
    z_stream stream{};
    REQUIRE(deflateInit2(&stream, 1, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY) == Z_OK);
    std::string packed(deflateBound(&stream, bytes.size()), '\0');
    stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
    stream.avail_in = bytes.size();
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = packed.size();
    CHECK(deflate(&stream, Z_FINISH) == Z_STREAM_END);
    packed.resize(stream.total_out);
    deflateEnd(&stream);
    return packed;
}

template <class T> std::string six(const char* type) { return test::npy<T>(type, {1, 2, 3, 4, 5, 6}, {2, 3}); }

template <class T> std::string six_swapped() {
    std::string bytes = test::bytes_of<T>({6, 5, 4, 3, 2, 1});
    std::reverse(bytes.begin(), bytes.end());
    return bytes;
}

std::string idx_header(char type) { return {0, 0, type, 2, 0, 0, 0, 2, 0, 0, 0, 3}; }
std::string in_fortran_order(const std::string& bytes) { return test::replaced(bytes, "False", "True "); }

} // namespace

TEST_CASE("every format gives the same numbers") {
    for (const std::string& bytes :
         {six<float>("<f4"),
          six<double>("<f8"),
          six<std::int8_t>("|i1"),
          six<std::uint8_t>("|u1"),
          six<std::int16_t>("<i2"),
          six<std::uint16_t>("<u2"),
          six<std::int32_t>("<i4"),
          six<std::uint32_t>("<u4"),
          six<std::int64_t>("<i8"),
          six<std::uint64_t>("<u8"),
          test::npy<std::uint16_t>("<f2", {0x3C00, 0x4000, 0x4200, 0x4400, 0x4500, 0x4600}, {2, 3}),
          tx::io::npy_header(">f8", {2, 3}) + six_swapped<double>(),
          in_fortran_order(test::npy<float>("<f4", {1, 4, 2, 5, 3, 6}, {2, 3})),
          test::npy<float>("<f4", {1, 2, 3, 4, 5, 6}, {2, 1, 3}),
          idx_header(8) + "\1\2\3\4\5\6",
          idx_header(0x0B) + six_swapped<std::int16_t>(),
          idx_header(0x0D) + six_swapped<float>(),
          std::string("1:1 2:2 3:3\n1:4 2:5 3:6 # note\n"),
          std::string("0:1 1:2 2:3\n2:6 0:4 1:5\n"),
          std::string("%2\n%3\n1 2 3\n4 5 6\n"),
          std::string("# made by hand\n3\n1 2 3\n4 5 6\n")}) {
        CAPTURE(bytes);
        CHECK(parsed(bytes) == "1 2 3 / 4 5 6");
        CHECK(parsed(gzipped(bytes)) == "1 2 3 / 4 5 6");
    }
    CHECK(parsed(gzipped("1,2,3\n") + gzipped("4,5,6\n")) == "1 2 3 / 4 5 6");
}

TEST_CASE(".npy details") {
    CHECK(parsed(test::npy<std::uint8_t>("|b1", {1, 0}, {2})) == "1 / 0");
    CHECK(parsed(test::npy<std::int8_t>("|i1", {-5}, {})) == "-5");
    CHECK(parsed(test::npy<std::uint16_t>("<f2", {0xFC00, 0x7E00, 0x0001}, {1, 3})) == "-inf nan 5.9604645e-08");
    CHECK(parsed(in_fortran_order(test::npy<float>("<f4", {0, 4, 2, 6, 1, 5, 3, 7}, {2, 2, 2}))) ==
          "0 1 2 3 / 4 5 6 7");
    CHECK(parsed(six<float>("<f4"), {.text = {"-1"}, .weight = "1"}) == "2 / 5 | weights 1 4 | 3: 3,6");
    CHECK(test::contains(test::notes_of(test::npy<std::int64_t>("<i8", {16777217}, {1})), "rounded"));
    CHECK(test::notes_of(six<double>("<f8")).empty());
    check_rejected(test::npy<double>("<f8", {1, 1e300}, {2}), "element 1 is 1e+300");
    check_rejected(six<double>("<c8"), "type '<c8'");
    check_rejected(six<double>("|O"), "type '|O'");
    check_rejected("1,2\n", "not a .npy", {}, "a.npy");
    check_rejected(tx::io::npy_header("<f4", {0, 3}), "no elements");
}

TEST_CASE("a header that promises more than the file holds is refused") {
    check_rejected(test::npy<float>("<f4", {1}, {1'000'000'000, 1000}), "takes 4 TB, but the file holds 4 bytes");
    check_rejected(test::npy<float>("<f4", {1}, {1LL << 32, 1LL << 32}), "promises");
    check_rejected({"\0\0\x08\x03\0\0\0\0\x0b\x37\x37\x0b\xfa\xff\xff\xff", 16}, "promises");
    check_rejected(idx_header(8) + "\1\2", "promises the shape (2, 3)");
    check_rejected("%1000000000\n%3\n%1 1 1\n1 2 3\n", "promises 1000000000 rows");
    check_rejected("%3\n%1\n1.000\n2.000\n", "ends after 2 rows, but should have 3");
    check_rejected("2000000\n1 2\n", "line 2: the row has 2 values", {}, "a.dat");
    check_rejected("1 2000000000:1\n", "beyond the limit");
    const std::string packed = gzipped("1,2,3\n4,5,6\n");
    check_rejected(packed.substr(0, packed.size() - 5), "cut short");
    check_rejected(packed + "junk", "damaged");
}

TEST_CASE("libsvm") {
    CHECK(parsed("1 1:1 3:2\n2 2:4\n") == "1 0 2 / 0 4 0 | label: 1,2");
    CHECK(parsed("+1 qid:3 2:5\n-1\n", {.features = 3}) == "0 5 0 / 0 0 0 | label: +1,-1");
    CHECK(parsed("1:7\n", {.first_index = 0}) == "0 7");
    CHECK(tx::io::parse_table("5 0:7\n", "t").first_index == 0);
    check_rejected("1 1:1\n2 2:x\n", "line 2, column 2: 'x' is not a number");
    check_rejected("1 1:1\n2 5\n", "line 2: '5' is not index:value");
    check_rejected("1 1:1 1:2\n", "twice");
    check_rejected("1 5:1\n", "beyond the 3 features", {.features = 3});

    // Opening allocates no rows, so a caller can refuse the width, and a table that cannot fit is never started.
    const test::Scratch scratch;
    CHECK(tx::io::open_tiles(scratch.file("wide", "374998:1\n"))->columns() == 374998);
    std::string tall = "374998:1\n";
    for (std::int64_t row = 0; row < tx::io::host_memory_bytes() / 1'000'000; ++row) tall += "1:1\n";
    test::check_throws<tx::LimitError>([&] { tx::io::parse_table(tall, "t"); }, "x 374998 takes");
}

TEST_CASE("ESOM .lrn goes by the types, not by the count of columns") {
    CHECK(parsed("# note\n% 2\n% 3\n% 9\t1\t0\t1\n% Key\tbody mass\tc\td\n1\t5\t0\tNaN\n2\t7\t0\t8\n") ==
          "body mass,d: 5 nan / 7 8 | Key: 1,2");
}

TEST_CASE("SOM_PAK .dat") {
    CHECK(parsed("2\n#n a b\n1 x big cat weight=3\n# note\n3 4 fixed=1,2\n", {}, "a.DAT") ==
          "a,b: 1 nan / 3 4 | weights 3 1 | label: big cat,");
    CHECK(parsed("1 2\n3 4\n", {}, "a.dat") == "1 2 / 3 4");
    check_rejected("1\n2\n3\n", "--format sompak", {}, "a.dat");
    CHECK(parsed("1\n2\n3\n", {.format = tx::io::Format::sompak}) == "2 / 3");
}

TEST_CASE(".npy is written as numpy writes it") {
    const test::Scratch scratch;
    const std::vector<float> values = test::uniform(24, 1);
    tx::io::write_npy(scratch / "a.npy", values, {2, 3, 4});
    const tx::io::HostArray array = tx::io::read_npy(scratch / "a.npy");
    CHECK(array.shape == tx::Shape{2, 3, 4});
    CHECK(array.values == values);
    tx::io::write_npy(scratch / "b.npy", std::vector<std::int32_t>{7}, {1});
    CHECK(tx::io::read_file(scratch / "b.npy") == std::string("\x93NUMPY\1\0v\0", 10) +
                                                      "{'descr': '<i4', 'fortran_order': False, 'shape': (1,), }" +
                                                      std::string(60, ' ') + std::string("\n\7\0\0\0", 5));
    CHECK_THROWS_AS(tx::io::write_npy(scratch / "c.npy", values, {5}), tx::ShapeError);
}

TEST_CASE("other tools' map files keep rows and columns in order") {
    const test::Scratch scratch;
    const tx::io::Codebook map{2, 3, 1, {0, 1, 2, 3, 4, 0.1f}, true, false, {"body mass"}, {"", "a b", "", "", "", ""}};
    tx::io::write_wts(scratch / "m.wts", map);
    tx::io::write_cod(scratch / "m.cod", map);
    tx::io::write_npy(scratch / "m.npy", map.values, {2, 3, 1});
    tx::io::write_bm(scratch / "m.bm", 2, 3, std::vector{5, 1});
    tx::io::write_umx(scratch / "m.umx", 2, 3, map.values);
    CHECK(tx::io::read_file(scratch / "m.wts") == "%2 3\n%1\n0\n1\n2\n3\n4\n0.1\n");
    CHECK(tx::io::read_file(scratch / "m.cod") == "1 hexa 3 2 gaussian\n#n body_mass\n0\n1 a_b\n2\n3\n4\n0.1\n");
    CHECK(tx::io::read_file(scratch / "m.bm") == "%2 3\n%2\n0 1 2\n1 0 1\n");
    CHECK(tx::io::read_file(scratch / "m.umx") == "%2 3\n0 1 2\n3 4 0.1\n");
    for (const char* name : {"m.wts", "m.cod", "m.npy"}) {
        const tx::io::Codebook back = tx::io::read_codebook(scratch / name);
        CHECK(tx::Shape{back.rows, back.cols, back.features} == tx::Shape{2, 3, 1});
        CHECK(back.values == map.values);
    }
    CHECK(tx::io::read_codebook(scratch / "m.cod").hex == true);
    CHECK(tx::io::read_codebook(scratch / "m.cod").labels[1] == "a_b");
    for (const char* bytes : {"% 90000 90000\n% 1\n1\n", "1 rect 90000 90000 bubble\n1\n"})
        test::check_throws<tx::FileError>([&] { tx::io::read_codebook(scratch.file("bad", bytes)); }, "holds 1");
}

TEST_CASE("a gzipped file too large for the spool's memory goes through a temporary file") {
    std::vector<float> values(4'300'000);
    values.back() = 7;
    CHECK(tx::io::parse_table(gzipped(test::npy("<f4", values, {values.size() / 100, 100})), "t").values.back() == 7);
}

TEST_CASE("damaged input gives a table or a typed error, and nothing else") {
    const std::string seeds[] = {"T\nk;a;b\n\"x\";1,5;NA\ny;2;3\n", ",a,b\n0,1,2\n1,3,4\n", "1 1:1 3:2\n2 2:4\n",
                                 "%2\n%2\n%9 1\n%k a\n1 2\n2 3\n",  "2\n#n a b\n1 x l\n",   six<double>("<f8"),
                                 idx_header(8) + "\1\2\3\4\5\6"};
    std::mt19937 random(2);
    int tables = 0;
    for (int round = 0; round < 7000; ++round) {
        std::string bytes = seeds[round % std::size(seeds)];
        for (unsigned edits = 1 + random() % 3; edits-- > 0 && !bytes.empty();)
            bytes.replace(random() % bytes.size(), random() % 3, random() % 2,
                          "\n\r\",; \t#%:x019.(\0\xFF"[random() % 18]);
        try {
            const tx::Table table = tx::io::parse_table(bytes, "t");
            REQUIRE(std::ssize(table.values) == table.rows * table.columns());
            for (const tx::TextColumn& column : table.text) REQUIRE(std::ssize(column.values) == table.rows);
            ++tables;
        } catch (const tx::FileError& error) {
            REQUIRE_FALSE(test::contains(error.what(), "\n"));
        }
    }
    CHECK(tables > 1000);
}
