# kp drift: its size and its power, its size of effect, novelty, and its part in a study.
# shellcheck disable=SC2016
load helpers
load generate

# normals SEED ROWS [STATEMENT]: six columns, which the statement may change in x[].
normals() {
    generate "$1" 'print "a", "b", "c", "d", "e", "f"
        for (i = 0; i < '"$2"'; i++) { for (d = 1; d <= 6; d++) x[d] = normal(); '"${3:-}"'; print x[1], x[2], x[3], x[4], x[5], x[6] }'
}

# mixed SEED [STATEMENT]
mixed() {
    generate "$1" 'print "n", "town", "day"
        for (i = 0; i < 150; i++) { n = rand() < 0.1 ? "" : int(exp(normal())); town = "t" int(6 * rand()); month = 1 + int(9 * rand())
            '"${2:-}"'; print n, town, sprintf("2024-%02d-%02d", month, 1 + 28 * rand()) }'
}

grouped() {
    generate "$1" 'print "id", "a", "b"; for (g = 0; g < 12; g++) { own = normal(); for (i = 0; i < 3 + g; i++) print seed "-" g, own + normal() / 3, normal() }'
}

in_time() {
    generate "$1" 'print "t", "a", "b"; a = normal(); for (i = 0; i < 200; i++) print i, a = 0.8 * a + 0.6 * normal(), normal()'
}

# found FEATURE COLUMN: from the tests on stdin.
found() {
    keep feature "$1" | values "$2"
}

# alarms TRIALS MAKER OPTION...: how many p-values are at most 0.05, and how many at most a half, between tables made alike.
alarms() {
    local trial
    for ((trial = 1; trial <= $1; trial++)); do
        "$2" $((2 * trial)) > old.tsv
        "$2" $((2 * trial + 1)) | kp drift --against old.tsv --permutations 99 --seed $trial "${@:3}"
    done | awk '$1 == "all" { low += $3 <= 0.05; half += $3 <= 0.5 } END { print low, half }'
}

# The limits are the binomial's 0.1% and 99.9% points.
@test "with no change its p-values are uniform, on numbers, gaps, categories and dates" {
    unsanitized
    read -r low half <<< "$(alarms 200 mixed)"
    between "$low" 2 21
    between "$half" 78 122
}

@test "groups and time keep it honest, where single rows would not" {
    unsanitized
    for case in 'grouped --group id' 'in_time --by-time t'; do
        read -ra words <<< "$case"
        read -r low half <<< "$(alarms 60 "${words[@]}")"
        between "$low" 0 9
        between "$half" 18 42
        read -r low half <<< "$(alarms 20 "${words[0]}" --ignore "${words[2]}")"
        between "$low" 7 20
    done
}

@test "it finds a shift of 0.35 sd in its column, and a correlation in none" {
    unsanitized
    for seed in {1..10}; do
        normals "$seed" 500 > old.tsv
        normals "10$seed" 500 'x[3] += 0.35' | kp drift --against old.tsv --permutations 199 >> shifted
        normals "10$seed" 500 'x[2] = 0.8 * x[1] + 0.6 * x[2]' | kp drift --against old.tsv --permutations 199 >> related
    done
    between "$(awk '$1 == "c" && $3 < 0.05' shifted | wc -l)" 8 10
    between "$(awk '$1 == "all" && $3 < 0.05' related | wc -l)" 8 10
    between "$(awk '$1 ~ /^[abdef]$/ && $3 < 0.05' shifted related | wc -l)" 0 4
}

@test "it finds more gaps, a new level and later dates, each in its own column" {
    mixed 1 > old.tsv
    for case in 'n:if (rand() < 0.3) n = "NA"' 'town:if (rand() < 0.2) town = "new"' 'day:month += 3'; do
        mixed 2 "${case#*:}" | is_silent kp drift --against old.tsv > out.tsv
        equal "$(awk '$3 <= 0.01 { print $1 }' out.tsv | xargs)" "all ${case%%:*}"
    done
}

# Of normals d apart whose mixture has the variance 1, the squared discrepancy is 2 (1 − exp(−d²/2s))/√s, where s = 3 − d²/2.
@test "the statistic is the discrepancy of two normals, whatever the rows or the unit" {
    for case in '20000 0.1 0.0438 0.012' '20000 1 0.42 0.015' '2000 1 0.42 0.04'; do
        read -r rows shift expected tolerance <<< "$case"
        generate 1 "print \"a\"; for (i = 0; i < $rows; i++) print exp(normal())" > old.tsv
        generate 2 "print \"a\"; for (i = 0; i < $rows; i++) print exp(normal() + $shift)" | kp drift --against old.tsv > out.tsv
        near "$(found a statistic < out.tsv)" "$expected" "$tolerance"
        equal "$(found all p < out.tsv)" 0.001
    done
}

@test "a table is like itself, and neither the columns' order nor the threads matter" {
    normals 1 1500 > old.tsv
    equal "$(kp drift --against old.tsv --input old.tsv | values statistic)" '0 0 0 0 0 0 0'
    normals 2 1500 > new.tsv
    same_output 'kp drift --against old.tsv --threads 1 < new.tsv' 'pick f e d c b a < new.tsv | kp drift --against old.tsv --threads 3' 1e-9
}

@test "novelty is uniform on rows like the old, and least on a new level, a wild value or a broken relation" {
    normals 1 4000 'x[2] = x[1] + x[2] / 10' | cut -f 1-3 | edit '{ print $0, NR == 1 ? "kind" : "k" NR % 3 }' > old.tsv
    normals 2 4000 'x[2] = x[1] + x[2] / 10' | cut -f 1-3 | edit '{ print $0, NR == 1 ? "kind" : "k" NR % 3 }' > new.tsv
    kp drift --each --against old.tsv < new.tsv > out.tsv
    cut -f 1-4 out.tsv | cmp - new.tsv
    near "$(edit 'NR > 1 { a += $5 <= 0.05; b += $5 <= 0.5 } END { print 2 * a / 4000, b / 4000 }' out.tsv)" '0.1 0.5' 0.04
    table 'a b c kind' '0 0 0 other' '0 0 9 k1' '1.5 -1.5 0 k1' '0 0 NA k1' | kp drift --each --against old.tsv > out.tsv
    near "$(values .novelty < out.tsv)" '0 0 0 0' 0.005
}

@test "a column that cannot be compared gets a warning, and tables with none get one line" {
    mixed 1 | edit '{ print $0, NR == 1 ? "note" : "old " NR }' > old.tsv
    mixed 2 > new.tsv
    says "only the old rows have column 'note'" kp drift --against old.tsv < new.tsv > /dev/null
    edit '{ print $0, NR == 1 ? "note" : "new " NR }' new.tsv | says "'note' is text that hardly repeats" kp drift --against old.tsv > out.tsv
    equal "$(values feature < out.tsv)" 'all n town day'
    edit 'NR == 5 { $1 = "<5" } 1' new.tsv | says "new rows, line 5, column 'n': '<5' is not a number" kp drift --against old.tsv > /dev/null
    sed 's/\tt1/\tT1/' new.tsv | says "'town' has both 'T1' and 't1'" kp drift --against old.tsv > /dev/null
    normals 1 9 | refuses 1 'no column in common' kp drift --against old.tsv
    refuses 1 "no column 'shop' for --group" kp drift --against old.tsv --group shop < new.tsv
    refuses 1 absent.tsv kp drift --against absent.tsv < new.tsv
    refuses 2 against kp drift < new.tsv
    table 'g a' '1 1' '2 2' > few.tsv
    says '2 old and 2 new groups are too few' kp drift --against few.tsv --group g --input few.tsv > /dev/null
}

@test "numbers that have turned into text are a great change, whichever table is the larger" {
    normals 1 100 > old.tsv
    for rows in 50 400; do
        normals 2 $rows 'x[1] = x[1] " kg"' > new.tsv
        between "$(says 'kg. is not a number' kp drift --against old.tsv < new.tsv | found a statistic)" 1 1.5
    done
    says 'kg. is not a number' kp drift --each --against old.tsv < new.tsv > /dev/null
}

@test "a column that is set aside may be in one table only" {
    normals 1 50 > both.tsv
    cut -f 1-4 both.tsv > some.tsv
    equal "$(is_silent kp drift --against both.tsv --target f --ignore e,a < some.tsv | values feature)" 'all b c d'
    equal "$(is_silent kp drift --against some.tsv --target f --ignore e < both.tsv | values feature)" 'all a b c d'
    refuses 1 "no column 'g'" kp drift --against some.tsv --ignore g < both.tsv
}

@test "rows of one time stay together, so two days against two show nothing" {
    generate 1 'print "day", "a"; for (i = 0; i < 200; i++) print int(i / 100), int(i / 100) + normal()' > old.tsv
    edit 'NR > 1 { $2 += 5 } 1' old.tsv > new.tsv
    between "$(says '2 old and 2 new times are too few' kp drift --against old.tsv --by-time day < new.tsv | found all p)" 0.25 1
}

@test "its figure puts all first, and then the clear changes" {
    table 'feature statistic p' 'all 0.3 0.001' 'noisy 0.3 0.4' 'sure 0.1 0.001' 'same 0 1' | is_silent kp plot drift --top 2 > text
    equal "$(grep -oE '[a-z]+ \(p [0-9.]+\)' text | xargs)" 'all (p 0.001) sure (p 0.001) noisy (p 0.4)'
    mixed 1 | refuses 1 'as drift writes' kp plot drift
}

@test "a study says when its test rows differ, and in which column" {
    for shift in 0 1; do
        normals 1 300 "x[3] += $shift * (i >= 200); x[6] += x[1]" | edit '{ print $0, NR == 1 ? ".set" : NR < 202 ? "train" : "test" }' > in.tsv
        kp study in.tsv --target f --models linear --out "by$shift" > /dev/null 2> "said$shift"
    done
    grep -q 'found no clear change' by0/README.md
    equal "$(grep -c differ said0)" 0
    grep -qF '**The test rows differ from the train rows** in c,' by1/README.md
    grep -q 'differ from the train rows in c$' said1
}

@test "a study with no feature but its time says that it could not compare its rows" {
    generate 1 'print "day", "y"; for (i = 0; i < 200; i++) print i, i / 50 + normal()' > in.tsv
    kp study in.tsv --target y --by-time day --models linear --out out > /dev/null
    grep -q 'could not be compared.*no column in common' out/README.md
    [[ ! -e out/stages/drift.tsv ]]
}

@test "quantities that are written as text stop it, unless they are called categories" {
    for form in '$%d' '%d kg' '08:%02d'; do
        generate 1 'print "cost"; for (i = 0; i < 300; i++) printf "'"$form"'\n", 60 * rand()' > old.tsv
        refuses 1 "column 'cost'.*look like quantities" kp drift --against old.tsv --input old.tsv
        equal "$(kp drift --against old.tsv --input old.tsv --categorical cost | keep feature cost | values p)" 1
    done
}
