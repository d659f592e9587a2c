// What a screen remembers of four contests: the best score, who made it, and the second best.
#include "math/float.glsl"

struct Standings {
    vec4 best;
    vec4 second;
    ivec4 winner;
};

Standings no_standings() { return Standings(vec4(infinity()), vec4(infinity()), ivec4(-1)); }

void enter(inout Standings s, vec4 score, ivec4 node) {
    for (int i = 0; i < 4; ++i) s.winner[i] = score[i] < s.best[i] ? node[i] : s.winner[i];
    s.second = min(s.second, max(s.best, score));
    s.best = min(s.best, score);
}
