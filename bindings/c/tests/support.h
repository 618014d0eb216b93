#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "playcall.h"

#define JSON(...) #__VA_ARGS__
#define ENSURE(truth)                                                                    \
  do {                                                                                   \
    if (!(truth)) {                                                                      \
      fprintf(stderr, "line %d: %s; %s\n", __LINE__, #truth, playcall_last_error());     \
      exit(1);                                                                           \
    }                                                                                    \
  } while (0)
#define OK(call) ENSURE((call) == PLAYCALL_OK)

static inline const char *string_at(const PlaycallValue *value, const char *path) {
  const char *string;
  OK(playcall_value_string(value, path, &string));
  return string;
}
