// In a program for both sides, it is tiling that reads the declarations of a tiling key.
#pragma once

#include "standin/tiling_key.h"
