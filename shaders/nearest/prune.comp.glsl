// The survivors of a pruned search on the compute back end, where a work group has one sample. Each thread takes a node
// through the stages, and all of them measure those that pass, from the least bound up. A sample's steps mostly wait
// for memory, so groups are small and keep little, which lets many run at once: with 6 KiB of shared memory it takes
// half as long again. The order of the queue changes no result.
#define SHARERS 32u
#include "nearest/survivors.glsl"

layout(local_size_x = 32) in;

uniform uint sharing_groups; // 1, or in a trial a power of two: each counts the fetches for a part of a sample's nodes.

const uint NONE = 0xffffffffu, ROOM = 128u;
const uint LONGEST = LAYERS * 9u * STEP, KEPT = LAYERS + 1u; // A sketch of eight stages, and a thread's share of it.

shared uvec4 kept_sketch[LONGEST];
shared float partial[SHARERS + 4u];
shared uint least_offer, chosen;
// An entry has a node's level, and in its low half the node's place in this pass.
shared uint waiting[ROOM], waiting_count;

uvec4 own_sketch(uint t) { return kept_sketch[t]; }

float shared_sum(float own) {
    uint thread = gl_LocalInvocationIndex;
    partial[thread] = own;
    barrier();
    precise vec2 eight = vec2(0.0);
    for (uint i = thread % 4u; i < thread % 4u + SHARERS; i += 8u) eight += vec2(partial[i], partial[i + 4u]);
    if (thread < 4u) partial[SHARERS + thread] = eight.x + eight.y;
    barrier();
    precise float sum = (partial[SHARERS] + partial[SHARERS + 1u]) + (partial[SHARERS + 2u] + partial[SHARERS + 3u]);
    return sum;
}

// The least of the numbers that the threads offer.
uint shared_least(uint own) {
    barrier();
    if (gl_LocalInvocationIndex == 0u) least_offer = NONE;
    barrier();
    if (own != NONE) atomicMin(least_offer, own);
    barrier();
    return least_offer;
}

// The node of one thread.
uint shared_node(uint owner, uint own) {
    if (gl_LocalInvocationIndex == owner) chosen = own;
    barrier();
    return chosen;
}

// The thread's next octet, and those of its nodes that have been queued.
uint next_octet, queued = 0u;

// Queues the survivors among the thread's octets, as long as there is room. With a `return` from these loops, NVIDIA's
// compiler loses some.
void queue_survivors(uint level, uint guess, uint end) {
    for (bool room = true; room && 8u * next_octet < end;) {
        uvec4 words[4];
        for (uint i = 0u; i < 4u; ++i) words[i] = fetch_octet(next_octet + i * SHARERS);
        for (uint i = 0u; i < 4u; ++i) {
            if (room && least_in(words[i]) < level && 8u * next_octet < end) {
                uint bits = survivors_in(next_octet, allowed(next_octet, words[i]), level, guess) & ~queued;
                for (uint slot = atomicAdd(waiting_count, bitCount(bits)); bits != 0u && slot < ROOM; ++slot) {
                    uint node = 8u * next_octet + findLSB(bits);
                    waiting[slot] = level_in(words[i], node) << 16 | node - first_node;
                    queued |= 1u << node % 8u, bits &= bits - 1u;
                }
                room = bits == 0u;
            }
            if (room) next_octet += SHARERS, queued = 0u;
        }
    }
}

void main() {
    uint thread = gl_LocalInvocationIndex, row = group_number() >> findLSB(sharing_groups);
    uint share = group_number() & sharing_groups - 1u;
    take_row(row, thread);
    uvec3 before = first_node > 0u ? uvec3(earlier4(group_number()).yxz) : uvec3(UNMATCHED, share == 0u ? depth : 0u);
    uvec4 sketch[KEPT];
    for (uint i = 0u; i < KEPT; ++i) sketch[i] = fetch_sketch(min(thread + i * SHARERS, sketch_size() - 1u));
    uvec2 least = least_level(thread), match = before.xy;
    for (uint i = 0u; i < KEPT; ++i)
        if (thread + i * SHARERS < LONGEST) kept_sketch[thread + i * SHARERS] = sketch[i];
    uint lowest = shared_least(least.x), guess = shared_least(least.x == lowest ? guess_of(least) : NONE);

    // The node that this thread wants measured, and its bound.
    uint node = thread == 0u && first_node == 0u ? guess : NONE, fetches = 0u;
    float bound = -infinity(), limit = limit_of(match);
    next_octet = first_node / 8u + (thread - first_node / 8u) % SHARERS; // One of those that it has scanned.
    // How many survivors wanted a place in the queue, and how many have left it.
    for (uint wanted = ROOM + 1u, taken = ROOM;;) {
        for (;;) {
            uint rank = floatBitsToUint(max(bound, 0.0)) & ~SIGN_BIT & ~(SHARERS - 1u) | thread;
            uint first = shared_least(node != NONE && bound <= limit ? rank : NONE);
            if (first == NONE) break;
            uint due = shared_node(first % SHARERS, node);
            node = first % SHARERS == thread ? NONE : node;
            uvec2 found = better(match, measure(due, thread));
            if (found != match) match = found, limit = limit_of(match);
        }
        if (taken >= min(wanted, ROOM)) {
            if (wanted <= ROOM) break;
            if (thread == 0u) waiting_count = 0u;
            barrier();
            uint level = level_over(limit);
            if (least.x < level && (thread & sharing_groups - 1u) == share)
                queue_survivors(level, guess, end_for(match));
            barrier();
            wanted = waiting_count, taken = 0u;
        }
        node = NONE;
        if (taken + thread < min(wanted, ROOM)) {
            uint entry = waiting[taken + thread];
            Survivor s = survivor_of(first_node + (entry & 0xffffu), entry >> 16);
            for (fetches += LAYERS; !has_passed(s) && s.bound <= limit; fetches += LAYERS * STEP) take_step(s);
            fetches += s.bound <= limit ? depth : 0u;
            node = trial ? NONE : s.node, bound = s.bound;
        }
        taken += SHARERS;
    }
    if (trial) {
        if (thread == 0u) waiting_count = before.z;
        barrier();
        atomicAdd(waiting_count, fetches);
        barrier();
        fetches = waiting_count;
    }
    if (thread == 0u) write_match(group_number(), match, fetches);
}
