# The structure of the code, as tools/code.md describes it.
load helpers

# From the bottom up. Folders joined by a comma stand side by side, and do not know each other.
LAYERS='base numeric data table csv,prep kernel solve gp gp/auto,gp/mll model,eval distribution,model/auto select frame stage stage/conformal,stage/learners drift,score,source,suggest pipeline explain plot api,cli study/run study/checks study/phases study/report study cmd'
ARRAY_LAYERS='kernel solve gp gp/auto gp/mll model model/auto eval distribution select'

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

# Fills the array `objects` with the library's object files below api/ and cli/.
list_objects_below_cli() {
    local source
    while read -r source; do
        compgen -G "$KP_BUILD/obj/${source%.c}.*o" || true
    done < <(cd "$ROOT" && find tools/lib -name '*.c' ! -path '*/api/*' ! -path '*/cli/*' ! -path '*/study/*') > listed
    mapfile -t objects < listed
    between "${#objects[@]}" 100 1000
}

# Turns lines of `nm -A` into MODULE:SYMBOL, in order.
symbols_by_module() {
    sed -E 's,^(.*/)?([a-z_]+)[.a-z0-9]*\.o:.* ,\2:,' | LC_ALL=C sort -u | xargs
}

# Prints the variables in some object files that the code could change.
mutable_globals() {
    nm -A --format=sysv "$@" | awk -F '|' '$7 ~ /^(\.t?bss|\.t?data|\*COM\*)/ && $7 !~ /\.rel\.ro/ && $1 !~ /gomp_critical/ {
        sub(/ +$/, "", $1); sub(/\.o:/, ".o: ", $1); print $1 }' | symbols_by_module
}

@test "below cli, only the catcher, the listener, the present loop and the instruction set are global" {
    unsanitized
    list_objects_below_cli
    equal "$(mutable_globals "${objects[@]}")" 'attempt:innermost jobs:own_pieces message:default_listener message:this_thread simd:level team:innermost'
    echo 'int next(void) { static int count; return ++count; } const char *name = "x"; const char *const NAMES[] = {"y"};
        _Thread_local int own;' > bad.c
    cc -c bad.c
    equal "$(mutable_globals bad.o | wc -w)" 3
}

# users_of PATTERN OBJECT...
users_of() {
    nm -Au "${@:2}" | { grep -E " (__)?($1)(_chk)?$" || true; } | symbols_by_module
}

PROCESS_WIDE='_?exit|_Exit|quick_exit|abort|atexit|fork|exec[lv]p?e?|posix_spawnp?|system|popen|signal|sigaction|raise|kill'
PROCESS_WIDE+='|setenv|putenv|unsetenv|setlocale|chdir|umask|srand|mallopt|malloc_trim|sched_setaffinity|setrlimit'
PROCESS_WIDE+='|GOMP_critical_.*|(omp|openblas)_set_.*|gsl_set_error_handler.*|stdout|stderr|v?printf|puts|putchar|perror'

@test "only cli ends the process, sets it up or prints" {
    list_objects_below_cli
    # The first is for a failure that nothing catches. The second changes the calling thread's count, and puts it back.
    equal "$(users_of "$PROCESS_WIDE" "${objects[@]}")" 'matrix:omp_set_num_threads message:abort'
    [[ $(users_of "$PROCESS_WIDE" "$KP_BUILD"/obj/tools/lib/cli/console.o) == *console:_exit*console:stderr* ]]
}

@test "below cli, memory comes only from base, where an attempt can track it" {
    local allocators='malloc|calloc|realloc|reallocarray|aligned_alloc|posix_memalign|free|strn?dup|asprintf|getline|getdelim|open_memstream|mmap'
    list_objects_below_cli
    equal "$(users_of "$allocators" "${objects[@]}" | tr ' ' '\n' | cut -d : -f 1 | uniq | xargs)" 'attempt memory text'
}

@test "no OpenMP region but that of parallel_for can allocate, free, fail or warn" {
    unsanitized
    list_objects_below_cli
    equal "$(objdump -drt --no-show-raw-insn "${objects[@]}" | awk -f "$ROOT/tests/regions.awk" | grep -v '/team\.o')" ''
    printf '%s\n' '#include "base/memory.h"' 'static double *row(size_t n) { return filled(n, 1); }' \
        'void fill(double **rows, size_t n) {' '#pragma omp parallel for' 'for (size_t i = 0; i < n; i++) rows[i] = row(n); }' > bad.c
    cc -fopenmp -I "$ROOT/tools/lib" -c bad.c
    objdump -drt --no-show-raw-insn bad.o "$KP_BUILD/obj/tools/lib/base/memory.o" | awk -f "$ROOT/tests/regions.awk" | grep '^bad\.o.* row.* filled'
}

flags_in() {
    # shellcheck disable=SC2016
    grep -rnE '(^|[ "(`])--[a-z]{2,}[a-z-]*([ "`,.;:)]|$)' --include='*.[ch]' "$@" | grep -vE -- '--[a-z_]+ (\+?=|[<>=!]=?) ' || true
}

@test "below cli, only the option tables, the stages and their recipes name a flag" {
    equal "$(flags_in --exclude-dir=api --exclude-dir=cli --exclude-dir=study --exclude-dir=stage --exclude-dir=pipeline --exclude=options.c --exclude=remedy.h "$ROOT/tools/lib")" ''
    [[ $(flags_in "$ROOT/tools/lib/stage") == *--lambda* ]]
}

@test "every remedy is used" {
    sed -n 's/^static const char \([A-Z_0-9]*\).*/\1/p' "$ROOT/tools/lib/base/remedy.h" | sort > remedies
    between "$(wc -l < remedies)" 20 500
    grep -rohwFf remedies "$ROOT/tools" --include='*.c' | sort -u | diff - remedies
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

# Prints the paths that a page gives in backquotes, and that lead nowhere.
dead_paths() {
    # shellcheck disable=SC2016
    grep -oE '`[a-z]+/[a-z_/]*(\.[a-z]+)?`' "$1" | tr -d '`' | sort -u | while read -r path; do
        [[ -e $ROOT/$path || -e $ROOT/tools/$path || -e $ROOT/tools/lib/$path ]] || echo "$path"
    done
}

@test "the files that the page on the code names are there" {
    equal "$(dead_paths "$ROOT/tools/code.md")" ''
    # shellcheck disable=SC2016
    echo '`gp/exact.c` and `gp/gone.c`' > page.md
    equal "$(dead_paths page.md)" gp/gone.c
}
