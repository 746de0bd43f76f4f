/* Reads temperatures. Prints their median, and how many are more than five degrees from it. */
#include <stdio.h>
#include <stdlib.h>

#define MAX_READINGS 100
#define TOLERANCE 5

static void sort(int readings[], int count) {
    for (int i = 1; i < count; i++) {
        int next = readings[i];
        int j = i;
        for (; j > 0 && readings[j - 1] > next; j--)
            readings[j] = readings[j - 1];
        readings[j] = next;
    }
}

static int count_outliers(const int readings[], int count, int median) {
    int outliers = 0;
    for (int i = 0; i < count; i++)
        if (abs(readings[i] - median) >= TOLERANCE) outliers++;
    return outliers;
}

int main(void) {
    int readings[MAX_READINGS] = {0};
    int count = 0;
    while (count < MAX_READINGS && scanf("%d", &readings[count]) == 1)
        count++;
    if (count == 0) {
        puts("no readings");
        return 1;
    }
    sort(readings, count);
    int median = count % 2 ? readings[count / 2] : (readings[count / 2 - 1] + readings[count / 2]) / 2;
    printf("median: %d\n", median);
    printf("outliers: %d\n", count_outliers(readings, count, median));
    return 0;
}
