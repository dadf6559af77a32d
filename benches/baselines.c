#include "baselines.h"

int32_t rolling_row(const int32_t *cells, size_t rows, size_t cols, int32_t *row) {
  for (size_t j = 0; j <= cols; j++) row[j] = INT32_MAX;
  row[cols - 1] = 1;
  for (size_t i = rows; i-- > 0;) {
    for (size_t j = cols; j-- > 0;) {
      int32_t need = (row[j] < row[j + 1] ? row[j] : row[j + 1]) - cells[i * cols + j];
      row[j] = need > 1 ? need : 1;
    }
  }
  return row[0];
}

int32_t plain_read(const int32_t *cells, size_t len) {
  int32_t all = 0;
  for (size_t i = 0; i < len; i++) all ^= cells[i];
  return all;
}
