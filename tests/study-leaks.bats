# Columns that give away most of the target, and strong columns that do not.
# shellcheck disable=SC2016
load helpers

export OMP_NUM_THREADS=1 # the fits are too small to share

# table ROWS AWK-STATEMENTS: they set z, and may change y, which a predicts in part. c is a class.
table() {
    awk -v OFS=, -v rows="$1" -v state=1 '
        function uniform() { state = (state * 16807 + 12345) % 2147483647; return (state + 0.5) / 2147483647 }
        function normal() { return sqrt(-2 * log(uniform())) * cos(6.283185 * uniform()) }
        BEGIN { print "a,z,y"; uniform()
            for (i = 0; i < rows; i++) { a = normal(); y = 100 + 10 * a + 8 * normal(); c = y > 105; '"$2"'; print a, z, y } }'
}

# leaks EXPECTED AWK-STATEMENTS
leaks() {
    table 600 "$2" > in.csv
    kp study in.csv --target y --check --quiet > found.tsv
    equal "$(awk -F '\t' '$2 == "leak" { print $1 }' found.tsv | xargs)" "$1"
}

@test "a cell that one class fills is a leak, with a few strays, or with 0 for empty" {
    leaks z 'y = c; z = uniform() < (c ? 0.97 : 0.02) ? uniform() : ""'
    leaks z 'y = c; z = (c ? uniform() < 0.85 : i % 150 == 0) ? uniform() : ""'
    leaks z 'y = c; z = c && uniform() < 0.8 ? 1 + uniform() : 0'
    leaks '' 'y = c; z = uniform() < (c ? 0.8 : 0.15) ? uniform() : ""'
}

@test "a label with a few errors is a leak, and a good symptom is none" {
    leaks z 'y = c; z = i % 50 ? c : !c'
    leaks '' 'y = c; z = i % 10 ? c : !c'
}

@test "a copy in some of the rows is a leak, and a strong cause there is none" {
    leaks z 'z = i % 10 ? sprintf("%.2f", y / 20) : 0'
    leaks z 'z = uniform() < 0.4 ? y / 20 : ""'
    leaks '' 'x = normal(); y = 20 * x + a + normal() / 10; z = uniform() < 0.4 ? x : ""'
}

@test "the target rounded or in bands is a leak, and levels that lie apart are none" {
    leaks z 'z = 10 * int(y / 10 + 0.5)'
    leaks z 'z = "band" int(y / 5)'
    leaks z 'z = c ? "high" : "low"'
    leaks '' 'z = "dose" i % 3; y += 65 * (i % 3)'
    leaks '' 'z = i % 2; y += 1000 * z'
}

@test "five test rows get a binomial interval for their coverage, and no fifths" {
    table 100 'z = uniform()' > in.csv
    kp study in.csv --target y --test 0.05 --level 0.98 --models linear --out out --quiet > scores.tsv
    grep -qF 'it is 1.00 (0.57 to 1.00)' out/README.md # 5 / (5 + 1.96²)
    run ! grep fifth out/README.md
}

@test "under --weight, a share is said to be of the weight" {
    table 120 'y = c; z = 1 + i % 3' > in.csv
    kp study in.csv --target y --weight z --models logistic --out out --quiet > scores.tsv
    grep -q "right class for [0-9.]*% of the rows' weight" out/README.md
}
