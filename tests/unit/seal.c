// Copies a model that lacks its last line, and adds that line with the right checksum.
#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>

int main(void) {
    size_t size = 0;
    char *text = text_read(stdin, "the model", &size);
    printf("%send\t%016" PRIx64 "\n", text, hash_text(HASH_START, text));
    FREE(text);
    return 0;
}
