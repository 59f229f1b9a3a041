load helpers

# COUNT calib rows whose errors are 1 to COUNT, and a test row.
errors() {
    table '.y .pred .set' && seq "$1" | sed 's/$/\t0\tcalib/' && table '5 100 test'
}

@test "the half-width is the ceil((n + 1) level)-th smallest error, with the level as typed" {
    for case in '9 0.9 9' '19 0.9 18' '20 0.9 19' '99 0.07 7' '10 0.5 6'; do
        read -r rows level rank <<< "$case"
        errors "$rows" | kp conformal --level "$level" | keep .set test > out.tsv
        equal "$(values .low < out.tsv) $(values .high < out.tsv)" "$((100 - rank)) $((100 + rank))"
    done
    errors 8 | refuses 1 '8 calib rows are too few.*needs 9;' kp conformal --save model
    errors 18 | refuses 1 'needs 19;' kp conformal --level 0.95
    [ ! -e model ]
}

@test "an .sd scales it, out of fold too, and calib rows come before .cv" {
    table '.y .pred .sd .set' '1 0 1 calib' '4 0 2 calib' '9 0 3 calib' '0 10 5 test' | kp conformal --level 0.5 > out.tsv
    equal "$(values .high < out.tsv)" '2 4 6 20'
    table '.y .pred .cv .sd .cv_sd .set' '1 1 0 7 1 train' '4 4 0 7 2 train' '9 9 0 7 3 train' '0 10 NaN 5 NaN test' > in.tsv
    equal "$(kp conformal --level 0.5 < in.tsv | values .low)" '-13 -10 -5 0'
    equal "$({ cat in.tsv && table '3 0 NaN 1 NaN calib'; } | kp conformal --level 0.5 | keep .set test | values .low)" -5
    quantities | kp gp --cv 3 | kp conformal --report fit.tsv > /dev/null
    equal "$(fact score < fit.tsv) $(fact source < fit.tsv)" 'error/sd cv'
    quantities | kp linear | refuses 1 'in-sample errors.*--calib' kp conformal
}

@test "a set has the classes whose probability is high enough" {
    table '.y .pred .prob .set' 'y 1 0.875 calib' 'n 1 0.25 calib' 'y 1 0.375 calib' 'y 1 0.75 test' 'y 1 0.5 test' 'n 1 0.125 test' > in.tsv
    kp conformal --level 0.75 < in.tsv > out.tsv
    equal "$(keep .set test < out.tsv | cut -f 5- | xargs)" '.in=n .in=y 0 1 1 1 1 0'
    near "$(kp score < out.tsv 2> /dev/null | keep metric 'coverage|set_size' | values value)" '1 1.33333' 1e-5
    # At this level a class needs 0.75, and the row that has none gets the likelier.
    equal "$(sed '$s/0.125/0.375/' in.tsv | kp conformal --level 0.5 | sed -n '$p' | cut -f 5- | xargs)" '1 0'
    three_classes | kp svm --cv 3 | refuses 1 'platt' kp conformal
}

@test "over many splits, the mean coverage is the rank's share of n + 1" {
    kp synth friedman --rows 400 | kp linear > fitted.tsv
    for seed in $(seq 40); do
        kp split --seed "$seed" --test 0.5 --calib 0.0475 --keep-predictions < fitted.tsv | kp conformal --level 0.8 | kp score | fact coverage
    done > coverages
    # 16/20, whose standard error over 40 splits is 0.015
    near "$(awk '{ total += $1 } END { print total / NR }' coverages)" 0.8 0.04
}

@test "a saved one gives the same columns, and a test row's target changes nothing" {
    for case in 'quantities gp' 'classes svm' 'three_classes linear --loss logistic'; do
        read -ra words <<< "$case"
        "${words[0]}" | kp "${words[@]:1}" --cv 3 > in.tsv
        kp conformal --save model < in.tsv > out.tsv
        kp conformal --load model < in.tsv | cmp - out.tsv
        awk -F '\t' -v OFS='\t' 'NR == 1 { for (y = 1; $y != ".y"; y++); } /\ttest\t/ { $y = "other" } 1' in.tsv |
            kp conformal --save again > /dev/null
        cmp model again
    done
}

@test "a later learner drops the interval, but never a user's own low and high" {
    equal "$(quantities | kp linear --cv 2 | kp conformal | kp krr | sed -n 1p | cut -f 8-)" .pred
    quantities | sed '1s/x1/low/; 1s/x2/high/' | kp linear --ignore low,high | kp krr --cv 2 > out.tsv
    equal "$(sed -n 1p out.tsv | cut -f 1-2 | xargs)" '.low .high'
    equal "$(says 'not its interval' kp score < out.tsv | values metric)" 'n rmse mae r2'
    refuses 1 'of its own' kp conformal < out.tsv
}
