// A fragment can write only to its own place in the render targets, so a kernel gathers and never scatters.
uniform uint output_width;
