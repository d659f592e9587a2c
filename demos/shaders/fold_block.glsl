// One pass of the pyramid. The values are positive, so the zeros past the edge change no answer.
float kernel(int i, int j) {
    float result = 0.0;
    for (int row = fan_in * i; row < fan_in * (i + 1); ++row)
        for (int col = fan_in * j; col < fan_in * (j + 1); ++col) {
            float x = level(row, col);
            if (by_sum) result += x;
            if (by_maximum) result = max(result, x);
            if (by_norm) result = length(vec2(result, x)); // A norm of norms is the norm of the whole.
        }
    return result;
}
