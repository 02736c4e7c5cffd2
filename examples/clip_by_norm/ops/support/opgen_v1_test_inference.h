// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// A case of inference. GE infers dtypes first, and then shapes.
#ifndef OPGEN_V1_TEST_INFERENCE_H
#define OPGEN_V1_TEST_INFERENCE_H

#include "opgen_v1_test_calls.h"

namespace opgen_v1 {
namespace test {
namespace {
// DTYPES_ACCEPTED says nothing about the shapes.
enum Verdict { ACCEPTED, DTYPES_ACCEPTED, DTYPES_REFUSED, SHAPES_REFUSED };

template <typename Attrs = NoAttrs>
struct InferenceCase : Named {
    Verdict verdict;
    SpecTensors inputs;
    SpecTensors outputs; // what inference must give
    Attrs attrs = {};
    SpecTensors givenDtypes = {}; // those that the caller gives to outputs
    size_t unstatedShapes = 0;    // the last outputs' shapes that are not compared
    const char* soc = nullptr;    // its short name, for rules that read `soc`
};
} // namespace
} // namespace test
} // namespace opgen_v1

#endif // OPGEN_V1_TEST_INFERENCE_H
