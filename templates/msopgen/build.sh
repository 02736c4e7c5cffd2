#!/usr/bin/env bash
# Builds the operators' installer, and their Python wheel, into build_out.
# Arguments go to CMake, as in `./build.sh -DASCEND_COMPUTE_UNIT=ascend910b -Dvendor_name=acme`.
set -euo pipefail
cd "$(dirname "$0")"

if [[ ${1:-} == -h || ${1:-} == --help ]]; then
    echo "usage: ./build.sh [-DASCEND_COMPUTE_UNIT=SOC] [-Dvendor_name=NAME] [other arguments for CMake]"
    echo "Builds the operators' installer and Python wheel into build_out. Run \`opgen generate\` first."
    exit
fi

missing=()
[ -d "${ASCEND_HOME_PATH:-}" ] ||
    missing+=("the CANN toolkit: install it, and run \`source <toolkit>/set_env.sh\`, which sets ASCEND_HOME_PATH")
for program in cmake make "${CXX:-c++}" python3; do
    command -v "${program%% *}" >/dev/null || missing+=("the program $program")
done
[[ $PWD != *[[:space:]]* ]] || missing+=("a path without spaces, at which the toolkit's scripts would split it")
if [ ${#missing[@]} -gt 0 ]; then
    printf 'error: the build needs %s\n' "${missing[@]}" >&2
    echo "\`opgen test --native\` tests the operators without a toolkit." >&2
    exit 1
fi

# The toolkit's rules do not notice that a kernel or a def has changed.
rm -rf build_out
cmake --preset default "$@"
cmake --build build_out --target binary --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
cmake --build build_out --target package --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"

if [ -f python/setup.py ] && compgen -G "python/*/_operators.py" >/dev/null; then
    if python3 -c "import torch, torch_npu" 2>/dev/null; then
        python3 -m pip wheel --no-build-isolation --no-deps --wheel-dir build_out ./python
    else
        echo "note: no Python wheel was built, as $(command -v python3) cannot import torch and torch_npu" >&2
    fi
fi
