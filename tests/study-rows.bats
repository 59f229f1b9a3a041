# What `kp study` finds out about a table's rows, and whether its report then holds.
# shellcheck disable=SC2016
load helpers

export OMP_NUM_THREADS=1 # the fits are too small to share

# invent SEED AWK-STATEMENTS: CSV, from a generator that is the same in every awk.
invent() {
    awk -v OFS=, -v state="$1" '
        function uniform() { state = (state * 16807 + 12345) % 2147483647; return (state + 0.5) / 2147483647 }
        function normal() { return sqrt(-2 * log(uniform())) * cos(6.283185 * uniform()) }
        function day(i) { return sprintf("%d-%02d-%02d", 2020 + int(i / 336), 1 + int(i % 336 / 28), 1 + i % 28) }
        BEGIN { uniform(); '"$2"' }'
}

# visits SEED PEOPLE: each has a level of their own, with a variance of 4/3, and is known by their age.
visits() {
    invent "$1" 'print "id,age,x,y"; for (g = 1; g <= '"$2"'; g++) { a = 20 + 60 * uniform(); u = 4 * uniform() - 2
        for (v = 0; v < 5; v++) { x = uniform(); print g, a, x, 3 * x + u + 0.1 * normal() } }'
}

shuffled() {
    awk '{ print (NR == 1 ? -1 : NR * 7919 % 10007) "\t" $0 }' | sort -n | cut -f 2-
}

# finds EXPECTED OPTION...: the columns of stdin that a study would act on, as "id:group".
finds() {
    kp study /dev/stdin --target y --check --quiet "${@:2}" > found.tsv &&
        equal "$(awk -F '\t' '$5 == "respected" || $2 == "leak" { print $1 ":" $2 }' found.tsv | xargs)" "$1"
}

study() {
    kp study "$1" --target y --out out --quiet "${@:2}" > scores.tsv
}

# scored MODEL METRIC
scored() {
    keep model "$1" < scores.tsv | keep metric "$2" | values value
}

@test "time is found as a date, a year or a day's number, in any order of the rows" {
    invent 1 'print "date,x,y"; for (i = 0; i < 200; i++) print day(i), uniform(), w += normal()' > walk.csv
    finds date:time < walk.csv
    sed 1s/date/sold/ walk.csv | shuffled | finds sold:time
    invent 2 'print "day,z,y"; for (i = 0; i < 100; i++) print i, uniform(), i + normal() / 10' | shuffled | finds day:time
    invent 3 'print "Jahr,y"; for (i = 0; i < 80; i++) print 1900 + i, i + 3 * normal()' | finds Jahr:time
    invent 4 'print "date,y"; for (i = 0; i < 300; i++) print day(i), w = 0.7 * w + normal()' | finds date:time
    invent 5 'print "date,y"; for (i = 0; i < 80; i++) print 1960 + int(i / 4) "-" substr("01040710", 1 + i % 4 * 2, 2) "-01", (i % 2 ? 5 : -5) + i / 15 + normal() / 5' | finds date:time
    finds '' --random < walk.csv
}

@test "groups are found by a number, by text, by an ignored id, and by what stands in for one" {
    visits 1 50 > in.csv
    finds id:group < in.csv
    finds id:group --ignore id < in.csv
    sed '1s/id/who/; 2,$s/^/p/' in.csv | shuffled | finds who:group
    cut -d , -f 2- in.csv | finds age:group
    invent 2 'print "patient,x,y"; for (i = 0; i < 300; i++) print "P" int(i / 2), x = uniform(), x + (i % 2 ? u : u = normal()) + normal() / 5' | finds patient:group
    invent 3 'print "plot,time,y"; for (i = 0; i < 180; i++) print int(i / 6), i % 6, (i % 6) ^ 2 + normal()' | finds plot:group
}

@test "a walk is found by a packed date, its parts, a date with gaps, or any number that it is sorted by" {
    walk() { invent 1 'print "'"$1"',x,y"; for (i = 0; i < 300; i++) print '"$2"', x = normal(), 2 * x + (w += normal())'; }
    walk v 'day(i)' | sed -E 's/^(....)-(..)-/\1\2/' | shuffled | finds v:time
    walk v '1600000000 + 86400 * i + int(9999 * uniform())' | finds v:time
    walk v '44000 + int(i / 3)' | finds v:time
    walk v 'i + uniform()' | finds v:time
    walk id i | finds id:time
    walk year,month,day '2020, 1 + int(i / 28), 1 + i % 28' | shuffled | finds year+month+day:time
    walk v '(1900 + int(i / 4)) "Q" (1 + i % 4)' | finds v:time
    walk date '(i % 5 == 4 ? "" : day(i))' > gaps.csv
    finds date:time < gaps.csv
    study gaps.csv --models linear
    equal "$(pick .set < out/stages/split.tsv | uniq | xargs)" '.set train test'
}

@test "quarters and weeks are read as their first days" {
    same_output "printf 'd\n2024Q3\n1999-Q1\n2020-W53\n2019-W01\n' | kp encode --date-format %F" \
        "printf 'd\n2024-07-01\n1999-01-01\n2020-12-28\n2018-12-31\n' | kp encode --date-format %F"
}

@test "ids are found with unequal visits, with few people and with gaps" {
    people() { invent 1 'print "'"$1"',age,x,y"; for (g = 0; g < '"$2"'; g++) { c = 100000 + int(9e5 * uniform()); a = uniform(); u = 2 * normal()
        for (v = '"$3"'; v > 0; v--) print '"$4"', a, x = normal(), x + u + normal() / 5 }'; }
    people ref 100 '-4 * log(uniform())' c | shuffled | finds ref:group
    people patient 8 30 '"K" c' | shuffled | finds patient:group
    people patient 60 5 '(g % 6 ? "K" c : "")' | finds patient:group
    people ref 15 20 '"K" c' | shuffled | finds ''
    equal "$(keep column ref < found.tsv | values finding)" matters
}

@test "a table that is sorted by a feature, a town or the target is not in time or in groups" {
    numbered() { awk '{ print (NR == 1 ? "id" : NR) "," $0 }'; }
    invent 1 'print "a,b,y"; for (i = 0; i < 300; i++) print a += uniform() / 50, b = normal(), exp(a) + b + normal() / 5' | numbered | finds ''
    invent 2 'print "a,y"; for (i = 0; i < 300; i++) print i / 50, sin(i / 50) + normal() / 20' | finds ''
    invent 3 'print "a,y"; for (i = 0; i < 200; i++) print (y += uniform()) + 40 * normal(), y' | numbered > ranked.csv
    finds '' --ignore id < ranked.csv
    invent 4 'print "town,x,y"; for (i = 0; i < 400; i++) print "T" int(i / 10), x = normal(), x + (i % 10 ? u : u = 2 * normal()) + normal()' > towns.csv
    sed 1s/town/ort/ towns.csv | shuffled | finds ''
    numbered < towns.csv | finds ''
    equal "$(keep column town < found.tsv | pick suspected finding | tail -n 1 | xargs)" 'category matters'
}

@test "independent rows raise no alarm: a birthday, a town, an age, a strong cause, an idle date or id" {
    invent 1 'print "when,town,age,y"; for (i = 0; i < 300; i++) { b = int(9000 * uniform()); t = int(12 * uniform()); a = int(40 * uniform())
        print day(b), "t" t, a, b / 1000 + t * 7 % 5 + sin(a / 5) + 0.3 * normal() }' | finds ''
    invent 2 'print "date,id,x,y"; for (i = 0; i < 300; i++) print day(i), int(i / 5), x = uniform(), x + normal()' | finds ''
    invent 3 'print "a,b,y"; for (i = 0; i < 200; i++) print a = uniform(), b = uniform(), 30 * a + b + 0.1 * normal()' | finds ''
    invent 4 'print "date,t,y"; for (i = 0; i < 200; i++) print day(i), t = exp(2 * normal()), log(t) + normal() / normal()' | finds ''
    invent 5 'print "a,b,c,y"; for (i = 0; i < 200; i++) print 5 * (i % 2) + normal(), 3.5 * (i % 2) + normal(), normal(), i % 2' | finds ''
    sed '1s/progression/y/' "$ROOT/data/diabetes.tsv" | finds ''
}

@test "the CO2 record's later years get about the promised error and coverage" {
    sed 1s/co2/y/ "$ROOT/data/co2.csv" > all.csv
    head -n 373 all.csv > old.csv
    study old.csv --models linear,gp-auto
    grep -q 'for \*\*later rows\*\*.* to 1989-12-15' out/README.md
    best=$(sed -n 's/^The recommended model is \*\*\([a-z-]*\).*/\1/p' out/README.md)
    sed 2,373d all.csv | kp from-csv | kp predict --load out/best.model | kp score --set all > new.tsv
    between "$(fact rmse < new.tsv)" 0 "2 * $(scored "$best" rmse)"
    between "$(fact coverage < new.tsv)" 0.7 1
    grep -q -- '--xlabel=date .--ylabel=mean predicted y' out/stages/plot-effect-1.cmd
}

@test "new people get the promised error, the intervals count people, and best.model has every row" {
    visits 1 70 > in.csv
    study in.csv --models linear,krr-tuned
    grep -q 'for \*\*new groups\*\*' out/README.md
    grep -q 'resampling whole groups' out/README.md
    equal "$(pick .id .set < out/stages/split.tsv | sort -u | wc -l)" 71
    near "$(scored linear rmse)" 1.16 0.2
    visits 2 100 | kp from-csv | kp predict --load out/best.model | kp score --set all > new.tsv
    near "$(fact rmse < new.tsv)" 1.16 0.15
    between "$(fact coverage < new.tsv)" 0.8 0.99
    study in.csv --models linear --random
    grep -q 'Beware.*rows with a new id' out/README.md
    kp from-csv < in.csv | kp predict --load out/best.model > refitted.tsv
    kp from-csv --target y < in.csv | kp standardize | kp linear --loss squared > whole.tsv
    agree .pred refitted.tsv whole.tsv 1e-6
}

@test "a table's own sets, folds and groups are kept, and few groups get no verdict" {
    visits 1 20 | kp from-csv | kp split --ignore id --group id --test 0.5 --folds 4 --seed 7 > in.tsv
    study in.tsv --models linear
    same_output 'pick .set .fold .by_group < in.tsv | sed s,NaN,NA,' 'pick .set .fold .by_group < out/stages/split.tsv'
    grep -q 'own `.set`.* was kept' out/README.md
    grep -q 'No verdict.*only 10 groups' out/README.md
    run ! grep -E 'clearly (better|worse)|any better|a tie' out/README.md
}

@test "a leak opens the report, with the score without it" {
    invent 1 'print "area,tax,y"; for (i = 0; i < 150; i++) { a = 100 * uniform(); p = 10 * a + 50 * normal(); print a, int(p / 5), p }' > in.csv
    study in.csv --models linear
    equal "$(sed -n 3p out/README.md)" '## A likely leak: tax'
    without=$(sed -n 's/.*Without it, the RMSE is \([0-9.]*\).*/\1/p' out/README.md)
    run ! grep 'clearly better' out/README.md
    study in.csv --models linear --ignore tax
    near "$without" "$(scored linear rmse)" 0.5
    near "$without" 50 12
    run ! grep -i leak out/README.md
}

@test "a leak may be a noisy copy, two parts, a label, or a cell that only one class fills" {
    invent 1 'print "a,fee,y"; for (i = 0; i < 200; i++) { a = uniform(); y = a + normal() / 4; print a, exp(y + normal() / 50), y }' | finds fee:leak
    invent 2 'print "x,a,b,y"; for (i = 0; i < 100; i++) print uniform(), a = uniform(), b = uniform(), a + b' | finds 'a:leak b:leak'
    invent 3 'print "x,note,y"; for (i = 0; i < 200; i++) { c = uniform() < 0.4; print uniform(), (c ? "left" : "active") i % 2, c } ' | finds note:leak
    invent 4 'print "x,refund,y"; for (i = 0; i < 200; i++) { c = uniform() < 0.4; print uniform(), (c && i % 4 ? i : ""), c }' | finds refund:leak
    invent 5 'print "x,paid,y"; for (i = 0; i < 300; i++) { c = uniform() < 0.2; print uniform(), (c ? 0 : 1 + int(99 * uniform())), c }' | finds paid:leak
}

@test "a rare class gets no verdict, and tied rows are not called fifths" {
    invent 1 'print "a,y"; for (i = 0; i < 200; i++) print (i % 3 > 0), (i % 20 ? "no" : "yes")' > in.csv
    study in.csv --models logistic
    grep -q 'No verdict.*only 3 test rows of the rarer class' out/README.md
    run ! grep -E 'clearly|fifth' out/README.md
}

@test "the baseline is the best constant for each metric, under the weights" {
    invent 1 'print "x,w,y"; for (i = 0; i < 145; i++) print uniform(), 1 + 8 * (i % 2), exp(1.3 * normal() + i % 2)' > in.csv
    study in.csv --models linear --weight w
    pick .set .w .y < out/stages/split.tsv | awk 'NR > 1 { for (k = 0; k < $2; k++) print $1, $3 }' | sort -g -k 2 |
        awk '$1 == "train" { train[++n] = $2; mean += $2 } $1 == "test" { test[++m] = $2 }
            END { for (k = 1; k <= m; k++) { d = test[k] - train[int((n + 1) / 2)]; mae += d < 0 ? -d : d; mse += (test[k] - mean / n) ^ 2 }
                print mae / m, sqrt(mse / m) }' > expected
    near "$(scored baseline mae) $(scored baseline rmse)" "$(cat expected)" 1e-3
    grep -q -- --weight=w out/stages/refit/stages/models/linear.fitted.tsv.cmd
}

@test "the report prints years plainly, lists text as left out, and keeps every new row" {
    invent 1 'print "x,remark,y"; for (i = 0; i < 61; i++) print i % 31 / 7, "case_" i, 1960 + i * 7 % 61; print "total,,"' > in.csv
    study in.csv --models linear --skip-footer 1 --delimiter ,
    grep -q 'runs from 19[0-9][0-9] to 20' out/README.md
    grep -q 'Left out.*: remark\.' out/README.md
    run ! grep -E '^\| remark|[12],[90][0-9][0-9]|-0\.0+([^0-9]|$)' out/README.md
    equal "$(grep '^kp ' out/README.md)" 'kp from-csv --delimiter=, < new.csv | kp predict --load best.model'
    refuses 1 'left out for being ids.*: remark;' kp study in.csv --target y --ignore x --skip-footer 1 --out out
    refuses 2 "'forest' is not among.*: linear, krr-tuned" kp study in.csv --target y --skip-footer 1 --models forest --ignore remark --quiet --out out
    printf 'Sales\n\nx,y\n' | cat - <(seq 40 | sed 's/.*/&,&/; 30s/^30/thirty/') > titled.csv
    refuses 1 'line 33' kp study titled.csv --target y --skip 2 --out out
}

@test "a column is reported as left out though another's name starts as its indicators would" {
    invent 1 'print "note,note=long,y"; for (i = 0; i < 60; i++) print "case_" i, i % 2, i % 2 + normal()' > in.csv
    study in.csv --models linear
    grep -q 'Left out.*: note\.' out/README.md
}

@test "a hidden file, an edited report or a full disk leaves the last study as it was" {
    kp synth sine --rows 40 | pick x1 .y=y > in.tsv
    says 'gam could not be fitted: it ran out of' kp study in.tsv --target y --models linear,gam --minutes 1e-9 --out out > /dev/null
    cp -r out copy
    touch out/plots/.mine
    refuses 1 "'plots/.mine' that no study made" kp study in.tsv --target y --out out
    rm out/plots/.mine
    run -1 bash -c 'kp study in.tsv --target y --models gam --out out > /dev/full'
    diff -r out copy
    # The previous release's list has no checksums. A study gets past it, and as far as the target.
    rm copy/tested.model && sed -i -E '1s/, unless.*/:/; s/\t.*//' copy/stages/study.txt
    refuses 1 "nearest name is 'y'" kp study in.tsv --target yy --out copy
    touch -d tomorrow copy/report.html
    refuses 1 "'report.html' that was edited" kp study in.tsv --target y --out copy
    echo 'My remark.' >> out/README.md
    refuses 1 "'README.md' that was edited" kp study in.tsv --target y --out out
}
