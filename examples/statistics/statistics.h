#ifndef STATISTICS_H
#define STATISTICS_H

double spread(const int scores[], int count);
int highest(const int scores[], int count);
void put_in_order(int scores[], int count);
int position_of(const int sorted[], int count, int score);

#endif
