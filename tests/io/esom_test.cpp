// What the ESOM tools' files say beyond their numbers: keys, samples without a node, and the toroid.
#include "tables.hpp"

#include <texelate/io/codebook.hpp>

TEST_CASE("a .bm file keeps the keys of a .lrn file, and leaves out samples that have no node") {
    const std::string lrn = "%3\n%2\n%9 1\n%Key a\n20000001 5\n7 NaN\n12 6\n";
    const tx::Table table = tx::io::parse_table(lrn, "t");
    REQUIRE(table.key == "Key");
    CHECK(tx::io::table_tiles(table)->header().key == "Key");
    CHECK(tx::io::parse_table(lrn, "t", {.other_text = false}).key == "Key");
    CHECK(tx::io::parse_table(lrn, "t", {.ignore = {"key"}}).key.empty());
    CHECK(tx::io::parse_table(",a\n0,5\n1,6\n", "t").key.empty());

    const test::Scratch scratch;
    const std::string path = scratch / "m.bm";
    const std::vector<std::string>& keys = table.find_text(table.key)->values;
    tx::io::write_bm(path, 2, 3, std::vector{5, -1, 1});
    CHECK(tx::io::read_file(path) == "%2 3\n%2\n0 1 2\n2 0 1\n");
    tx::io::write_bm(path, 2, 3, std::vector{5, -1, 1}, keys, true);
    CHECK_THROWS_AS(tx::io::write_bm(path, 2, 3, std::vector{5, 1}, keys), tx::ShapeError);
    CHECK_THROWS_AS(tx::io::write_bm(path, 2, 3, std::vector{5, -2}), tx::ArgumentError);
    CHECK(tx::io::read_file(path) == "%2 3 1\n%2\n20000001 1 2\n12 0 1\n");
    CHECK(scratch.listing() == "m.bm");
}

TEST_CASE("a .wts file says that its map is a toroid") {
    const test::Scratch scratch;
    tx::io::write_wts(scratch / "m.wts", {.rows = 1, .cols = 2, .features = 1, .values = {3, 4}, .toroid = true});
    CHECK(tx::io::read_file(scratch / "m.wts") == "%1 2 1\n%1\n3\n4\n");
    const auto toroid = [&](const std::string& head) {
        return tx::io::read_codebook(scratch.file("m.wts", head + "3\n4\n")).toroid;
    };
    CHECK(toroid("%1 2 1\n%1\n") == true);
    CHECK(toroid("%1\t2\t0\n%\t1\n%\t1\n") == false);
    CHECK(toroid("% 1 2\n% 1 toroid\n") == true);
    CHECK(toroid("%1 2\n%1\n") == std::nullopt);
}
