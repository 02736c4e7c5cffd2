// The part of gtest that generated tests use: plain and parameterised tests, and their assertions.
#ifndef STANDIN_GTEST_H
#define STANDIN_GTEST_H

#include <cstdint>
#include <ostream>
#include <string>
#include <type_traits>
#include <vector>

namespace standin {
void Fail(const std::string& text);

// A failed assertion. It is reported at the end of the statement, with whatever was streamed into it.
class Failure {
public:
    explicit Failure(const std::string& text);
    ~Failure();
    std::ostream& Stream();

private:
    std::string text_;
};

// Its `&` binds more loosely than `<<`, and gives void, which an ASSERT can return.
struct Finish {
    void operator&(std::ostream&) const {}
};

void Print(std::ostream& stream, uint32_t value);

template <typename T>
auto PrintAs(std::ostream& stream, const T& value, int) -> decltype(PrintTo(value, &stream))
{
    PrintTo(value, &stream);
}

template <typename T>
void PrintAs(std::ostream& stream, const T& value, long)
{
    if constexpr (std::is_null_pointer_v<T>) {
        stream << "null";
    } else if constexpr (std::is_pointer_v<T>) {
        stream << static_cast<const void*>(value);
    } else if constexpr (std::is_enum_v<T>) {
        stream << static_cast<int64_t>(value);
    } else if constexpr (std::is_arithmetic_v<T>) {
        stream << +value;
    } else {
        stream << value;
    }
}

template <typename T>
void Print(std::ostream& stream, const T& value)
{
    PrintAs(stream, value, 0);
}

template <typename T>
void Print(std::ostream& stream, const std::vector<T>& items)
{
    stream << '[';
    for (size_t i = 0; i < items.size(); ++i) {
        Print(stream << (i == 0 ? "" : ", "), items[i]);
    }
    stream << ']';
}

// A value of any type that a message may have to show.
struct Shown {
    template <typename T>
    Shown(const T& shown)
        : value(&shown), print([](std::ostream& stream, const void* at) { Print(stream, *static_cast<const T*>(at)); })
    {}

    const void* value;
    void (*print)(std::ostream&, const void*);
};

std::string Mismatch(const char* subject, const Shown& left, const char* relation, const Shown& right);

// Gives what is wrong, or nothing.
template <typename Left, typename Right>
std::string Compare(bool equal, const char* subject, const Left& left, const Right& right)
{
    return (left == right) == equal ? "" : Mismatch(subject, left, equal ? "be" : "not be", right);
}

// A parameterised test has `body` called with the address of each parameter.
bool AddTest(const char* suite, const char* name, void (*body)(const void*), bool takesParameter);
void AddParameter(const char* suite, const std::string& name, const void* parameter);

template <typename Test>
void Run(const void* parameter)
{
    Test test;
    test.parameter_ = parameter;
    test.Run();
}
} // namespace standin

namespace testing {
class Test {
public:
    virtual ~Test() = default;
    void Run();
    static bool HasFailure();

    const void* parameter_ = nullptr;

protected:
    virtual void SetUp() {}
    virtual void TearDown() {}
    virtual void TestBody() = 0;
};

template <typename T>
class TestWithParam : public Test {
public:
    using ParamType = T;
    const T& GetParam() const { return *static_cast<const T*>(parameter_); }
};

template <typename T>
struct TestParamInfo {
    T param;
    size_t index;
};

// It takes no copy, so the array must outlive the tests.
template <typename Array>
Array& ValuesIn(Array& values)
{
    return values;
}

template <typename Suite, typename Values, typename Namer>
bool Instantiate(const char* suite, const Values& values, Namer nameOf)
{
    size_t index = 0;
    for (const typename Suite::ParamType& value : values) {
        standin::AddParameter(suite, nameOf(TestParamInfo<typename Suite::ParamType>{value, index++}), &value);
    }
    return true;
}
} // namespace testing

#define STANDIN_TEST(suite, name, Base, takesParameter)                                           \
    class suite##_##name##_Test : public Base {                                                   \
        void TestBody() override;                                                                 \
    };                                                                                            \
    [[maybe_unused]] static const bool suite##_##name##_isAdded =                                 \
        ::standin::AddTest(#suite, #name, ::standin::Run<suite##_##name##_Test>, takesParameter); \
    void suite##_##name##_Test::TestBody()

#define TEST(suite, name) STANDIN_TEST(suite, name, ::testing::Test, false)
#define TEST_F(suite, name) STANDIN_TEST(suite, name, suite, false)
#define TEST_P(suite, name) STANDIN_TEST(suite, name, suite, true)
#define INSTANTIATE_TEST_SUITE_P(prefix, suite, values, nameOf)     \
    [[maybe_unused]] static const bool prefix##_##suite##_isAdded = \
        ::testing::Instantiate<suite>(#suite, values, nameOf)

// The switch keeps a following `else` from pairing with this `if`.
#define STANDIN_CHECK(problem, leave)                                             \
    switch (0)                                                                    \
    default:                                                                      \
        if (const std::string standinProblem = problem; standinProblem.empty()) { \
        } else                                                                    \
            leave standin::Finish() & standin::Failure(standinProblem).Stream()

#define EXPECT_EQ(left, right) STANDIN_CHECK(::standin::Compare(true, #left, left, right), )
#define EXPECT_NE(left, right) STANDIN_CHECK(::standin::Compare(false, #left, left, right), )
#define EXPECT_TRUE(condition) STANDIN_CHECK((condition) ? "" : #condition " must be true", )
#define EXPECT_FALSE(condition) STANDIN_CHECK((condition) ? #condition " must be false" : "", )
#define ASSERT_EQ(left, right) STANDIN_CHECK(::standin::Compare(true, #left, left, right), return)
#define ASSERT_NE(left, right) STANDIN_CHECK(::standin::Compare(false, #left, left, right), return)
#define ASSERT_TRUE(condition) STANDIN_CHECK((condition) ? "" : #condition " must be true", return)
#define ASSERT_FALSE(condition) STANDIN_CHECK((condition) ? #condition " must be false" : "", return)

#endif
