// Runs the tests from the FIRST on, each for at most SECONDS: program FIRST SECONDS.
// It marks where each begins and ends, so that the caller can name the one that crashed and go on after it.
#include "standin/gtest.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <set>
#include <sstream>

#include "standin/types.h"

namespace standin {
namespace {
// A loop that prints must not fill the disk before its time is up.
constexpr rlim_t MOST_OUTPUT_BYTES = 32 << 20;

struct Entry {
    std::string suite;
    std::string name;
    void (*body)(const void*); // null for a parameter
    const void* parameter;
    bool takesParameter;
};

std::vector<Entry>& Entries()
{
    static std::vector<Entry> entries;
    return entries;
}

std::vector<Entry> ListTests()
{
    std::vector<Entry> tests;
    for (const Entry& test : Entries()) {
        if (test.body != nullptr && !test.takesParameter) {
            tests.push_back(test);
        }
        for (size_t index = 0; test.takesParameter && index < Entries().size(); ++index) {
            const Entry& given = Entries()[index];
            if (given.body == nullptr && given.suite == test.suite) {
                tests.push_back({test.suite, given.name, test.body, given.parameter, true});
            }
        }
    }
    return tests;
}

std::string TextOf(const Shown& shown)
{
    std::ostringstream text;
    text.precision(9);
    shown.print(text, shown.value);
    return text.str();
}

bool hasFailed = false;
std::ostringstream note;

void RunTest(const Entry& test)
{
    std::printf("\n@opgen begin %s\n", test.name.c_str());
    const auto start = std::chrono::steady_clock::now();
    hasFailed = false;
    try {
        test.body(test.parameter);
    } catch (const std::exception& error) {
        Fail(std::string("an exception was thrown: ") + error.what());
    }
    const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
    std::printf("\n@opgen %s %f\n", hasFailed ? "failed" : "passed", seconds.count());
}
} // namespace

void Fail(const std::string& text)
{
    hasFailed = true;
    std::printf("\n@opgen reason %s\n", text.c_str());
}

Failure::Failure(const std::string& text) : text_(text) { note.str(""); }

Failure::~Failure() { Fail(note.str().empty() ? text_ : text_ + " (" + note.str() + ")"); }

std::ostream& Failure::Stream() { return note; }

void Print(std::ostream& stream, uint32_t value)
{
    if (value == ge::GRAPH_FAILED) {
        stream << "GRAPH_FAILED";
    } else {
        stream << value;
    }
}

std::string Mismatch(const char* subject, const Shown& left, const char* relation, const Shown& right)
{
    std::string texts[] = {TextOf(left), TextOf(right)};
    // A status is a plain integer, so only the other value tells that a 0 is one.
    if (texts[0] == "GRAPH_FAILED" || texts[1] == "GRAPH_FAILED") {
        std::replace(texts, texts + 2, std::string("0"), std::string("GRAPH_SUCCESS"));
    }
    return subject + (" is " + texts[0]) + ", but must " + relation + " " + texts[1];
}

bool AddTest(const char* suite, const char* name, void (*body)(const void*), bool takesParameter)
{
    Entries().push_back({suite, name, body, nullptr, takesParameter});
    return true;
}

void AddParameter(const char* suite, const std::string& name, const void* parameter)
{
    const auto isAllowed = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
    static std::set<std::pair<std::string, std::string>> taken;
    if (name.empty() || !std::all_of(name.begin(), name.end(), isAllowed) ||
        !taken.emplace(suite, name).second) {
        Abort("gtest refuses the test name `%s`: it is repeated, or not of letters, digits and _", name.c_str());
    }
    Entries().push_back({suite, name, nullptr, parameter, false});
}
} // namespace standin

void testing::Test::Run()
{
    SetUp();
    TestBody();
    TearDown();
}

int main(int count, char** arguments)
{
    if (count != 3) {
        standin::Abort("usage: %s FIRST SECONDS", arguments[0]);
    }
    const rlimit output = {standin::MOST_OUTPUT_BYTES, standin::MOST_OUTPUT_BYTES};
    setrlimit(RLIMIT_FSIZE, &output);
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    const std::vector<standin::Entry> tests = standin::ListTests();
    std::printf("\n@opgen total %zu\n", tests.size());
    for (size_t index = std::strtoul(arguments[1], nullptr, 10); index < tests.size(); ++index) {
        alarm(static_cast<unsigned>(std::atoi(arguments[2])));
        standin::RunTest(tests[index]);
    }
}

bool testing::Test::HasFailure() { return standin::hasFailed; }
