// One short game, written alike in each language. Usage: record|replay FILE AGENTS_JSON

#include <poll.h>

#include "../../bindings/c/tests/support.h"

static const char *REQUEST = JSON({
  "questions" : {
    "lair" : {"type" : "choice", "instructions" : "Where?", "criteria" : {"ridge" : "Up high", "pass" : "Down low", "café" : "Indoors"}},
    "howl" : {"type" : "noul", "instructions" : "Howl?"},
    "snow" : {"type" : "score", "instructions" : "How hard?", "criteria" : [ "Clear", "Whiteout" ]}
  },
  "floor" : {"lair" : "pass"},
  "rules" : {"sample" : true, "deadline_frames" : 25}
});
static const char *GOALS = JSON({
  "kind" : "goals",
  "question" : "What next?",
  "goals" : [ {"id" : "tin", "distance" : 4, "words" : "Dig tin"}, {"id" : "gold", "distance" : 9, "words" : "Dig gold", "lore" : "It pays"} ]
});

static PlaycallValue *take(PlaycallTicket **ticket) {
  PlaycallValue *result = NULL;
  if (*ticket) OK(playcall_poll(*ticket, &result));
  if (result) {
    OK(playcall_ticket_free(*ticket));
    *ticket = NULL;
  }
  return result;
}

static void print_orders(int frame, PlaycallValue *orders) {
  const char *text;
  if (playcall_value_string(orders, "/0/text", &text) == PLAYCALL_OK) printf("%d %s\n", frame, text);
  OK(playcall_value_free(orders));
}

int main(int count, char **args) {
  ENSURE(count == 4);
  static char text[8192];
  PlaycallEngine *engine;
  snprintf(text, sizeof text, "{\"%s\": \"%s\"}", args[1], args[2]);
  OK(playcall_engine_new(text, &engine));

  FILE *agents = fopen(args[3], "rb");
  text[fread(text, 1, sizeof text - 1, agents)] = 0;
  fclose(agents);
  PlaycallGuides *guides;
  PlaycallValue *value;
  OK(playcall_guides_new(engine, text, NULL, &guides));
  OK(playcall_guides_add_player(guides, 0, "Zoë"));
  OK(playcall_guides_add_guide(guides, 7, NULL));

  PlaycallTicket *tickets[12] = {0}, *goal = NULL;
  for (int frame = 0; frame < 200; frame++) {
    OK(playcall_tick(engine, (uint64_t)frame, frame / 60.0));
    bool yes;
    if (frame % 10 == 0 && frame < 120) {
      snprintf(text, sizeof text, "{\"frame\": %d, \"wind\": 1.5}", frame);
      OK(playcall_ask(engine, text, REQUEST, &tickets[frame / 10]));
      if (frame == 20) OK(playcall_cancel(tickets[2]));
      if (frame == 30) OK(playcall_withdraw(tickets[3], "lair", "ridge", NULL));
    }
    if (frame == 125) {
      OK(playcall_ask(engine, "\"poor\"", GOALS, &goal));
      OK(playcall_guides_see(guides, 7, JSON({"routes" : [ "north-face", "ice-cave" ]})));
      OK(playcall_guides_ask(guides, 7, 0, "climb", JSON({"route" : "ice-cave"})));
    }
    for (int at = 0; at < 12; at++) {
      if (!(value = take(&tickets[at]))) continue;
      double snow;
      OK(playcall_value_bool(value, "/picks/howl", &yes));
      OK(playcall_value_number(value, "/picks/snow", &snow));
      printf("%d %s %s %d %.2f\n", frame, string_at(value, "/by"), string_at(value, "/picks/lair"), yes, snow);
      OK(playcall_value_free(value));
    }
    if ((value = take(&goal))) {
      printf("%d %s %s\n", frame, string_at(value, "/by"), string_at(value, "/goal"));
      OK(playcall_value_free(value));
    }
    OK(playcall_guides_poll(guides, &value));
    print_orders(frame, value);
    OK(playcall_guides_wait(guides, &value));
    print_orders(frame, value);
    poll(NULL, 0, 5);
  }
  OK(playcall_replay(engine, &value));
  ENSURE(!strcmp(string_at(value, "/state"), strcmp(args[1], "record") ? "finished" : "off"));
  OK(playcall_value_free(value));
  OK(playcall_guides_free(guides));
  OK(playcall_engine_free(engine));
}
