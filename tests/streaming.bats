# Tables too long to hold: split, standardize, krr --centers and score work on projections of them.
load helpers

TOOLS=(split standardize 'krr --centers 20' score)

# A carried column makes 5,000 rows longer than the 16 MiB that are held whole.
padded() {
    awk -v pad="$(printf %05000d 0)" '{ print (NF == 0 ? "" : (NR == 1 ? ".pad" : pad) "\t" $0) }' "$@"
}

full() { (trap '' XFSZ && ulimit -f 100 && exec "$@"); } # as if on a full disk

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    "$KP_BUILD/bin/kp" synth friedman --rows 5000 | "$KP_BUILD/bin/kp" split | "$KP_BUILD/bin/kp" linear |
        awk -F '\t' -v OFS='\t' '
            NR == 1 { print $0, "Town", "w", ".kind"; next }
            NR == 4500 { $2 = 1e9 }
            NR == 4600 { $11 = "NA" }
            NR == 4000 { print "" }
            { print $0, NR % 37, (NR + 1) % 3, ($1 > 0.4 ? "high" : "low") }' > short.tsv
    padded short.tsv > long.tsv
}

# as_if_short TOOL OPTION...: from a file and from a pipe, with the same warnings and model.
as_if_short() {
    local short=${SHORT:-$BATS_FILE_TMPDIR/short.tsv} long=${LONG:-$BATS_FILE_TMPDIR/long.tsv}
    : > model
    kp "$@" < "$short" 2> short.err > short.out
    mv model short.model && : > model
    kp "$@" < "$long" 2> long.err > long.out
    kp "$@" < <(cat "$long") 2> /dev/null | cmp - long.out
    if [[ $1 == score ]]; then cmp short.out long.out; else padded short.out | cmp - long.out; fi
    diff short.err long.err
    diff short.model model
}

@test "split gives a long table what it gives a short one" {
    as_if_short split --seed 1
    grep -q 'dropped the predictions' long.err
    as_if_short split --folds 3 --calib 0.1 --keep x1 --ignore x2,w
    as_if_short split --group town --keep-predictions
    as_if_short split --by-time x3 --test 0.2
}

@test "so does standardize" {
    as_if_short standardize --save model
    grep -q "line 4501, column 'x2'" long.err
    as_if_short standardize --method rank --ignore Town --save model
}

@test "so does krr on centres" {
    as_if_short krr --centers 30 --gamma 0.1 --weight w --save model
    grep -q "line 4501, column 'x2'" long.err
    as_if_short krr --centers 30 --gamma 0.1 --as second --ignore x2 --save model
    as_if_short krr --centers 30 --gamma 0.1,0.2 --lambda 0.1,1 --ignore x2 --save model
    as_if_short krr --centers 30 --gamma 0.1 --cv 3 --ignore x2 --grid model
    for size in short long; do
        kp krr --centers 30 --ignore x2 < "$BATS_FILE_TMPDIR/$size.tsv" > $size.out
    done
    agree .pred short.out long.out 1e-6
}

@test "and with given folds, copied rows and a fit that fails" {
    SHORT=copies.tsv LONG=long-copies.tsv
    kp synth friedman --rows 2500 | awk 'NR > 1 { print } 1' | kp split --folds 3 > $SHORT
    padded $SHORT > $LONG
    as_if_short krr --centers 20 --gamma 0.1 --cv 4
    grep -q 'copies of a row in another fold' long.err
    grep -q "the 3 folds of column '.fold'" long.err
    as_if_short krr --centers 20 --kernel poly --gamma 1,1e200
    grep -q '1 of the 2 combinations' long.err
}

@test "and with the weights and the groups that an earlier tool left" {
    SHORT=left.tsv LONG=long-left.tsv
    kp synth friedman --rows 3500 | awk -v OFS='\t' 'NR > 1 { $2 = NR % 50 } 1' |
        kp split --group x2 | kp linear --weight x1 > $SHORT
    padded $SHORT > $LONG
    as_if_short krr --centers 20 --gamma 0.1
    as_if_short split --group .by_group --seed 1
}

@test "so does score" {
    as_if_short score --by town --set train
    as_if_short score --ci --resamples 20 --against "$BATS_FILE_TMPDIR/short.tsv"
}

@test "and so do they all with labels" {
    SHORT=labels.tsv LONG=long-labels.tsv
    cut -f 1,3,16 "$BATS_FILE_TMPDIR/short.tsv" | sed '1s/\.kind/kind/' > $SHORT
    padded $SHORT > $LONG
    as_if_short split --target kind --stratify
    as_if_short standardize --target kind --positive high --save model
    as_if_short krr --target kind --positive high --signed --centers 20 --gamma 1 --save model
    kp split --target kind < $SHORT | kp linear --loss logistic --cv 2 --as a > fitted.tsv
    SHORT=fitted.tsv
    padded $SHORT > $LONG
    as_if_short score --of a --by .prob --curve confusion
    as_if_short score --of a --cv
}

@test "score keeps what it reads of each learner, and what tells the task" {
    SHORT=many.tsv LONG=long-many.tsv
    kp synth friedman --rows 4000 | awk -F '\t' -v OFS='\t' '{ print $1, $2, (NR == 1 ? ".y" : "c" int(3 * $1)) }' |
        kp split --calib 0.2 | kp svm --cv 2 --as a | kp linear --cv 2 | kp conformal > $SHORT
    padded $SHORT > $LONG
    as_if_short score --set calib
    as_if_short score --cv --by x1 --curve confusion
    as_if_short score --of a --by cv --set train
    as_if_short score --of a --cv --by score=c1 --curve confusion
    # Only a train row shows that these are scores, and not the shares of many classes.
    awk 'BEGIN { print ".y\t.set\t.pred\t.class"
        for (i = 0; i < 4000; i++) print i % 2 "\t" (i < 9 ? "train\t-1" : "test\t" i % 5) "\t" i % 2 }' > $SHORT
    padded $SHORT > $LONG
    as_if_short score
    grep -q '^auc' long.out
}

@test "score reads a long table's quantiles and means" {
    SHORT=quantiles.tsv LONG=long-quantiles.tsv
    awk -v OFS='\t' 'BEGIN { print ".y", ".set", ".pred", ".q=0.2", ".q=0.8", ".mean", ".cv", ".cv_q=0.8", ".cv_mean"
        for (i = 0; i < 4000; i++) print i % 7, i % 3 ? "train" : "test", 3, i % 2, 5, i % 5, 2, i % 3 ? 4 : "NaN", 3 }' > $SHORT
    padded $SHORT > $LONG
    as_if_short score --cost-ratio 4
    as_if_short score --cv --curve quantiles
}

@test "score reads a long table's classes a part at a time, and names a bad cell's line" {
    SHORT=many.tsv LONG=long-many.tsv
    kp synth friedman --rows 6000 | awk -F '\t' -v OFS='\t' '{ print $1 + $3 / 3, $2, (NR == 1 ? ".y" : "c" int(4 * $1)) }' |
        sed '1s/^0/x1/; 5000s/c.$/NA/' | kp split --calib 0.2 | kp linear | kp conformal > $SHORT
    padded $SHORT > $LONG
    as_if_short score --ci --resamples 20
    grep -q '^top2' long.out
    grep -q '^set_size' long.out
    as_if_short score --curve coverage --by .in=c2
    with_last() { # COLUMN VALUE
        awk -F '\t' -v OFS='\t' -v name="$1" -v value="$2" '
            NR == 1 { for (c = 1; c <= NF; c++) at[$c] = c }
            NR == 6001 { $at[".set"] = "test"; $at[name] = value } 1' $LONG
    }
    with_last .prob=c1 1.5 | refuses 1 "line 6001, column '.prob=c1': '1.5' is not a probability" kp score
    with_last .in=c3 maybe | refuses 1 "line 6001, column '.in=c3': 'maybe'" kp score
    refuses 1 'cannot write a temporary file in TMPDIR' full kp score < $LONG
}

@test "score's memory does not grow with the classes" {
    unsanitized
    classes() {
        awk -v k="$1" 'BEGIN { printf ".y\t.class"
            for (c = 0; c < k; c++) { printf "\t.prob=%d\t.in=%d", c, c; rest = rest sprintf("\t%.30f\t1", 1 / k) }
            for (i = 0; i < 200000; i++) printf "\n%d\t0%s", i % k, rest }'
    }
    few=$(peak_kilobytes kp score < <(classes 3)) many=$(peak_kilobytes kp score < <(classes 20))
    between "$many" 0 $((few + 12000)) # holding the further cells would take 80 MB
}

@test "score holds neither other learners' columns nor the predictions of other rows" {
    unsanitized
    wide() { # ROWS, of which 1 in 100 is scored
        awk -v rows="$1" -v OFS='\t' -v zeros="$(printf %0300d 0)" 'BEGIN {
            print ".y", ".set", ".pred", ".sd", ".cv", ".a.pred"
            for (i = 0; i < rows; i++) print i % 7, (i % 100 ? "train" : "test"), (x = i "." zeros), x, x, x }'
    }
    few=$(peak_kilobytes kp score < <(wide 20000)) many=$(peak_kilobytes kp score < <(wide 100000))
    between "$many" 0 $((few + 12000)) # each column's further text is 24 MB
}

@test "a late fault in a long table prints nothing" {
    sed '$s/\t[^\t]*$//' "$BATS_FILE_TMPDIR/long.tsv" > ragged.tsv
    for tool in "${TOOLS[@]}"; do
        # shellcheck disable=SC2086
        refuses 1 'line 5002.*the row ends' kp $tool < ragged.tsv
    done
    with_last_row() { sed "\$s/\t[^\t]*/\t$1/; \$s/train\|test/$2/" "$BATS_FILE_TMPDIR/long.tsv"; }
    with_last_row oops test | refuses 1 "line 5002, column 'x1'" kp krr --centers 20
    with_last_row 1e308 test | refuses 1 "line 5002, column 'x1'.*too far" kp standardize --ignore x2
    with_last_row 1e200 train | sed 4601d | refuses 1 'kernel overflows' kp krr --centers 20 --kernel linear
}

@test "a full or missing TMPDIR is one line, and matters only to a long table" {
    refuses 1 'cannot write a temporary file in TMPDIR' full kp split < <(cat "$BATS_FILE_TMPDIR/long.tsv")
    refuses 1 'cannot write a temporary file in TMPDIR' full kp standardize < "$BATS_FILE_TMPDIR/long.tsv"
    TMPDIR=$PWD/none refuses 1 'set TMPDIR' kp krr --centers 20 < "$BATS_FILE_TMPDIR/long.tsv"
    TMPDIR=$PWD/none kp standardize < <(cat "$BATS_FILE_TMPDIR/short.tsv") > /dev/null
    TMPDIR=$PWD/none kp score < <(cat "$BATS_FILE_TMPDIR/long.tsv") > /dev/null
}

@test "a file that changes between the passes is refused" {
    cp "$BATS_FILE_TMPDIR/long.tsv" in.tsv
    { kp split --input in.tsv 2> err || echo $? > status; } | { head -c 1 > /dev/null && echo >> in.tsv && cat > /dev/null; }
    equal "$(cat status)" 1
    grep -q 'in.tsv changed while' err
}

@test "memory grows by only a few numbers a row" {
    unsanitized
    kp synth friedman --rows 100000 | kp split | kp linear > short.tsv
    { cat short.tsv && for _ in 1 2; do tail -n +2 short.tsv; done; } > long.tsv
    for tool in "${TOOLS[@]}" 'krr --centers 20 --lambda 0.1,1'; do
        # shellcheck disable=SC2086
        short=$(peak_kilobytes kp $tool < short.tsv) long=$(peak_kilobytes kp $tool < <(cat long.tsv))
        between "$long" 0 $((short + 25000)) # holding the further rows would take 60 MB
    done
}

@test "score takes three million rows of decisions in 0.3 GB" {
    unsanitized
    decided() {
        awk 'BEGIN { print ".y\t.set\t.pred\t.prob\t.class"
            for (i = 0; i < 3000000; i++)
                if (i % 10 >= 3) print "no\ttrain\t-1\t0.25\tno"
                else printf "%s\ttest\t%.17g\t%.17g\t%s\n", (i % 7 ? "no" : "yes"), (p = rand()) - 0.5, p, (p < 0.5 ? "no" : "yes") }'
    }
    between "$(peak_kilobytes kp score < <(decided))" 0 292000
}
