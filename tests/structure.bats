# The structure of the code, as tools/code.md describes it.
load helpers

# From the bottom up. Folders joined by a comma stand side by side, and do not know each other.
LAYERS='base numeric data table csv,prep kernel solve gp gp/auto,gp/mll model,eval select frame stage stage/learners score,source pipeline explain plot cli study/run study/checks study/phases study/report study cmd'
ARRAY_LAYERS='kernel solve gp gp/auto gp/mll model eval select'

# Prints the includes under a folder that do not point down the layers, or that bring a table into
# a layer that sees only arrays. A folder that is in no layer may include nothing.
upward_includes() {
    (cd "$1" && grep -rHo '^#include "[a-z/]*/' .) | awk -F '/[^/]*:#include "' -v layers="$LAYERS" -v arrays=" $ARRAY_LAYERS " '
        BEGIN {
            for (k = split(layers, layer, " "); k > 0; k--)
                for (j = split(layer[k], folder, ","); j > 0; j--)
                    level[folder[j]] = k
        }
        { from = $1; sub(/^\.\/(lib\/)?/, "", from); to = $2; sub(/\/$/, "", to) }
        from != to && !(level[to] > 0 && level[to] < level[from])
        index(arrays, " " from " ") && to ~ /^(table|csv|prep)$/'
}

@test "includes respect the layers" {
    equal "$(upward_includes "$ROOT/tools")" ''
    equal "$(grep -rn '#include "\.\.' "$ROOT/tools")" ''
    for fault in solve:model model:table eval:model table:csv other:base gp:gp/auto gp/auto:gp/mll gp/mll:gp/auto; do
        mkdir -p "faulty/${fault%:*}"
        echo "#include \"${fault#*:}/x.h\"" > "faulty/${fault%:*}/bad.c"
        [[ $(upward_includes faulty) == *bad.c* ]]
        rm -r faulty
    done
}

# Prints the variables in some object files that the code could change.
mutable_globals() {
    objdump -t "$@" | awk '/file format/ { file = $1 } / O (\.bss|\.data|\.tbss|\.tdata|\*COM\*)/ && !/\.data\.rel\.ro/ { print file, $NF }'
}

@test "nothing from the tables up to the stages has a mutable global" {
    unsanitized
    for source in "$ROOT"/tools/lib/{data,table,csv,prep,kernel,solve,gp,gp/auto,gp/mll,model,eval,select,frame,stage,score,source,pipeline,explain,plot}/*.c; do
        module=${source#"$ROOT"/}
        compgen -G "$KP_BUILD/obj/${module%.c}.*o" || true
    done > objects
    mapfile -t objects < objects
    between "${#objects[@]}" 60 500
    equal "$(mutable_globals "${objects[@]}")" ''
    echo 'int next(void) { static int count; return ++count; } const char *name = "x"; const char *const NAMES[] = {"y"};' > bad.c
    cc -c bad.c
    equal "$(mutable_globals bad.o | wc -l)" 2
}

flags_in() {
    # shellcheck disable=SC2016
    grep -rnE '(^|[ "(`])--[a-z]{2,}[a-z-]*([ "`,.;:)]|$)' --include='*.[ch]' "$@" | grep -vE -- '--[a-z_]+ (\+?=|[<>=!]=?) ' || true
}

@test "below cli, only the stages and their recipes name a flag" {
    equal "$(flags_in --exclude-dir=cli --exclude-dir=study --exclude-dir=stage --exclude-dir=pipeline "$ROOT/tools/lib")" ''
    [[ $(flags_in "$ROOT/tools/lib/cli") == *--lambda* ]]
}

@test "every remedy has its words, and is used" {
    sed -n 's/^    \([A-Z_]*\),$/\1/p' "$ROOT/tools/lib/base/remedy.h" | grep -v NO_REMEDY > remedies
    between "$(wc -l < remedies)" 20 500
    while read -r remedy; do
        echo "$remedy"
        grep -q "\[$remedy\] =" "$ROOT/tools/lib/cli/advice.c"
        grep -rqw "$remedy" "$ROOT/tools" --include='*.c' --exclude=advice.c
    done < remedies
}

@test "one process holds two stages of every type, and the registry has every tool that saves" {
    for source in "$ROOT"/tools/cmd/*.c; do
        tool=$(basename "$source" .c)
        [[ $(kp "$tool" --help 2>&1) != *"  --save "*"  --load "* ]] || echo "$tool"
    done | sort > savers
    unit stages | sort -u | diff - savers
}

@test "two threads fit one recipe, each as if it had parsed its own" {
    unit recipes
}

# tsort fails on a circle.
modules_in_order() {
    (cd "$1" && grep -rHo '^#include "[^"]*' .) | sed -E 's,^\./([a-z_/]+)\.[ch]:#include "(.*)\.h$,\1 \2,' | tsort
}

@test "no modules include each other in a circle" {
    between "$(modules_in_order "$ROOT/tools/lib" | wc -l)" 100 500
    modules_in_order "$ROOT/tools/lib" > /dev/null
    mkdir -p lib/solve
    echo '#include "solve/b.h"' > lib/solve/a.c
    echo '#include "solve/a.h"' > lib/solve/b.h
    run ! modules_in_order lib
}

@test "above the solvers, only the file that starts the communicator calls it" {
    equal "$(cd "$ROOT/tools" && grep -rlE '\bcomm_[a-z]+\(' cmd lib --exclude-dir=data --exclude-dir=solve)" lib/cli/ranks.c
}
