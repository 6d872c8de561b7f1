/* A whole bot in C. Build it with `cc -o c_bot c_bot.c`, and then `arena run c_bot.yaml`.
 *
 * It reads one JSON object a line, and answers each "act" with one line. The keys that it needs
 * occur once in a line, so it finds them without a parser. A larger bot would use a JSON library.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char line[1 << 20];

/* Where the value of a key begins. */
static const char *value_of(const char *key) {
    char quoted[64];
    snprintf(quoted, sizeof quoted, "\"%s\": ", key);
    const char *found = strstr(line, quoted);
    return found ? found + strlen(quoted) : "";
}

static double number(const char *key) { return atof(value_of(key)); }

static int is(const char *key, const char *value) {
    return strncmp(value_of(key), value, strlen(value)) == 0;
}

static void act(void) {
    double strength = number("strength"), pot = number("pot"), to_call = number("to_call");
    int bluffs = to_call == 0 && rand() % 10 == 0;
    if (is("can_raise", "true") && (strength > 0.85 || bluffs)) {
        double total = number("min_raise_to") + pot / 2, most = number("max_raise_to");
        long long amount = total < most ? total : most;
        printf("{\"action\": \"raise_to\", \"amount\": %lld}\n", amount);
    } else if (to_call == 0 || strength * strength > to_call / (pot + to_call)) {
        puts("{\"action\": \"call\"}");
    } else {
        puts("{\"action\": \"fold\"}");
    }
    fflush(stdout); /* or the answer stays in the buffer, and the table waits for ever */
}

int main(void) {
    const char *seed = getenv("ARENA_SEED");
    srand(seed ? atoi(seed) : 0);
    double won = 0;
    while (fgets(line, sizeof line, stdin)) {
        if (is("type", "\"act\""))
            act();
        else if (is("type", "\"hand_ended\""))
            won += number("net");
    }
    fprintf(stderr, "won %.0f chips\n", won);
    return 0;
}
