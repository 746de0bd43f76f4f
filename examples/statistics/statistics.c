#include <math.h>

#include "statistics.h"

double spread(const int scores[], int count) {
    double total = 0;
    for (int i = 0; i < count; i++)
        total += scores[i];
    double centre = total / count;

    double squares = 0;
    for (int i = 0; i < count; i++) {
        double distance = scores[i] - centre;
        squares += distance * distance;
    }
    return sqrt(squares / count);
}

int highest(const int scores[], int count) {
    const int *end = scores + count;
    int top = *scores;
    while (++scores < end)
        top = *scores > top ? *scores : top;
    return top;
}

void put_in_order(int scores[], int count) {
    for (int unsorted = count; unsorted > 1; unsorted--) {
        for (int i = 1; i < unsorted; i++) {
            if (scores[i - 1] > scores[i]) {
                int held = scores[i];
                scores[i] = scores[i - 1];
                scores[i - 1] = held;
            }
        }
    }
}

int position_of(const int sorted[], int count, int score) {
    int low = 0, high = count - 1;
    while (low <= high) {
        int middle = low + (high - low) / 2;
        if (sorted[middle] == score)
            return middle;
        if (sorted[middle] < score)
            low = middle + 1;
        else
            high = middle - 1;
    }
    return -1;
}
