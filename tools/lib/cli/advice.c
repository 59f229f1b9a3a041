#include "cli/advice.h"

// A {} stands for the value that the message gave with its remedy.
static const char *const ADVICE[REMEDY_COUNT] = {
    // Reading files
    [CONVERT_IN_EQUAL_PARTS] = "convert the file in parts, each with the same --features",
    [CONVERT_IN_PARTS] = "convert the file in parts",
    [STREAM_THE_REST] = "use fewer rows, or fit on a sample and stream the rest through --load",

    // Preparing, splitting and scoring
    [AUDIT_KNOWN_TRUTH] = "excess risk is measured from the Bayes risk, which labels alone do not "
                          "give; audit data from synth, or give --excess",
    [RUN_A_CLASSIFIER_FIRST] = "redraw takes the truth from a fitted classifier",
    [RUN_A_LEARNER_FIRST] = "pipe the table through a learner first",
    [CONFIRM_ALL_ROWS] = "--set all confirms it",
    [SPLIT_FIRST] = "run split before the learner",
    [CHOOSE_ANOTHER_SET] = "choose others with --set",
    [NAME_THE_TARGET_ONCE] = "give --target once, at the head of the pipe",
    [NAME_THE_TARGET] = "name the target with --target",
    [MAKE_FEWER_ROWS] = "use fewer --rows",

    // Fitting
    [SAVE_A_MODEL] = "--save writes one",
    [STANDARDIZE_FIRST] = "run standardize first",
    [ENCODE_OR_IGNORE] = "pipe the table through encode, or use --ignore",
    [USE_CENTERS] = "use krr --centers 2000, which approximates it",
    [USE_A_SMALLER_TABLE] = "use fewer rows, features or classes",
    [GROW_SMALLER_TREES] = "use fewer --trees, or a smaller --depth",
    [USE_FEWER_CENTERS] = "use fewer --centers",
    [ITERATE_INSTEAD] = "use --solver iterative, or krr --centers 2000",
    [GIVE_UP_LAPLACE] = "use split --sample N, gp --signed --mean-only, or krr --centers",
    [GIVE_UP_THE_SD] = "use --mean-only, split --sample N, or krr --centers",
    [USE_FEWER_ROWS] = "use fewer rows",
};

const char *advice_for(Remedy remedy) {
    return ADVICE[remedy];
}
