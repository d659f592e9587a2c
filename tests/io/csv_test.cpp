#include "tables.hpp"

#include <bit>

using test::check_rejected;
using test::parsed;
using test::replaced;

namespace {

const std::string people = "name,height,mass\nZo\xC3\xAB,5.1,3750.5\nBob,-4.9,12\nCy,0.125,7\n";
const std::string people_table = "height,mass: 5.1 3750.5 / -4.9 12 / 0.125 7 | name: Zo\xC3\xAB,Bob,Cy";

std::string utf16(const std::string& latin1, bool big_endian) {
    std::string wide;
    for (const char c : latin1) wide += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
    return wide;
}

std::string repeated(const std::string& line, int times) {
    std::string text;
    while (times-- > 0) text += line;
    return text;
}

} // namespace

TEST_CASE("a table is the same however it was saved") {
    const std::string semicolons = replaced(people, ",", ";"), european = replaced(semicolons, ".", ",");
    const std::string latin1 = replaced(people, "\xC3\xAB", "\xEB");
    const std::string quoted = '"' + replaced(replaced(people, ",", "\",\""), "\n", "\"\n\"") + '"';
    for (const std::string& bytes : {people,
                                     semicolons,
                                     european,
                                     latin1,
                                     quoted,
                                     replaced(quoted, ".", ","),
                                     replaced(people, ",", "\t"),
                                     replaced(european, ";", "\t"),
                                     replaced(european, ";", " "),
                                     replaced(people, ",", "|"),
                                     replaced(people, ",", "  \t "),
                                     replaced(people, ",", " , "),
                                     replaced(people, "\n", "\r\n"),
                                     replaced(people, "\n", "\r"),
                                     replaced(people, "\n", ",\n"),
                                     replaced(people, "\n", "\n\n \n,,\n"),
                                     people.substr(0, people.size() - 1),
                                     "\xEF\xBB\xBF" + people,
                                     "\xFF\xFE" + utf16(latin1, false),
                                     "\xFE\xFF" + utf16(latin1, true),
                                     utf16(latin1, false),
                                     "sep=;\r\n" + european,
                                     "Survey of 2024\n" + people,
                                     "Survey,,\n,,\n" + people,
                                     "Survey, second wave\n\n" + people,
                                     "Rows,3\nYear,2024\n\n" + people,
                                     "Rows,3,\nYear,2024,\n" + people,
                                     "Survey, wave 2\n" + european,
                                     "# made by hand, 2024\n" + people + "# end\n",
                                     "```csv\n" + people + "```\n",
                                     "# " + people,
                                     replaced(people, "3750.5", "\"3,750.5\""),
                                     replaced(european, "3750,5", "3.750,5"),
                                     replaced(european, "3750",
                                              "3\xC2\xA0"
                                              "750"),
                                     replaced(people, "-4.9",
                                              "\xE2\x88\x92"
                                              "4.9"),
                                     replaced(people, "5.1", "+5.1E+00")}) {
        CAPTURE(bytes);
        CHECK(parsed(bytes) == people_table);
    }
}

TEST_CASE("tables without names") {
    for (const char* bytes : {"1,2\n3,4", "1 2\n3 4", " 1   2 # first\n 3   4\n", "1;2;\n3;4;\n", "Results\n1 2\n3 4"})
        CHECK(parsed(bytes) == "1 2 / 3 4");
    CHECK(parsed("1,5 2,5\n") == "1.5 2.5");
    CHECK(parsed("Survey,,\nx,1,2\n") == "1 2 | 1: x");
    CHECK(parsed("# a \"note\n1 2\n") == "1 2");
    CHECK(parsed("7") == "7");
    CHECK(parsed("1\n2\n3\n") == "1 / 2 / 3");
    CHECK(parsed("x\n1\n2\n") == "x: 1 / 2");
    CHECK(parsed("body mass\n1\n2\n") == "body mass: 1 / 2");
    CHECK(parsed("0,1,2\n3,4,5\n") == "0 1 2 / 3 4 5");
    CHECK(parsed("1.5,a\n2.5,b\n") == "1.5 / 2.5 | 2: a,b");
    CHECK(parsed("NA,NA,a\n1,2,b\n") == "nan nan / 1 2 | 3: a,b");
    CHECK(parsed("inf,-inf,nan\n") == "inf -inf nan");
    CHECK(parsed("nan\nnan\n") == "nan / nan");
}

TEST_CASE("missing values") {
    CHECK(parsed("a,b,c\n1,,NA\nNaN,2,n/a\n#N/A,?,3\n") == "a,b,c: 1 nan nan / nan 2 nan / nan nan 3");
    CHECK(parsed("a\tb\n\t2\n1\t\n") == "a,b: nan 2 / 1 nan");
    CHECK(parsed("k,a\nx,NA\ny,2\n") == "a: nan / 2 | k: x,y");
    CHECK(parsed("a,b\n-999,-\n1,2\n", {.missing = {"-999", "-"}}) == "a,b: nan nan / 1 2");
    CHECK(parsed("a,notes\n1,\n2,\n") == "a: 1 / 2");
    CHECK(test::notes_of("a,notes\n1,\n") == "t: left out as empty: 'notes'\n");
}

TEST_CASE("an index column from R or pandas is not data") {
    CHECK(parsed(",a,b\n0,5,6\n1,7,8\n") == "a,b: 5 6 / 7 8 | index: 0,1");
    CHECK(parsed("\"\",\"a\",\"b\"\n\"1\",5,6\n\"2\",7,8\n") == "a,b: 5 6 / 7 8 | index: 1,2");
    CHECK(parsed("\"a\" \"b\"\n\"1\" 5 6\n\"2\" 7 8\n") == "a,b: 5 6 / 7 8 | index: 1,2");
    CHECK(parsed("a\tb\ng1\t5\t6\ng2\t7\t8\n") == "a,b: 5 6 / 7 8 | index: g1,g2");
    CHECK(parsed(",0,1\n0,5,6\n1,7,8\n", {.other_text = false}) == "0,1: 5 6 / 7 8");
    CHECK(parsed("Unnamed: 0,a\n0,5\n", {.other_text = false}) == "a: 5");
    CHECK(parsed(" a b\n0 5 6\n1 7 8\n", {.other_text = false}) == "a,b: 5 6 / 7 8");
}

TEST_CASE("text stays as it was written") {
    CHECK(parsed("k,a\n\"x, \"\"y\"\"\r\nz\",1\n#2,2\n5\" nail,3\nNA,4\n") ==
          "a: 1 / 2 / 3 / 4 | k: x, \"y\"\nz,#2,5\" nail,NA");
    CHECK(parsed("k,a\n\x80\x96,1\n") == "a: 1 | k: \xE2\x82\xAC\xE2\x80\x93");
    CHECK(parsed(std::string("\xFF\xFE\x3D\xD8\x00\xDE,\0"
                             "1\0",
                             10)) == "1 | 1: \xF0\x9F\x98\x80");
    CHECK(parsed("when,a\n31 Jan 2024,5\n1 Feb 2024,6\n") == "a: 5 / 6 | when: 31 Jan 2024,1 Feb 2024");
    CHECK(parsed("Run 1,5\nRun 2,6\n") == "5 / 6 | 1: Run 1,Run 2");
    CHECK(parsed("k,a\nx;y,1\nz;w,2\n") == "a: 1 / 2 | k: x;y,z;w");
    CHECK(test::notes_of(people) == "t: left out of the arithmetic as text: 'name'\n");
}

TEST_CASE("columns can be chosen") {
    const std::string bytes = "id,a,B,w,a\n007,1,2,0.5,3\n008,4,5,2,6\n";
    CHECK(parsed(bytes, {.text = {"id"}, .weight = "w"}) == "a,B,a.5: 1 2 3 / 4 5 6 | weights 0.5 2 | id: 007,008");
    CHECK(parsed(bytes, {.columns = {"b", "2"}}) == "B,a: 2 1 / 5 4");
    CHECK(parsed(bytes, {.ignore = {"1", "-1", "w"}}) == "a,B: 1 2 / 4 5");
    check_rejected(bytes, "there is no column 'z'; the columns are 'id', 'a'", {.text = {"z"}});
    check_rejected(bytes, "'w' is asked for twice", {.text = {"w"}, .weight = "w"});
    check_rejected("a,w\n1,1\n2,-1\n", "line 3, column 2 ('w'): a weight", {.weight = "w"});
}

TEST_CASE("a stray word names its place and the flags that settle it") {
    const std::string bytes = "a,b\n1,2\n3,oops\n5,6\n";
    check_rejected(bytes, "t, line 3, column 2 ('b'): 'oops' is not a number; give --missing 'oops'");
    CHECK(parsed(bytes, {.numeric = {"b"}}) == "a,b: 1 2 / 3 nan / 5 6");
    CHECK(parsed(bytes, {.text = {"b"}}) == "a: 1 / 3 / 5 | b: 2,oops,6");
    check_rejected("a,b\n1,oops\n3,4\n", "line 2, column 2");
    check_rejected("1,oops\n3,4\n", "line 1, column 2");
    check_rejected("1,2\nx,y\n3,4\n5,6\n", "line 2, column 1");
    check_rejected("x\nabc\n1\n2\n", "line 2, column 1");
    check_rejected("a,b\n1,ND\n2,ND\n3,4\n", "line 2, column 2");
    check_rejected("a,b\n1,2\n#DIV/0!,3\n4,5\n", "line 3, column 1");
    check_rejected(repeated("1,2\n", 3000) + "3,4x\n", "line 3001, column 2");
}

TEST_CASE("a real ambiguity is an error, and its flag settles it") {
    check_rejected("a;b\n1.234;5\n", "line 2, column 1: '1.234' is 1.234 with --decimal '.' and 1234");
    CHECK(parsed("a;b\n1.234;5\n", {.decimal = ','}) == "a,b: 1234 5");
    check_rejected("a\tb\n1,234\t5\n", "--decimal");
    CHECK(parsed("a\tb\n1,234\t5\n", {.decimal = ','}) == "a,b: 1.234 5");
    check_rejected("a;b\n1,5;2.5\n3,5;4\n", "line 2, column 2 ('b'): '2.5' is not a number; the decimal mark");
    check_rejected(repeated("1;2\n", 3000) + "1,234;2\n", "--decimal");

    check_rejected("x\n1,5\n2,5\n", "--delimiter ';' for one column");
    CHECK(parsed("x\n1,5\n2,5\n", {.delimiter = ';'}) == "x: 1.5 / 2.5");
    CHECK(parsed("x\n1,5\n2,5\n", {.decimal = ','}) == "x: 1.5 / 2.5");
    CHECK(parsed("x\n1,5\n2,5\n", {.delimiter = ','}) == "1 5 / 2 5");

    check_rejected("land,2020,2021\nA,1,2\n", "line 1: these numbers look like the names");
    check_rejected("0,1,2\n0.5,0.1,0.7\n", "--no-header");
    check_rejected("400,402,404\n.1,.2,.3\n.2,.3,.1\n.3,.1,.2\n", "--header");
    CHECK(parsed("land,2020,2021\nA,1,2\n", {.header = true}) == "2020,2021: 1 2 | land: A");
    CHECK(parsed("0,1,2\n0.5,0.1,0.7\n", {.header = false}) == "0 1 2 / 0.5 0.1 0.7");

    check_rejected("a,b\ncm,kg\n1,2\n", "line 2, column 1: 'cm' is not a number; give --skip-lines 1");
    CHECK(parsed("a,b\ncm,kg\n1,2\n", {.skip_units = 1}) == "a,b: 1 2");
    CHECK(parsed("a,b\ncm,kg\n1,2\n", {.skip_lines = 1}) == "cm,kg: 1 2");

    const std::string totals = "k,a\nx,1\ny,2\nTotal,3\n\n";
    check_rejected(totals, "line 4: the last row looks like totals");
    CHECK(parsed(totals, {.skip_footer = 1}) == "a: 1 / 2 | k: x,y");
    CHECK(parsed(totals, {.skip_footer = 0}) == "a: 1 / 2 / 3 | k: x,y,Total");
}

TEST_CASE("a column that is empty at first is judged by its first value") {
    const tx::Table table = tx::io::parse_table("a,b,c\n" + repeated("1,,\n", 3000) + "2,late,5\n", "t");
    CHECK(table.names == std::vector<std::string>{"a", "c"});
    CHECK(table.values.back() == 5);
    CHECK(table.find_text("b")->values.back() == "late");
}

TEST_CASE("broken tables are refused with the line") {
    check_rejected("", "t: the file is empty");
    check_rejected("\n \n,,\n", "no rows");
    check_rejected("a,b\n", "no rows");
    check_rejected("a,b\nx,y\n", "no column of numbers");
    check_rejected("1,2,3\n4,5\n", "t, line 2: the row has 2 fields where the table has 3");
    check_rejected("a,b,c\n1,2,3\n4,5\n6,7,8\n", "line 3: the row has 2 fields");
    check_rejected("a,b\n1,2\n3,4,5\n", "line 3: the row has 3 fields");
    check_rejected("a,b,c\n1,2\n3,4\n", "line 2: the row has 2 fields");
    check_rejected("a,b\n5,2,3\n4,5,6\n", "line 2: the row has 3 fields");
    check_rejected("1,2\n3,4,5\n6,7,8\n", "line 1: the row has 2 fields");
    check_rejected("k,a,b\nx,1\ny,2,3\nz,4,5\n", "line 2: the row has 2 fields");
    check_rejected("1 2 3\n4 5\n", "line 2");
    check_rejected("k,a\n\"x,1\ny,2\n", "line 2: a quote opens");
    check_rejected("k,a\n\"x,1\n\"y\",2\n", "line 2: a quote opens");
    check_rejected("PK\x03\x04....", "xlsx");
    check_rejected(std::string(100, '\1'), "binary");
}

TEST_CASE("values that float32 cannot hold are not changed in silence") {
    check_rejected("1,2\n3,1e39\n", "line 2, column 2: '1e39' is too large for float32");
    CHECK(test::contains(test::notes_of("1\n1e-60\n"), "line 2, column 1: '1e-60' is too small"));
    CHECK(test::contains(test::notes_of("16777217\n"), "is rounded to float32"));
    CHECK(test::notes_of("16777216,0.000,0e5,3e38,inf\n").empty());
}

TEST_CASE("every float survives being printed and read, across the reader's buffers") {
    std::mt19937 random(1);
    std::vector<float> values;
    std::string text;
    while (values.size() < 90'000) {
        const auto value = std::bit_cast<float>(static_cast<std::uint32_t>(random()));
        if (!std::isnormal(value)) continue;
        values.push_back(value);
        text += tx::concat(value, values.size() % 3 ? "," : "\r\n");
    }
    test::check_close(tx::io::parse_table(text, "t", {.header = false}).values, values);
    // A CRLF that straddles two buffers is one line end.
    check_rejected(" " + repeated("1234.5\r\n", 140'000) + "x\r\n", "line 140001,");
}

TEST_CASE("the quick way and the careful way read the same table") {
    const char* const numbers[] = {"1",   "-2.5", "\"3\"", "",         "NA",   "nan",
                                   " 4 ", "+5",   "1e-3",  "12345678", "\"\"", "inf"};
    const char* const words[] = {"x", "\"y, z\"", " w ", "\"a\"\"b\"", "\"two\n1,2,3\nlines\"", "", "5\" nail"};
    std::mt19937 random(3);
    std::string text = "a,k,b\n", careful_text = text;
    for (int row = 0; row < 12'000; ++row) {
        const std::string line =
            tx::concat(numbers[random() % 12], ',', words[random() % 7], ',', numbers[random() % 12]);
        text += line + '\n';
        careful_text += line + ",,\n";
    }
    // Empty fields beyond the last column turn the quick way off.
    const std::string careful = parsed(careful_text);
    CHECK(careful.starts_with("a,b: "));
    CHECK((parsed(text) == careful));
    CHECK((parsed(text, {.missing = {"-2.50"}}) == replaced(careful, "-2.5", "nan")));
}

TEST_CASE("short decimals round as strtof rounds them") {
    std::mt19937_64 random(3);
    std::string text = "8388608.5\n4194304.25\n4194304.25000001\n4194304.75\n-0.0\n"
                       "4194304.250000000000000000001\n4194304.749999999999999999999\n";
    for (int i = 0; i < 20'000; ++i) {
        const std::string digits = std::to_string(random());
        text += tx::concat(i % 2 ? "-" : "", digits.substr(0, 1 + i % 8), '.', digits.substr(8, i % 11), '\n');
    }
    std::vector<float> expected;
    for (char* at = text.data(); *at; ++at) expected.push_back(std::strtof(at, &at));
    test::check_close(tx::io::parse_table(text, "t").values, expected);
}
