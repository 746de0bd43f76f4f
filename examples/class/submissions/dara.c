#include <stdio.h>

int main(void) {
    int n, v[100];
    scanf("%d", &n);
    for (int i = 0; i < n; i++)
        scanf("%d", &v[i]);
    int max = v[0];
    for (int i = 1; i < n - 1; i++)
        if (max < v[i]) max = v[i];
    printf("warmest: %d\n", max);
    return 0;
}
