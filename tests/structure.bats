# The structure of the code, as tools/code.md describes it.
load helpers

# From the bottom up. Folders joined by a comma stand side by side, and do not know each other.
LAYERS='base numeric table csv,prep kernel solve gp model,eval select stage cli cmd'
ARRAY_LAYERS='kernel solve gp model eval select'

# Prints the includes under a folder that do not point down the layers, or that bring a table into
# a layer that sees only arrays. A folder that is in no layer may include nothing.
upward_includes() {
    grep -rHo '^#include "[a-z]*/' "$1" | awk -F '[/"]' -v layers="$LAYERS" -v arrays=" $ARRAY_LAYERS " '
        BEGIN {
            for (k = split(layers, layer, " "); k > 0; k--)
                for (j = split(layer[k], folder, ","); j > 0; j--)
                    level[folder[j]] = k
        }
        { from = $(NF - 3); to = $(NF - 1) }
        from != to && !(level[to] > 0 && level[to] < level[from])
        index(arrays, " " from " ") && to ~ /^(table|csv|prep)$/'
}

@test "includes respect the layers" {
    equal "$(upward_includes "$ROOT/tools")" ''
    equal "$(grep -rn '#include "\.\.' "$ROOT/tools")" ''
    for fault in solve:model model:table eval:model table:csv other:base; do
        mkdir -p "$fault/${fault%:*}"
        echo "#include \"${fault#*:}/x.h\"" > "$fault/${fault%:*}/bad.c"
        [[ $(upward_includes "$fault") == *bad.c* ]]
    done
}
