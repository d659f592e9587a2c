// Finds which of several lists has an entry, if they are put end to end. running(list) counts the entries up to the
// end of a list.
uniform uint lists, entries;

bool ends_before(uint list, uint entry) { return list < lists && uint(running(list)) <= entry; }

// For an entry that lies in one of the 2 * step lists from `first` on.
uint bisect(uint entry, uint first, uint step) {
    for (; step > 0u; step /= 2u) first += ends_before(first + step - 1u, entry) ? step : 0u;
    return first;
}

// For an entry that lies in `first` or, usually, soon after: the steps double before they halve.
uint gallop(uint entry, uint first) {
    uint step = 1u;
    for (; ends_before(first + step - 1u, entry); step *= 2u) first += step;
    return bisect(entry, first, step / 2u);
}
