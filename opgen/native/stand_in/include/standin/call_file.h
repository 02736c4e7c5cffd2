// Reads one call of an operator from the file `call`, which opgen/native/kernels/call_file.py describes.
#ifndef STANDIN_CALL_FILE_H
#define STANDIN_CALL_FILE_H

#include "standin/node.h"

namespace standin {
// Only the inputs whose bit is set in `withData` show their data.
void ReadCall(Node& node, uint64_t withData = UINT64_MAX);

// For a file that holds several calls, one after the other.
std::vector<std::unique_ptr<Node>> ReadCalls(size_t count);
} // namespace standin

#endif
