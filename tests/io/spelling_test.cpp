// ReadOptions::parse: numbers that are spelled as something else.
#include "tables.hpp"

namespace {

/// The numbers that a column of such cells, split by semicolons from a column of 0.5, is read as; or the error.
std::string parsed_column(std::initializer_list<const char*> cells, tx::io::ReadOptions options = {}) {
    std::string bytes = "x;n\n";
    for (const char* cell : cells) bytes += tx::concat(cell, ";7\n");
    options.parse = {"X"};
    options.dtype = tx::DType::float64;
    try {
        const tx::Table table = tx::io::parse_table(bytes, "t", options);
        std::string text;
        for (std::int64_t row = 0; row < table.rows; ++row)
            text += tx::concat(row > 0 ? " " : "", table.doubles[2 * row]);
        return text;
    } catch (const tx::FileError& error) {
        return error.what();
    }
}

bool says(const std::string& message, const char* words) { return message.find(words) != std::string::npos; }

} // namespace

TEST_CASE("truth values, percentages and money are numbers on request") {
    CHECK(parsed_column({"TRUE", "false", "Yes", "NEIN", "", "1", "0"}) == "1 0 1 0 nan 1 0");
    CHECK(parsed_column({"50%", "12.5 %", "-25%", "0", "NA"}) == "0.5 0.125 -0.25 0 nan");
    CHECK(parsed_column({"50%", "12,5 %"}) == "0.5 0.125");
    CHECK(parsed_column({"$1,234", "$1,234.50", "-$5", "$-6", "($7.25)", "$(8)", "9"}) ==
          "1234 1234.5 -5 -6 -7.25 -8 9");
    CHECK(parsed_column({"1.234 €", "-1.234,50 €", "€ 3"}) == "1234 -1234.5 3");
    CHECK(parsed_column({"CHF 1'200.50", "3 chf"}) == "1200.5 3");
    CHECK(parsed_column({"$1,234"}, {.decimal = '.'}) == "1234");
    CHECK(parsed_column({"$1", "free", "-999"}, {.missing = {"-999"}, .numeric = {"x"}}) == "1 nan nan");
}

TEST_CASE("dates are days since 1970 in any spelling") {
    for (const char* date : {"2024-03-15", "2024/3/15", "15.03.2024", "15/03/2024", "3/15/2024", "3/15/24", "15-Mar-24",
                             "15 March 2024", "March 15th, 2024", "Fri, 15 MAR 2024", "15. März 2024",
                             "2024-03-15T00:00:00Z", "2024-03-15 02:00+02:00", "3/15/2024 12:00 AM"})
        CHECK_MESSAGE(parsed_column({date}) == "19797", std::string(date));
    CHECK(parsed_column({"1970-01-02 18:00", "1/1/1970 6:00:00 pm", "1969-12-31", "1970-02", "Feb 1970"}) ==
          "1.75 0.75 -1 31 31");
    CHECK(parsed_column({"06:00", "6:00:00 PM"}) == "0.25 0.75");
    CHECK(parsed_column({"01.02.1970"}) == "31");
    // A later date settles the order of the earlier ones.
    CHECK(parsed_column({"01/02/1970", "13/01/1970"}) == "31 12");
    CHECK(parsed_column({"01/02/1970", "01/13/1970"}) == "1 12");
    CHECK(parsed_column({"01/02/70"}, {.date_order = tx::io::DateOrder::mdy}) == "1");
    CHECK(parsed_column({"70/02/01"}, {.date_order = tx::io::DateOrder::ymd}) == "31");
    CHECK(tx::io::parse_table("a,b\n2024-01-01,5%\n", "t", {.parse = {"a", "b"}}).dates ==
          std::vector<std::string>{"a"});
}

TEST_CASE("a spelling that is in doubt, or mixed, is refused") {
    CHECK(says(parsed_column({"01/02/2024", "03/04/2024"}),
               "column 1 ('x'): '01/02/2024' may have the day or the month"));
    CHECK(says(parsed_column({"$1,234"}), "give --decimal"));
    CHECK(says(parsed_column({"13/01/2024", "01/13/2024"}), "line 3, column 1 ('x'): '01/13/2024' has another"));
    CHECK(says(parsed_column({"$1", "2 €"}), "is an amount in €, where another cell is an amount in $"));
    CHECK(says(parsed_column({"12", "5%"}), "line 2, column 1 ('x'): '12' is a bare number"));
    CHECK(says(parsed_column({"2024-01-01", "45000"}), "'45000' is a bare number"));
    for (const char* cell : {"2023-02-29", "2024-13-01", "25:00", "--5", "5%%", "soon"})
        CHECK_MESSAGE(says(parsed_column({cell}), "is not a number"), std::string(cell));
}

TEST_CASE("such a column is text unless asked for, and a note names the flag") {
    const std::string bytes = "Report\n\nname,paid,n\nAnn,$5,1\nBo,$6,2\n";
    CHECK(test::parsed(bytes) == "n: 1 / 2 | name: Ann,Bo | paid: $5,$6");
    CHECK(says(test::notes_of(bytes), "--parse 'paid'"));
    CHECK(says(test::notes_of("day\n45000\n", {.parse = {"day"}}), "serial numbers"));
    CHECK(test::parsed("Größe,Цена\n1,$2\n", {.columns = {"ЦЕНА", "GRÖSSE"}, .parse = {"цена"}}) == "Цена,Größe: 2 1");
    CHECK(test::parsed("Report\nname,paid\nAnn,$5\nBo,$6\n", {.parse = {"paid"}}) == "paid: 5 / 6 | name: Ann,Bo");
}
