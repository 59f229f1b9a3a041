// Turns text features into 0/1 columns or target means and dates into years, and fills missing
// numbers.
#pragma once

#include "stage/stage.h"
#include "stage/target_encoding.h"

typedef struct {
    EncoderSettings encoder;
    TargetEncodingSettings target;
} EncodeSettings;

extern const StageType ENCODE;
