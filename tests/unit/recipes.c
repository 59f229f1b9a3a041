// A recipe is a value: fitting it changes nothing in it, so threads can share one.
#include "base/memory.h"
#include "base/text.h"
#include "expect.h"
#include "numeric/array.h"
#include "numeric/random.h"
#include "pipeline/recipe.h"
#include "table/tsv_write.h"

#include <pthread.h>

enum { ROWS = 50, FITS = 2 };

typedef struct {
    const Recipe *recipe;
    size_t seed;
    char *saved; // the fitted table, and then the model file
} Fit;

static Table *table_of(size_t seed) {
    Random *random = random_new(seed);
    Table *table = table_new(ROWS);
    table->lines = first_numbers(ROWS);
    double *x = NEW(double, ROWS), *y = NEW(double, ROWS);
    for (size_t i = 0; i < ROWS; i++) {
        x[i] = random_normal(random);
        y[i] = x[i] + random_normal(random) > 0 ? 3 : 7;
    }
    table_adopt_numbers(table, "x", x);
    table_adopt_numbers(table, "won", y);
    random_free(random);
    return table;
}

static void *fit_and_save(void *context) {
    Fit *fit = context;
    Table *table = table_of(fit->seed);
    const StepOutputs outputs[] = {{.is_saved = true}, {.is_saved = true}, {.is_saved = true}};
    Chain chain = recipe_fit(fit->recipe, table, outputs);
    size_t size = 0;
    FILE *file = open_memstream(&fit->saved, &size);
    tsv_write_rows(file, table);
    chain_save(&chain, file);
    fclose(file);
    chain_free(&chain);
    table_free(table);
    return NULL;
}

static Recipe parsed(void) {
    static char *const WORDS[] = {"standardize",     "--target", "won", "then", "svm",
                                  "--cost=0.1,1,10", "--cv",     "3",   "then", "platt"};
    return recipe_parse(WORDS, LENGTH(WORDS), &(CommonSettings){.positive = "3"});
}

int main(void) {
    Recipe shared = parsed();
    Fit together[FITS], alone[FITS];
    pthread_t threads[FITS];
    for (size_t k = 0; k < FITS; k++) {
        together[k] = (Fit){.recipe = &shared, .seed = k};
        EXPECT(pthread_create(&threads[k], NULL, fit_and_save, &together[k]) == 0, "no thread");
    }
    for (size_t k = 0; k < FITS; k++) {
        pthread_join(threads[k], NULL);
        Recipe own = parsed();
        alone[k] = (Fit){.recipe = &own, .seed = k};
        fit_and_save(&alone[k]);
        recipe_free(&own);
        EXPECT(text_equals(together[k].saved, alone[k].saved), "sharing changed fit %zu", k);
    }
    EXPECT(!text_equals(alone[0].saved, alone[1].saved), "the two tables gave one fit");
    for (size_t k = 0; k < FITS; k++) {
        FREE(together[k].saved);
        FREE(alone[k].saved);
    }
    recipe_free(&shared);
    return failures > 0;
}
