load helpers

# members DATA: a table with two cross-validated learners, a and b.
members() {
    case $1 in
    quantities) quantities 90 | kp gp --fixed --cv 3 --as a | kp linear --cv 3 --as b ;;
    classes) classes 90 | kp svm --cv 3 --as a | kp linear --cv 3 --as b ;;
    three_classes) three_classes | kp linear --lambda 0.1 --cv 3 --as a | kp linear --lambda 0.001 --cv 3 --as b ;;
    esac
}

@test "the weights meet their optimality conditions" {
    unit stacking
}

@test "two learners of values get the closed form's weights, and a band that holds out of fold" {
    members quantities | kp blend --report fit.tsv > out.tsv
    keep .set train < out.tsv | pick .y .a.cv .b.cv .a.cv_sd .cv > train.tsv
    w=$(awk -v OFMT=%.17g 'NR > 1 { n++; a += ($1 - $2) ^ 2; b += ($1 - $3) ^ 2; ab += ($1 - $2) * ($1 - $3) }
        END { prior = 8 * (a < b ? a : b) / n; print (b + prior - ab) / (a + b + 2 * prior - 2 * ab) }' train.tsv)
    between "$w" 0.05 0.95
    near "$(fact weight:a < fit.tsv)" "$w" 1e-6
    scale=$(fact sd_scale < fit.tsv)
    near "$(pick .pred .sd < out.tsv | tail -n +2)" \
        "$(pick .a.pred .b.pred .a.sd < out.tsv | awk -v w="$w" -v s="$scale" 'NR > 1 { print w * $1 + (1 - w) * $2, s * $3 }')" 1e-3
    # Of 63 rows, the band holds 0.95 × 64, rounded up.
    equal "$(awk -v s="$scale" 'NR > 1 { held += ($1 - $5) ^ 2 <= (1.959964 * s * $4) ^ 2 } END { print held, NR - 1 }' train.tsv)" '61 63'
}

@test "a blend writes a learner's columns, ignores the test rows, and loads" {
    for case in 'quantities .pred .cv .sd .cv_sd' 'classes .pred .cv .prob' 'three_classes .pred .cv .class .prob=low .prob=mid .prob=top .cv_prob=low .cv_prob=mid .cv_prob=top'; do
        members "${case%% *}" > in.tsv
        kp blend --save model < in.tsv > out.tsv
        equal "$(sed -n 1p out.tsv)" "$(sed -n 1p in.tsv)"$'\t'"$(table "${case#* }")"
        kp score < out.tsv > fitted.tsv
        kp blend --load model < in.tsv | kp score | cmp - fitted.tsv
        awk -F '\t' -v OFS='\t' 'NR == 1 { for (c = 1; c <= NF; c++) at[$c] = c }
            $at[".set"] == "test" { $at[".y"] = "NA"; $at[".a.pred"] = 1e6 } 1' in.tsv | kp blend --save blanked > /dev/null
        cmp model blanked
    done
}

@test "scores in any unit become probabilities, and noise gets little weight" {
    kp synth blobs --rows 3000 | awk -v OFS='\t' '
        NR == 1 { print ".y", ".eta", ".a.pred", ".a.cv", ".b.pred", ".b.cv"; next }
        { f = 500 + 100 * log($NF / (1 - $NF)); print $(NF - 1), $NF, f, f, sin(NR), sin(NR) }' > in.tsv
    kp blend --report fit.tsv < in.tsv > out.tsv
    near "$(fact weight:a < fit.tsv)" 0.01 0.001
    near "$(fact weight:b < fit.tsv)" 0 0.1
    near "$(values .prob < out.tsv)" "$(values .eta < out.tsv)" 0.06
    kp platt < out.tsv > /dev/null
}

@test "learners that are never wrong, or are the same, or are sure of a wrong class, give a sound blend" {
    table '.y .a.pred .a.cv .b.pred .b.cv' '1 1 1 2 2' '2 2 2 0 0' '3 3 3 3 3' | kp blend > out.tsv
    near "$(values .pred < out.tsv)" '1 2 3' 1e-12
    table '.y .a.pred .a.cv .b.pred .b.cv' '1 2 2 2 2' '2 0 0 0 0' '3 3 3 3 3' | kp blend --report fit.tsv > /dev/null
    near "$(fact weight:a < fit.tsv)" 0.5 1e-9
    table '.y .a.pred .a.cv .a.prob .a.cv_prob' 'n -1 -1 0 0' 'y 1 1 1 1' 'y 1 1 1 1' 'n -1 -1 0 0' > sure.tsv
    near "$(kp blend < sure.tsv | values .prob)" '0.1 0.9 0.9 0.1' 1e-6
    near "$({ cat sure.tsv && table 'n 1 1 1 1'; } | kp blend | values .prob)" '0.0833 0.6389 0.6389 0.0833 0.6389' 1e-4
}

@test "one --positive serves every learner, and saved stages chain on new rows" {
    classes 90 | sed 's/\t-1\t/\tno\t/; s/\t0\t/\tno\t/; s/\t1\t/\tyes\t/' > in.tsv
    kp svm --positive no --cv 3 --as a --save a < in.tsv | kp linear --positive no --cv 3 --as b --save b | kp blend --save c > out.tsv
    pick x2 x1 < in.tsv | kp svm --load a | kp linear --load b | kp blend --load c > new.tsv
    agree .prob out.tsv new.tsv 0
    cat a b c > abc
    kp predict --load abc < in.tsv > chained.tsv
    agree .prob out.tsv chained.tsv 0
    kp svm --load a < in.tsv 2> /dev/null | refuses 1 "no column '.b.pred'" kp blend --load c
    kp svm --as b < out.tsv 2> /dev/null | refuses 1 "'b' gives .pred alone, but gave .prob" kp blend --load c
    kp svm --cv 3 --as a < in.tsv | kp linear --positive no --cv 3 --as b | refuses 1 "'a' ranks.*backwards.*--positive once" kp blend
}

@test "learners that cannot be blended are refused, and --of leaves them out" {
    members classes > two.tsv
    classes 90 | kp svm | refuses 1 'nothing to blend.*--as' kp blend
    kp linear --as c < two.tsv > more.tsv
    refuses 1 "no column '.c.cv'.*--cv" kp blend < more.tsv
    same_output 'kp blend --of a,b < more.tsv | pick .prob' 'kp blend < two.tsv | pick .prob'
    refuses 1 "no column '.d.pred'" kp blend --of a,d < more.tsv
    kp split --seed 1 --keep-predictions < two.tsv | refuses 1 "test row.*'a'.*stale" kp blend
    three_classes | sed 's/low/1/; s/mid/2/; s/top/3/' | kp linear --loss logistic --lambda 0.1 --cv 2 --as a > many.tsv
    kp svm --cv 2 --as b < many.tsv | refuses 1 "'b' has no columns.*probabilities" kp blend
    kp krr --cv 2 --as b < many.tsv > mixed.tsv
    refuses 1 "'b' predicts one number, but the blend is of more than two" kp blend < mixed.tsv
    refuses 1 "'a' predicts more than two classes, but the blend is of values" kp blend --of b,a < mixed.tsv
    sed '1s/prob=3/prob=4/g' many.tsv | refuses 1 "labels.*not the blend's 3" kp blend
}
