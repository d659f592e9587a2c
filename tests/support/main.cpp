// The main function of every doctest program. A run that checks nothing fails, where doctest would call it a success.
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>

#include <cstdio>
#include <cstdlib>

namespace {

struct FailIfIdle : doctest::IReporter {
    explicit FailIfIdle(const doctest::ContextOptions&) {}

    // Listeners hear of the end before reporters do, so leaving here also keeps the summary from being printed.
    void test_run_end(const doctest::TestRunStats& run) override {
        if (run.numAsserts > 0 || run.numTestCasesFailed > 0) return;
        std::fputs(run.numTestCasesPassingFilters == 0
                       ? "Nothing was checked: no test case matches. --list-test-cases prints their names.\n"
                       : "Nothing was checked: the test cases that match made no assertion.\n",
                   stderr);
        std::exit(EXIT_FAILURE);
    }

    void report_query(const doctest::QueryData&) override {}
    void test_run_start() override {}
    void test_case_start(const doctest::TestCaseData&) override {}
    void test_case_reenter(const doctest::TestCaseData&) override {}
    void test_case_end(const doctest::CurrentTestCaseStats&) override {}
    void test_case_exception(const doctest::TestCaseException&) override {}
    void test_case_skipped(const doctest::TestCaseData&) override {}
    void subcase_start(const doctest::SubcaseSignature&) override {}
    void subcase_end() override {}
    void log_assert(const doctest::AssertData&) override {}
    void log_message(const doctest::MessageData&) override {}
};

} // namespace

REGISTER_LISTENER("fail-if-idle", 0, FailIfIdle);
