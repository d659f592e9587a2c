// The survivors of a pruned search on the compute back end, where a work group has one sample. Each thread takes a node
// through the stages, and all of them measure those that pass, from the least bound up. A sample's steps mostly wait
// for memory, so groups are small and keep little, which lets many run at once. The order of the queue changes no
// result.
#define SHARERS 32u
#include "nearest/survivors.glsl"

layout(local_size_x = 32) in;

const uint ROOM = 4u * SHARERS, NONE = 0xffffffffu;
const uint KEPT = LAYERS + 1u; // Each thread loads so many texels of the longest sketch, of eight stages.

shared uvec4 kept_sketch[KEPT * SHARERS];
shared float partial[SHARERS];
shared uint offers[SHARERS], waiting[ROOM], waiting_count, chosen;

uvec4 own_sketch(uint t) { return kept_sketch[t]; }

float shared_sum(float own) {
    barrier();
    partial[gl_LocalInvocationIndex] = own;
    barrier();
    precise vec4 sum = vec4(0.0);
    for (uint i = 0u; i < SHARERS; i += 4u) sum += vec4(partial[i], partial[i + 1u], partial[i + 2u], partial[i + 3u]);
    return (sum.x + sum.y) + (sum.z + sum.w);
}

// The least of the numbers that the threads offer.
uint shared_least(uint own) {
    barrier();
    offers[gl_LocalInvocationIndex] = own;
    barrier();
    for (uint i = 0u; i < SHARERS; ++i) own = min(own, offers[i]);
    return own;
}

// The node of one thread.
uint shared_node(uint owner, uint own) {
    if (gl_LocalInvocationIndex == owner) chosen = own;
    barrier();
    return chosen;
}

// A bit for each survivor in four of the thread's octets.
uint survivors_of(uint first, uint level, uint guess, uint end) {
    uvec4 words[4];
    for (uint i = 0u; i < 4u; ++i) words[i] = fetch_octet(min(first + i * SHARERS, octets - 1u));
    uint bits = 0u;
    for (uint i = 0u; i < 4u; ++i) bits |= survivors_in(first + i * SHARERS, words[i], level, guess, end) << 8u * i;
    return bits;
}

// Takes the first node out of such bits.
uint take_survivor(inout uint bits, uint first) {
    uint bit = uint(findLSB(bits));
    bits &= bits - 1u;
    return 8u * (first + bit / 8u * SHARERS) + bit % 8u;
}

void main() {
    uint thread = gl_LocalInvocationIndex, row = group_number();
    take_row(row, thread);
    uvec3 before = first_node > 0u ? uvec3(earlier4(row).yxz) : uvec3(UNMATCHED, 0u);
    uvec4 sketch[KEPT];
    for (uint i = 0u; i < KEPT; ++i) sketch[i] = fetch_sketch(min(thread + i * SHARERS, sketch_size() - 1u));
    uvec2 least = least_level(thread), match = before.xy;
    for (uint i = 0u; i < KEPT; ++i) kept_sketch[thread + i * SHARERS] = sketch[i];
    uint lowest = shared_least(least.x), guess = shared_least(least.x == lowest ? guess_of(least) : NONE);

    // The thread's next octet, and its survivors that have yet to find room in the queue.
    uint octet = first_node / 8u + (thread - first_node / 8u) % SHARERS, bits = 0u;
    // How many survivors wanted a place in the queue, and how many have left it.
    uint wanted = ROOM + 1u, taken = ROOM, fetches = 0u;
    // The node that this thread wants measured, and its bound.
    uint node = thread == 0u && first_node == 0u ? guess : NONE;
    float bound = -infinity(), limit = limit_of(match);
    for (;;) {
        for (;;) {
            uint rank = floatBitsToUint(max(bound, 0.0)) & ~SIGN_BIT & ~(SHARERS - 1u) | thread;
            uint first = shared_least(node != NONE && bound <= limit ? rank : NONE);
            if (first == NONE) break;
            uint due = shared_node(first % SHARERS, node);
            node = first % SHARERS == thread ? NONE : node;
            match = better(match, measure(due, thread));
            limit = limit_of(match);
        }
        if (taken >= min(wanted, ROOM)) {
            if (wanted <= ROOM) break;
            uint level = level_over(limit), end = end_for(match);
            if (thread == 0u) waiting_count = 0u;
            barrier();
            for (bool room = least.x < level; room && (bits != 0u || 8u * octet < end);) {
                if (bits == 0u) {
                    bits = survivors_of(octet, level, guess, end);
                    octet += 4u * SHARERS;
                }
                for (uint slot = bits != 0u ? atomicAdd(waiting_count, bitCount(bits)) : 0u; bits != 0u; ++slot) {
                    room = slot < ROOM;
                    if (!room) break;
                    waiting[slot] = take_survivor(bits, octet - 4u * SHARERS);
                }
            }
            barrier();
            wanted = waiting_count;
            taken = 0u;
        }
        node = NONE;
        if (taken + thread < min(wanted, ROOM)) {
            node = waiting[taken + thread];
            Survivor next = survivor_of(node, fetch_octet(node / 8u));
            for (fetches += 2u; !has_passed(next) && next.bound <= limit; fetches += LAYERS * STEP) take_step(next);
            bound = next.bound;
            fetches += bound <= limit ? depth : 0u;
        }
        node = trial ? NONE : node;
        taken += SHARERS;
    }
    if (trial) {
        if (thread == 0u) waiting_count = first_node > 0u ? before.z : depth;
        barrier();
        atomicAdd(waiting_count, fetches);
        barrier();
        fetches = waiting_count;
    }
    if (thread == 0u) write_match(row, match, fetches);
}
