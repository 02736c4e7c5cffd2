// A program that prints what its prototypes and defs declare.
#include <cstdio>

#include "standin/prototype.h"

int main() { std::fputs(standin::Declarations().c_str(), stdout); }
