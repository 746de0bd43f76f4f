#include <stdio.h>

int main(void) {
    int count, day, top = 0;
    scanf("%d", &count);
    while (count-- > 0) {
        scanf("%d", &day);
        if (day > top) top = day;
    }
    printf("warmest: %d\n", top);
    return 0;
}
