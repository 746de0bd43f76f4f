/* Three sensors measure one temperature. Their median is trusted, so that one broken sensor does no harm. */
#include <stdio.h>
#include <stdlib.h>

#define TOLERANCE 5

static int median(int left, int centre, int right) {
    int middle = right;
    if (centre < right) {
        if (left < centre)
            middle = centre;
        else if (left < right)
            middle = left;
    } else if (left > centre)
        middle = centre;
    else if (left > right)
        middle = centre;
    return middle;
}

int main(void) {
    int readings[3];
    for (int i = 0; i < 3; i++)
        if (scanf("%d", &readings[i]) != 1) return 1;

    int temperature = median(readings[0], readings[1], readings[2]);
    printf("temperature: %d\n", temperature);
    for (int i = 0; i < 3; i++)
        if (abs(readings[i] - temperature) > TOLERANCE) printf("check sensor %d\n", i + 1);
    return 0;
}
