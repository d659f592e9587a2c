!!FP1.0
# Tries one node against every sample. There are no
# loops, so each node takes a pass. The state is the
# best node's place (xy) and its distance (z).
DECLARE args;                      # xy: this node's place in the map, 0 to 1
TEX R0, f[TEX0], TEX0, RECT;       # the sample
MOVR R1, args;                     # An instruction may read only one parameter.
MULR R2, R1, {8.0, 8.0, 0.0, 0.0};
TEX R2, R2, TEX1, RECT;            # the node
TEX R3, f[TEX0], TEX2, RECT;       # the best so far
SUBR R0, R0, R2;
MULR R0, R0, {0.5, 0.5, 0.5, 0.0}; # keeps the squared distance below 1
DP3R R1.z, R0, R0;
SUBRC RC.x, R1.z, R3.z;            # The suffix C sets the condition code,
MOVR R3 (LT.x), R1;                # and this writes only where it says "less".
MOVR o[COLR], R3;
END
