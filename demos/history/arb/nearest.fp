!!ARBfp1.0
# Tries one node against every sample. There are no
# loops, so each node takes a pass. The state is the
# best node's place (xy) and its distance (z).
OPTION ARB_precision_hint_nicest;
PARAM args = program.local[0];         # xy: this node's place in the map, 0 to 1
TEMP sample, node, best, trial, gain;
TEX sample, fragment.texcoord[0], texture[0], 2D;
MOV trial, args;
TEX node, trial, texture[1], 2D;
TEX best, fragment.texcoord[0], texture[2], 2D;
SUB sample, sample, node;
MUL sample, sample, 0.5;               # keeps the squared distance below 1
DP3 trial.z, sample, sample;
SUB gain.x, trial.z, best.z;
CMP result.color, gain.x, trial, best; # gain < 0 ? trial : best
END
