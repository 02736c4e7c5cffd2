// What CANN's headers bring in from the standard library and from securec.h. Hand-written tilings rely on that.
#ifndef STANDIN_STANDARD_H
#define STANDIN_STANDARD_H

#include <sys/types.h>

#include <algorithm>
#include <array>
#include <cinttypes>
#include <climits>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <limits>
#include <map>
#include <numeric>
#include <set>
#include <sstream>
#include <unordered_map>

using errno_t = int;
constexpr errno_t EOK = 0;

// Neither writes past `room` bytes, and each fails where `count` is more.
errno_t memset_s(void* target, size_t room, int byte, size_t count);
errno_t memcpy_s(void* target, size_t room, const void* source, size_t count);

#endif
