// What a screen remembers of four searches: the best score, the node that has it, and the second best score.
#include "math/float.glsl"

struct BestTwo {
    vec4 best;
    vec4 second;
    ivec4 winner;
};

BestTwo no_best_two() { return BestTwo(vec4(infinity()), vec4(infinity()), ivec4(-1)); }

void enter(inout BestTwo s, vec4 score, ivec4 node) {
    for (int i = 0; i < 4; ++i) s.winner[i] = score[i] < s.best[i] ? node[i] : s.winner[i];
    s.second = min(s.second, max(s.best, score));
    s.best = min(s.best, score);
}
