// A guard decides what to do while the frames go on. It compiles as C and as C++.

#include <stdio.h>
#include <stdlib.h>

#include "playcall.h"

#ifdef _WIN32
#include <windows.h>
#define sleep_ms(ms) Sleep(ms)
#else
#include <poll.h>
#define sleep_ms(ms) poll(NULL, 0, ms)
#endif

static void check(PlaycallStatus status) {
  if (status != PLAYCALL_OK) {
    fprintf(stderr, "playcall: %s\n", playcall_last_error());
    exit(1);
  }
}

int main(void) {
  const char *state = "{\"guard\": {\"health\": \"badly wounded\", \"weapon\": \"broken\"}}";
  const char *request =
      "{\"questions\": {\"tactic\": {\"type\": \"choice\","
      "   \"instructions\": \"What does the guard do?\","
      "   \"criteria\": {\"fight\": \"Attack, since he is healthy and well armed\","
      "                  \"flee\": \"Run for help, since he is hurt\"}}},"
      " \"floor\": {\"tactic\": \"fight\"}}";

  PlaycallEngine *engine;
  check(playcall_engine_new(NULL, &engine));
  check(playcall_ready(engine));  // Optional: without it, the floor answers until the model loads.

  PlaycallTicket *ticket;
  check(playcall_ask(engine, state, request, &ticket));

  PlaycallValue *result = NULL;
  for (uint64_t frame = 0; !result; frame++) {
    check(playcall_tick(engine, frame, (double)frame / 60));
    check(playcall_poll(ticket, &result));
    sleep_ms(16);  // The rest of your frame.
  }

  const char *tactic, *by;
  check(playcall_value_string(result, "/picks/tactic", &tactic));
  check(playcall_value_string(result, "/by", &by));
  printf("%s, by %s\n", tactic, by);

  playcall_value_free(result);
  playcall_ticket_free(ticket);
  playcall_engine_free(engine);
  return 0;
}
