// This must not compile, and each error must say why.
#include <texelate/array/elementwise.hpp>

void misuse(tx::Array<int> counts) {
    const tx::Array<long double> too_wide;
    counts += 0.5;
}
