// Written against the release c0443a5, whose header is beside it. Neither may change.

#include <stdio.h>
#include <stdlib.h>

#include <playcall.h>

static void check(PlaycallStatus status) {
  if (status != PLAYCALL_OK) {
    fprintf(stderr, "%s\n", playcall_last_error());
    exit(1);
  }
}

static void print(PlaycallValue *value, const char *path) {
  const char *json;
  check(playcall_value_json(value, path, &json));
  puts(json);
  check(playcall_value_free(value));
}

int main(void) {
  const char *lair =
      "{\"questions\": {\"lair\": {\"type\": \"choice\", \"criteria\": [\"ridge\", \"pass\", \"cave\"]}},"
      " \"floor\": {\"lair\": \"cave\"}, \"rules\": {\"deadline_ms\": 60000}}";
  const char *goals =
      "{\"kind\": \"goals\", \"question\": \"What next?\", \"rules\": {\"deadline_ms\": 60000},"
      " \"goals\": [{\"id\": \"tin\", \"distance\": 4, \"words\": \"Dig tin\"},"
      "             {\"id\": \"gold\", \"distance\": 9, \"words\": \"Dig gold\"}]}";
  PlaycallEngine *engine, *match;
  PlaycallTicket *ticket;
  PlaycallValue *value;
  check(playcall_engine_new("{\"seed\": 3, \"game\": \"peak\"}", &engine));
  check(playcall_ready(engine));
  check(playcall_engine_scope(engine, "match", &match));
  check(playcall_set_player_names(match, "[\"Zelda\"]"));
  check(playcall_tick(match, 0, 0.0));

  check(playcall_decide(match, "{\"hero\": \"Zelda\"}", lair, &value));
  print(value, "/picks");
  check(playcall_decide(match, "{}", goals, &value));
  print(value, "/goal");

  bool withdrawn;
  check(playcall_ask(match, "{}", lair, &ticket));
  check(playcall_withdraw(ticket, "lair", "cave", &withdrawn));
  check(playcall_cancel(ticket));
  check(playcall_poll(ticket, &value));
  print(value, "/why");
  check(playcall_ticket_free(ticket));

  check(playcall_totals(match, &value));
  print(value, "/ai");
  check(playcall_engine_free(engine));
  return withdrawn && playcall_ask(engine, "{}", lair, &ticket) == PLAYCALL_STALE ? 0 : 1;
}
