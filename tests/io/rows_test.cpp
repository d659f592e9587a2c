// Rows and cells as spreadsheets and people write them.
#include "tables.hpp"

using test::check_rejected;
using test::contains;
using test::notes_of;
using test::parsed;

TEST_CASE("a row of empty cells inside a table gets a note, and a flag keeps it") {
    for (const char* bytes : {"a,b\n1,2\n,\n3,4\n", "a;b\r\n1;2\r\n ; \r\n\r\n3;4\r\n\r\n", "a\tb\n1\t2\n\t\n3\t4",
                              "a,b\n1,2\n\"\",\"\"\n3,4\n"}) {
        CAPTURE(bytes);
        CHECK(parsed(bytes) == "a,b: 1 2 / 3 4");
        CHECK(contains(notes_of(bytes), "the first on line 3, are left out, so later rows move up; --keep-empty-rows"));
        CHECK(parsed(bytes, {.keep_empty_rows = true}) == "a,b: 1 2 / nan nan / 3 4");
        CHECK(notes_of(bytes, {.keep_empty_rows = true}).empty());
    }
    CHECK(contains(notes_of("a,b\n,\n1,2\n"), "line 2"));
    CHECK(parsed("T,,\n,,\nk,a,w\n,,\nx,1,2\n,,\n", {.weight = "w", .keep_empty_rows = true}) ==
          "a: nan / 1 / nan | weights 0 2 0 | k: ,x,");
    CHECK(parsed(",\n1,2\n", {.keep_empty_rows = true}) == "nan nan / 1 2");
}

TEST_CASE("a blank line is an empty row only inside a table of one column") {
    CHECK(contains(notes_of("a\n1\n\n3\n"), "--keep-empty-rows"));
    CHECK(parsed("a\n\n1\n\n\"\"\n3\n\n\n", {.keep_empty_rows = true}) == "a: nan / 1 / nan / nan / 3");
    for (const char* bytes : {"a,b\n\n1,2\n\n3,4\n,\n,\n", "1 2\n \n3 4\n", "a\n1\n3\n\n", "%2\n%1\n5\n\n6\n"})
        CHECK(notes_of(bytes).empty());
}

TEST_CASE("a number that stands for a missing value matches however it is written") {
    const tx::io::ReadOptions marked{.missing = {"-999"}};
    for (const std::string& bytes :
         {std::string("10\n11\n-999.0\n"), std::string("10\n11\n\" -9.99e2\"\n"), std::string("10;\n11;\n-999,00;\n"),
          std::string("1:10\n1:11\n1:-999.0\n"), std::string("%3\n%1\n10\n11\n-999.000\n"),
          std::string("1 rect\n10\n11\n-999.0\n"), test::npy<float>("<f4", {10, 11, -999}, {3}),
          test::npy<double>("<f8", {10, 11, -999}, {3}), test::npy<std::int16_t>("<i2", {10, 11, -999}, {3})}) {
        CAPTURE(bytes);
        CHECK(parsed(bytes, marked) == "10 / 11 / nan");
    }
    for (const char* marker : {"-99.9", "-99,90"}) {
        CHECK(parsed("a;b\n1,5;-99,9\n2;3\n", {.missing = {marker}}) == "a,b: 1.5 nan / 2 3");
        CHECK(parsed("1.5,-99.900\n", {.missing = {marker}}) == "1.5 nan");
        CHECK(parsed(test::npy<float>("<f4", {-99.9f}, {1}), {.missing = {marker}}) == "nan");
    }
    // It is the value that must match, not its float32, and a marker need not fit float32.
    CHECK(parsed("-999.00001\n", marked) == "-999");
    CHECK(parsed("1\n1.0E+99\n", {.missing = {"1e99"}}) == "1 / nan");
    CHECK(notes_of("1\n2147483647.0\n", {.missing = {"2147483647"}}).empty());
    check_rejected("a,w\n1,9.0\n", "a weight", {.missing = {"9"}, .weight = "w"});
}

TEST_CASE("cells may be split by one or more tabs") {
    CHECK(parsed("1\t2\t3\n4\t\t5\t6\n7\t8\t9\n") == "1 2 3 / 4 5 6 / 7 8 9");
    CHECK(parsed("kind\t\tbody mass\tb\n#1 cat\t2\t3\nox\t\t5\t\t6\n") == "body mass,b: 2 3 / 5 6 | kind: #1 cat,ox");
    // Every row has three fields here, but not in the same places.
    const std::string even = "a\t\tb\n1\t2\t\n3\t\t4\n";
    CHECK(parsed(even) == "a,b: 1 2 / 3 4");
    CHECK(contains(notes_of(even), "several tabs in a row are read as one"));
    CHECK(parsed(even, {.delimiter = '\t'}) == "a,2,b: 1 2 nan / 3 nan 4");

    CHECK(parsed("a\tb\tc\n1\t\t3\n4\t5\t\n") == "a,b,c: 1 nan 3 / 4 5 nan");
    CHECK(parsed("1\t\t3\n4\t5\t\n") == "1 nan 3 / 4 5 nan");
    CHECK(parsed("\ta\tb\n0\t\t3\n1\t5\t\n") == "a,b: nan 3 / 5 nan | index: 0,1");

    std::string late;
    for (int row = 0; row < 1500; ++row) late += "1\t2\n";
    late += "3\t\t4\n";
    check_rejected(late, "give --delimiter tabs");
    CHECK(parsed(late, {.delimiter = tx::io::tab_runs}).ends_with("1 2 / 3 4"));
}

TEST_CASE("an amount in brackets is negative, in a column of numbers") {
    CHECK(parsed("a,b\n(40),\"(1,234.5)\"\n(7),2\n5,3\n") == "a,b: -40 -1234.5 / -7 2 / 5 3");
    CHECK(parsed("a;b\n1;(2,5)\n3;4\n") == "a,b: 1 -2.5 / 3 4");
    CHECK(parsed("(40)\n5\n") == "-40 / 5");
    CHECK(notes_of("a\n5\n(40)\n(7)\n") ==
          "t, line 3, column 1 ('a'): amounts in brackets, such as '(40)', are read as negative\n");
    CHECK(parsed("(1),(2)\n5,6\n") == "(1),(2): 5 6");
    check_rejected("a\n5\n(-4)\n6\n", "'(-4)' is not a number");

    const std::string all = "a,cost\n5,(40)\n6,(7)\n";
    CHECK(parsed(all) == "a: 5 / 6 | cost: (40),(7)");
    CHECK(contains(notes_of(all), "if brackets there mean negative amounts, give --numeric 'cost'"));
    CHECK(parsed(all, {.numeric = {"cost"}}) == "a,cost: 5 -40 / 6 -7");
}
