// How a file's bytes become text.
#include "tables.hpp"

using test::check_rejected;
using test::contains;
using test::notes_of;
using test::parsed;

namespace {

const std::string height_in_1251 = "\xD0\xEE\xF1\xF2";

} // namespace

TEST_CASE("text that is not UTF-8 gets one note, which names --encoding") {
    const std::string word = height_in_1251;
    for (const std::string& bytes :
         {word + ",b\n1,2\n", "k,b\n" + word + ",2\n" + word + ",3\n", word + ",b\n\"\"\"" + word + "\",2\n",
          "%1\n%1\n%1\n%" + word + "\n5\n", "2\n#n " + word + " b\n1 2 " + word + "\n", word + " 1:5\n"}) {
        CAPTURE(bytes);
        const std::string notes = notes_of(bytes);
        CHECK(contains(notes, "Ðîñò'; if that is garbled, give --encoding"));
        CHECK(notes.find("not UTF-8") == notes.rfind("not UTF-8"));
        CHECK(contains(parsed(bytes, {.encoding = "windows-1251"}), "Рост"));
        CHECK_FALSE(contains(notes_of(bytes, {.encoding = "windows-1251"}), "--encoding"));
    }
    CHECK(notes_of("Рост,b\n1,2\n").empty());
    check_rejected(word + ",b\n1,2\n", "if those are garbled, give --encoding", {.columns = {"Рост"}});
    CHECK(parsed(word + ",b\n1,2\n", {.columns = {"Рост"}, .encoding = "CP1251"}) == "Рост: 1");
}

TEST_CASE("an encoding applies before the fields are split, and a byte-order mark overrules it") {
    // The second byte of this character is the delimiter.
    CHECK(parsed("\x83|x|b\n1|2\n", {.encoding = "shift_jis"}) == "ポx,b: 1 2");
    CHECK(parsed("\xEF\xBB\xBFРост\n1\n", {.encoding = "windows-1251"}) == "Рост: 1");
    CHECK(parsed(std::string("\xFF\xFE\0\0\x37\0\0\0", 8), {.encoding = "latin1"}) == "7");
    CHECK(parsed("a,k\n1,x", {.encoding = "windows-1258"}) == "a: 1 | k: x");
}

TEST_CASE("a character may straddle the blocks in which a file is converted") {
    for (const char* name : {"k", "kk"}) {
        std::string bytes = tx::concat(name, ",a\n"), expected;
        for (int i = 0; i < 140'000; ++i) bytes += "\x83|", expected += "ポ";
        const tx::Table table = tx::io::parse_table(bytes + ",1\n", "t", {.encoding = "shift_jis"});
        CHECK((table.text.at(0).values.at(0) == expected));
    }
}

TEST_CASE("bytes that are not valid") {
    check_rejected("a\n1\n\xFF\n", "t, line 3: the text is not utf-8; give another --encoding", {.encoding = "utf-8"});
    check_rejected("a\n1\n\x83", "cut short", {.encoding = "shift_jis"});
    test::check_throws<tx::ArgumentError>([] { tx::io::parse_table("1\n", "t", {.encoding = "klingon"}); },
                                          "unknown encoding 'klingon'");
    // A byte that Windows-1252 lacks, a surrogate in UTF-8, and half a pair in UTF-16.
    CHECK(parsed("k,a\n\x81z,1\n\xED\xA0\xBD,2\n") == "a: 1 / 2 | k: \uFFFDz,í\u00A0½");
    CHECK(parsed(std::string("\xFF\xFE\x3D\xD8z\0,\0\x31\0", 10)) == "1 | 1: \uFFFDz");
}

TEST_CASE("a file's name in Latin-1 is shown as UTF-8, beside cells in UTF-8") {
    check_rejected("a\n1\nЖ\n2\n", "café.csv, line 3, column 1 ('a'): 'Ж'", {}, "caf\xE9.csv");
}
