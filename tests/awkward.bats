# Input that could give a wrong fit in silence, with the right answers.
# shellcheck disable=SC2016
load helpers

@test "gp with the linear kernel ends where ridge regression does" {
    kp synth friedman --rows 120 --features 5 --seed 4 | kp split | kp standardize > in.tsv
    kp gp --kernel linear --report report.tsv < in.tsv > gp.tsv
    near "$(kp score < gp.tsv | fact rmse)" 2.59 0.05
    kp linear --lambda "$(awk "BEGIN { printf \"%.17g\", $(fact lambda < report.tsv) / 84 }")" < in.tsv > ridge.tsv
    agree .pred gp.tsv ridge.tsv 1e-9
}

@test "gp finds a wave that is fine beside the range" {
    for rows in 600 2000; do
        { table 'x .y' && seq 0 $((rows - 1)) | edit '{ print $1, sin(0.785 * $1) }'; } | kp split | kp gp 2> err | kp score > scores.tsv
        between "$(fact r2 < scores.tsv)" 0.99 1
        equal "$(cat err)" ''
    done
}

@test "gp is not ruined by a far value, or by copies of the rows" {
    kp synth sine --rows 200 | kp split > in.tsv
    for change in '$3 == "train" && !done++ { $1 = 999999 } 1' '$3 == "train" && !done++ { $1 = 1e15 } 1' '$3 == "train"; 1' \
        '1; $3 == "train" { $2 = sprintf("%.3f", $2); print }' '1; $3 == "train" { $1 += 1e-9; print }'; do
        edit "$change" in.tsv | kp gp | kp score > scores.tsv
        between "$(fact r2 < scores.tsv)" 0.9 0.93
        between "$(fact coverage95 < scores.tsv)" 0.9 0.99
    done
}

@test "repeated measurements are not taken for copies" {
    { table 'x .y' && seq 200 | edit '{ print $1 % 4, $1 % 4 + ($1 % 40 < 4) }'; } | kp gp --report report.tsv 2> err > /dev/null
    equal "$(cat err)" ''
    near "$(fact noise < report.tsv)" 0.0682 0.002 # 0.09 within each x, of a variance of 1.34
}

@test "a search that ends with all noise says so" {
    kp synth sine --rows 200 --noise 100 | says 'nothing but noise' kp gp > /dev/null
    kp synth blobs --rows 100 --noise 1000 | says 'nothing but noise' kp gp --classify > /dev/null
}

@test "the optimiser calls a point converged only if the slope is level there" {
    unit minima
}

@test "with more features than rows, least squares has the least norm" {
    near "$(kp synth friedman --rows 150 --features 200 | kp split | kp linear | kp score | fact r2)" 0.064 0.0005
    table 'a b .y' '0 0 0' '1 2 5' | kp linear --loss squared --report report.tsv > /dev/null
    near "$(fact weight:a < report.tsv) $(fact weight:b < report.tsv)" '1 2' 1e-12
}

@test "an unseen level is predicted as the mean of the levels" {
    table 'c .y .set' 'a 10 train' 'b 20 train' 'c 90 train' 'd 0 test' | kp encode | kp linear > out.tsv
    near "$(values .pred < out.tsv)" '10 20 90 40' 1e-10
}

@test "linear fits see a small difference between two large features" {
    table 'start end .y' '1700000000 1700000005 5' '1800000000 1800000001 1' '1900000000 1900000009 9' '2000000000 2000000002 2' > in.tsv
    near "$(kp linear < in.tsv | values .pred)" '5 1 9 2' 1e-5
    classes | edit 'NR > 1 { $2 += $1 * 1e8; $1 *= 1e8 } 1' | kp linear --lambda 0 > mixed.tsv
    classes | kp linear --lambda 0 > plain.tsv
    agree .pred mixed.tsv plain.tsv 1e-5
}

@test "a far row on its right side leaves the optimum as it is without that row" {
    kp synth moons --rows 2000 > in.tsv
    for far in 999999 999999999999 1e30; do
        edit -v far=$far 'NR > 1 && $3 == 1 && !done++ { $1 = far } 1' in.tsv > far.tsv
        for expected in 'logistic 0.3077' 'hinge 0.3148' 'squared-hinge 0.3831'; do
            kp linear --loss "${expected% *}" --report report.tsv < far.tsv > /dev/null
            near "$(fact objective < report.tsv)" "${expected#* }" 1e-4
        done
    done
    three_classes > in.tsv
    edit '$6 == "top" && !done++ { $4 = 1e12 } 1' in.tsv | kp linear | keep .set test > far.tsv
    edit '$6 == "top" && !done++ { $7 = "spare" } 1' in.tsv | kp linear | keep .set test > without.tsv
    agree .pred far.tsv without.tsv 1e-6
}

@test "separable classes with no penalty get a warning, and others none" {
    table 'x .y' '1 0' '2 0' '3 1' '4 1' > whole.tsv
    for loss in logistic hinge squared-hinge; do says separable kp linear --loss $loss --lambda 0 < whole.tsv > /dev/null; done
    table 'x .y' '0 0' '0 1' '0 0' '1 1' '1 1' | says separable kp linear --lambda 0 > /dev/null
    three_classes | says separable kp linear --lambda 0 > /dev/null
    classes | is_silent kp linear --lambda 0 > /dev/null
}

@test "the linear kernel's svm and svr do not depend on the origin, saved or not" {
    classes > near.tsv
    edit 'NR > 1 { $1 += 1e9 } 1' near.tsv > far.tsv
    for tool in svm svr; do
        kp $tool --kernel linear --tolerance 1e-7 < near.tsv > a.tsv
        kp $tool --kernel linear --tolerance 1e-7 --save model < far.tsv > b.tsv
        agree .pred a.tsv b.tsv 1e-4
        kp $tool --load model < far.tsv | cmp - b.tsv
    done
}

@test "svr names the setting that does not suit the target's scale" {
    quantities > in.tsv
    edit 'NR > 1 { $6 *= 1e-4 } 1' in.tsv | says "lower --tolerance" kp svr --cost 1e-4 --epsilon 1e-5 > /dev/null
    edit 'NR > 1 { $6 *= 1e-3 } 1' in.tsv | says "lower --epsilon" kp svr > /dev/null
    edit 'NR > 1 { $6 *= 1e3 } 1' in.tsv | says "raise --cost" kp svr > /dev/null
}

@test "pegasos says when it may be far from the optimum, and its bound is one" {
    kp split --target diagnosis < "$ROOT/data/breast-cancer.tsv" | kp standardize > in.tsv
    says 'optimum may be as low as' kp pegasos < in.tsv > /dev/null
    kp linear --loss hinge --lambda 1e-4 --report exact.tsv < in.tsv > /dev/null
    between "$(sed -E 's/.*as low as ([^;]*);.*/\1/' said.err)" 1e-5 "$(fact objective < exact.tsv)"
    is_silent kp pegasos --lambda 0.1 < in.tsv > /dev/null
    kp synth blobs | edit 'NR > 1 { $1 *= 1e6 } 1' > wide.tsv
    says 'optimum may be as low as' kp pegasos --epochs 5 < wide.tsv > /dev/null
    kp linear --loss hinge --lambda 1e-4 --report exact.tsv < wide.tsv > /dev/null
    between "$(sed -E 's/.*as low as ([^;]*);.*/\1/' said.err)" 0 "$(fact objective < exact.tsv)"
}

@test "a class with no weight is named" {
    three_classes | edit '{ print $0, NR == 1 ? ".w" : $6 != "mid" }' | says "class 'mid' has the weight 0" kp svm --weight w > /dev/null
    table 'x .y .w' '1 a 1' '2 b 0' | refuses 1 "class 'b' has the weight 0" kp svm --weight w
}

@test "a list that tunes nothing gets a warning, and a best value at an edge a note" {
    classes > in.tsv
    says 'gamma makes no difference' kp svm --kernel linear --gamma 0.1,1 < in.tsv > /dev/null
    quantities 80 | says 'without --fixed.*tunes nothing' kp gp --noise 0.1,1 > /dev/null
    quantities | says 'best --lambda, 10, is at the edge.*smaller' kp krr --lambda 10,20,30 > /dev/null
    quantities | is_silent kp krr --lambda 1e-9,0.01,30 --gamma 0.3 > /dev/null
}

@test "wide fits agree with the same fits made tall by repeating the rows" {
    kp synth friedman --rows 40 --features 60 | edit 'NR > 1 { $61 = $61 > 14 } 1' > wide.tsv
    edit '1; NR > 1; NR > 1' wide.tsv > tall.tsv
    for loss in logistic hinge; do
        near "$(kp linear --loss $loss --lambda 0.1 < wide.tsv | values .pred)" \
            "$(kp linear --loss $loss --lambda 0.1 < tall.tsv | awk 'NR == 1 || NR % 3 == 0' | values .pred)" 1e-6
    done
    unit hessian
}

@test "memory grows no faster than the job" {
    unsanitized
    kp synth friedman --rows 100 --features 5000 | edit 'NR > 1 { $NF = $NF > 14 } 1' > wide.tsv
    between "$(peak_kilobytes kp linear --input wide.tsv)" 1000 80000
    kp synth friedman --rows 100 --features 200 > wide.tsv
    between "$(peak_kilobytes kp gam --input wide.tsv)" 1000 60000
    kp synth friedman --rows 3000 --features 20 | edit 'NR > 1 { $NF = "c" int($1 * 100) } 1' > many.tsv
    between "$(peak_kilobytes kp linear --input many.tsv)" 1000 45000
    kp synth friedman --rows 1500 --features 5 | edit 'NR > 1 { $NF = "c" NR % 256 } 1' > many.tsv
    between "$(peak_kilobytes kp svm --input many.tsv)" 1000 60000
}

@test "a grid of krr takes no more memory than its check asks for" {
    unsanitized
    kp synth friedman --rows 4000 | kp standardize > in.tsv
    grid=(kp krr --kernel matern52 --gamma 0.02 --solver iterative --lambda '0.5,1,2,3,4,5' --input in.tsv)
    refuses 1 'an exact fit needs' capped 480 "${grid[@]}"
    asked=$(sed -E 's/.*needs ([0-9.]+) GB.*/\1/' refused.err)
    between "$(peak_kilobytes "${grid[@]}")" "$asked * 0.5e6" "$asked * 1e6 + 30000"
}
