#include <stdio.h>

int main(void) {
    int n, days[100];
    scanf("%d", &n);
    for (int i = 0; i < n; i++)
        scanf("%d", &days[i]);
    int warmest = days[0];
    for (int i = 1; i < n; i++)
        if (days[i] > warmest) warmest = days[i];
    printf("warmest: %d\n", warmest);
    return 0;
}
