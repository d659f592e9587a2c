// This must not compile: a traced lambda cannot branch, and the message must say what to write instead.
#include <texelate/texelate.hpp>

tx::Array<float> magnitude(const tx::Array<float>& x) {
    return tx::transform(x, [](auto v) {
        if (v < 0) return -v;
        return v;
    });
}
