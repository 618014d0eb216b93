// Prints the median microseconds of an ask. Usage: STATE_JSON

#include <time.h>
#include <unistd.h>

#include "../../bindings/c/tests/support.h"

static const char *REQUEST = JSON({
  "questions" : {
    "act" : {"type" : "choice", "instructions" : "What next?", "criteria" : {"flee" : "Run", "fight" : "Attack"}},
    "alarm" : {"type" : "noul", "instructions" : "Raise the alarm?"}
  },
  "floor" : {"act" : "flee"}
});

static long nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

static int ascending(const void *a, const void *b) { return (int)(*(const long *)a - *(const long *)b); }

int main(int count, char **args) {
  static long times[3000];
  PlaycallEngine *engine;
  ENSURE(count == 2);
  OK(playcall_engine_new(NULL, &engine));
  for (int at = 0; at < 3000; at++) {
    PlaycallTicket *ticket;
    PlaycallValue *result;
    usleep(500);
    long started = nanoseconds();
    OK(playcall_ask(engine, args[1], REQUEST, &ticket));
    times[at] = nanoseconds() - started;
    OK(playcall_wait(ticket, &result));
    OK(playcall_value_free(result));
    OK(playcall_ticket_free(ticket));
  }
  qsort(times, 3000, sizeof *times, ascending);
  printf("%f\n", (double)times[1500] / 1000);
  OK(playcall_engine_free(engine));
}
