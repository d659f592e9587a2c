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
