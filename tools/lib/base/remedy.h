// The ways out that a message can point to. The library names one, and cli/advice.c has the words
// for it, since only that layer knows the tools' flags.
#pragma once

typedef enum {
    NO_REMEDY,

    // Reading files
    CONVERT_IN_EQUAL_PARTS,
    CONVERT_IN_PARTS,
    STREAM_THE_REST,

    // Preparing, splitting and scoring
    AUDIT_KNOWN_TRUTH,
    RUN_A_CLASSIFIER_FIRST,
    RUN_A_LEARNER_FIRST,
    CONFIRM_ALL_ROWS,
    SPLIT_FIRST,
    CHOOSE_ANOTHER_SET,
    NAME_THE_TARGET_ONCE,
    NAME_THE_TARGET,
    MAKE_FEWER_ROWS,

    // Fitting
    SAVE_A_MODEL,
    STANDARDIZE_FIRST,
    ENCODE_OR_IGNORE,
    USE_CENTERS,
    USE_A_SMALLER_TABLE,
    GROW_SMALLER_TREES,
    USE_FEWER_CENTERS,
    ITERATE_INSTEAD,
    GIVE_UP_LAPLACE,
    GIVE_UP_THE_SD,
    USE_FEWER_ROWS,

    REMEDY_COUNT
} Remedy;
