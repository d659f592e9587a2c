// 64-bit integers, which GLSL 4.10 lacks, as two words each. Int64 is in two's complement. The structs differ only in
// name, which lets a function be overloaded for each.
struct Int64 {
    uint low;
    uint high;
};

struct UInt64 {
    uint low;
    uint high;
};
