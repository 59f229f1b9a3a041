# generate SEED PROGRAM: a table from awk, which has normal().
generate() {
    edit -v seed="$1" 'function normal() { return sqrt(-2 * log(1 - rand())) * cos(6.283185 * rand()) }
        BEGIN { srand(seed); '"$2"' }'
}
