/* Two doors, each with a prize. The script takes the left one. */
#include <playcall.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(PlaycallStatus status) {
    if (status != PLAYCALL_OK) {
        fprintf(stderr, "%s\n", playcall_last_error());
        exit(1);
    }
}

int main(void) {
    PlaycallEngine *engine;
    bool begun;
    check(playcall_engine_new(NULL, &engine));
    for (check(playcall_next_episode(engine, &begun)); begun; check(playcall_next_episode(engine, &begun))) {
        uint64_t seed;
        int score = 0;
        check(playcall_seed(engine, &seed));
        srand((unsigned)seed);
        for (int room = 0; room < 4; room++) {
            int left = rand() % 10, right = rand() % 10;
            char request[300];
            const char *door;
            PlaycallValue *result;
            snprintf(request, sizeof request,
                     "{\"questions\": {\"door\": {\"type\": \"choice\", \"criteria\": [\"left\", \"right\"]}},"
                     " \"floor\": {\"door\": \"left\"}, \"agent\": \"hero\", \"facts\": {\"left\": %d, \"right\": %d}}",
                     left, right);
            check(playcall_decide(engine, "\"a room\"", request, &result));
            check(playcall_value_string(result, "/picks/door", &door));
            int prize = strcmp(door, "left") == 0 ? left : right;
            check(playcall_value_free(result));
            check(playcall_reward(engine, prize, "hero"));
            score += prize;
        }
        check(playcall_end_episode(engine, score));
    }
    check(playcall_engine_free(engine));
    return 0;
}
