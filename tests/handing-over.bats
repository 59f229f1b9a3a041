# fit, predict and explain.
load helpers

houses() {
    kp from-csv < "$ROOT/data/examples/houses.csv" | kp split --calib 0.2
}

loans() {
    kp from-csv < "$ROOT/data/examples/loans.csv" | kp split
}

fit_houses() {
    houses > in.tsv
    kp fit --target price --ignore id --save model transform 'then' encode 'then' standardize 'then' gp --fixed 'then' \
        conformal 'then' transform --undo < in.tsv > fitted.tsv
}

@test "fit writes what the pipe writes, and predict gives the same after the rows' own columns" {
    fit_houses
    kp transform --target price --ignore id < in.tsv | kp encode | kp standardize | kp gp --fixed | kp conformal |
        kp transform --undo | cmp - fitted.tsv
    kp predict --load model < in.tsv > out.tsv
    cut -f 1-8 out.tsv | cmp - <(sed '1s/price/.y/' in.tsv)
    equal "$(sed -n 1p out.tsv | cut -f 9- | xargs)" '.pred .low .high .mean'
    agree .high fitted.tsv out.tsv 1e-4
    pick plot town year roof area id=note < in.tsv | kp predict --load model > new.tsv
    agree .pred out.tsv new.tsv 0
    kp predict --load model < out.tsv > again.tsv
    cmp again.tsv out.tsv
    equal "$(table 'area year town roof plot price' '90 1950 Riverside tile NA 0' | kp predict --load model | values .y)" 0
    pick area year roof plot < in.tsv | refuses 1 "no column 'town'" kp predict --load model
}

@test "a target that stays transformed is scored on that scale" {
    houses > in.tsv
    kp fit --target price --ignore id --save model transform 'then' encode 'then' linear < in.tsv | kp score > fitted.tsv
    same_table fitted.tsv <(kp predict --load model < in.tsv | kp score) 1e-9
}

@test "the labels come back as typed, and the model and its reports name the positive one" {
    loans > in.tsv
    kp fit --target status --positive bad --save model encode 'then' linear --cv 3 --report fit.tsv 'then' conformal 'then' \
        decide --cost-ratio 5 < in.tsv > fitted.tsv
    equal "$(fact positive < fit.tsv) $(fact scores-are-for < model)" 'bad bad'
    kp predict --load model < in.tsv > out.tsv
    equal "$(sed -n 1p out.tsv | cut -f 7- | xargs)" '.pred .prob .in=good .in=bad .class .positive_label'
    equal "$(values .class < out.tsv)" "$(values .class < fitted.tsv | sed 's/1/bad/g; s/0/good/g')"
    kp score < fitted.tsv | sed 's/positive:1/positive:bad/' > scores.tsv
    kp score < out.tsv | cmp - scores.tsv
    kp score --positive bad < out.tsv | cmp - scores.tsv
    kp split --target status --positive bad --folds 2 < in.tsv | kp predict --load model | kp score | cmp - scores.tsv
    equal "$(keep .y good < out.tsv | kp score 2> /dev/null | fact positive:bad)" 0
    kp decide --cost-ratio 5 < out.tsv > again.tsv
    cmp again.tsv out.tsv
    refuses 1 "scores are for 'bad'" kp predict --load model --positive good < in.tsv
    sed '3s/good\|bad/late/' in.tsv | says "label 'late'" kp predict --load model > /dev/null
}

@test "a positive label that is itself a code, or one of many, is not mistaken" {
    classes | sed '1s/\.y/kind/; s/\t-1\t/\t0\t/' > codes.tsv
    three_classes | sed '1s/\.y/kind/' > many.tsv
    for case in 'codes 0' 'many top'; do
        read -r name label <<< "$case"
        kp fit --target kind --positive "$label" --save model linear 'then' decide < "$name.tsv" | kp score > fitted.tsv
        between "$(fact auc < fitted.tsv)" 0.9 1
        kp predict --load model < "$name.tsv" | kp score | sed '$d' | cmp - <(sed '$d' fitted.tsv)
    done
    equal "$(kp predict --load model < many.tsv | pick .class | sort -u | xargs)" '.class not top top'
    equal "$(grep -v top many.tsv | kp predict --load model | kp score 2> /dev/null | fact positive:top)" 0
}

@test "of an option that a stage is given twice, fit takes the last, as the stage does" {
    table 'x y' '1 a' '2 a' '3 b' '4 b' '2.5 b' '2.6 a' > in.tsv
    kp fit --save once linear --target y --positive b < in.tsv > fitted.tsv
    kp fit --save twice linear --target x --target y --positive a --positive b < in.tsv | cmp - fitted.tsv
    cmp once twice
    kp synth friedman --rows 30 > in.tsv
    kp fit transform --method log --method log1p 'then' linear 'then' transform --undo --method log1p < in.tsv > fitted.tsv
    refuses 2 'the same --method' kp fit transform --method log --method log1p 'then' linear 'then' transform --undo < in.tsv
}

@test "a stage that fails gives one line, and leaves the old model and nothing else" {
    mkdir out tmp && echo old > out/model && houses > in.tsv
    export TMPDIR=$PWD/tmp
    refuses 1 "^standardize: line 2, column 'town'" kp fit --target price --ignore id --save out/model standardize 'then' krr 'then' conformal < in.tsv
    refuses 2 "^conformal: unknown option '--levl'" kp fit --target price --save out/model encode --quiet --ignore id 'then' krr 'then' conformal --levl 1 < in.tsv
    refuses 2 "'score' is not a stage" kp fit krr 'then' score < in.tsv
    refuses 2 'a stage is missing' kp fit krr 'then' < in.tsv
    refuses 2 'platt works on predictions, but comes before' kp fit platt 'then' svm < in.tsv
    refuses 2 'save goes before the first stage' kp fit krr --save x < in.tsv
    equal "$(ls -A out) $(cat out/model) $(ls -A tmp)" 'model old '
}

@test "no stage is fitted until all are parsed and loaded, and of several mistakes the first is told" {
    houses > in.tsv
    says '^krr: warning' kp fit --target price encode --quiet --ignore id 'then' krr < in.tsv > /dev/null
    refuses 1 '^conformal: ' kp fit --target price encode --quiet --ignore id 'then' krr 'then' conformal --load <(echo junk) < in.tsv
    refuses 2 "^encode: unknown option '--quite'" kp fit encode --quite 'then' krr --gama 1 'then' conformal --levl 1 < in.tsv
    for descriptor in 6 7 8 9; do
        refuses 1 '^krr: ' kp fit --target price encode --quiet --ignore id 'then' krr --load /dev/fd/$descriptor < in.tsv 6<&- 7<&- 8<&- 9<&-
    done
}

@test "a model that has lost, gained or swapped a stage is refused" {
    fit_houses
    csplit -sz -f part model '/^kernelpipe-model/' '{*}'
    cat part0[0-5] > short && cat part0[0-3] part05 part06 > holed && cat part0[01] part03 part02 part0[4-6] > swapped
    refuses 1 'truncated: it lacks its stage 6, transform' kp predict --load short < in.tsv
    refuses 1 'stage 4 is not the one' kp predict --load holed < in.tsv
    refuses 1 'stage 2 is not the one' kp predict --load swapped < in.tsv
    refuses 1 'several stages.*predict' kp gp --load model < in.tsv
    refuses 2 'load is required' kp predict < in.tsv
}

@test "files joined by cat load only in the order and the company that they were fitted in" {
    loans | kp encode --target status --save e | kp standardize --save s > z.tsv
    kp split --sample 100 < z.tsv | kp svm --cv 3 --save m | kp platt --save p > fitted.tsv
    kp linear --cv 3 < z.tsv | kp platt --save other-p > /dev/null
    loans | kp split --seed 1 | kp encode --target status | kp standardize --save other-s > /dev/null
    cat e s m p > model
    loans | kp predict --load model > out.tsv
    agree .prob fitted.tsv out.tsv 1e-12
    for order in 's e m p' 'e m p' 'e m s p' 'e s p m' 'e s s m' 'e other-s m' 'e s m other-p'; do
        read -ra files <<< "$order"
        cat "${files[@]}" > model
        refuses 1 'stage.*in its order' kp predict --load model < <(loans)
    done
    cat e s > model
    loans | kp predict --target status --load model | cmp - z.tsv
}

@test "released files load alone or joined, and not in the wrong order" {
    cd "$FIXTURES/models-v1"
    for model in svm.model platt.model standardize.model; do
        kp predict --load $model < input.tsv > "$BATS_TEST_TMPDIR/out.tsv"
        agree "$(head -n 1 "${model%.model}.tsv" | cut -f 1)" "${model%.model}.tsv" "$BATS_TEST_TMPDIR/out.tsv" 1e-9
    done
    cd "$BATS_TEST_TMPDIR" && cp "$FIXTURES"/models-v1/joined/* .
    cat {encode,standardize,svm,platt}.stage > model
    kp predict --load model < input.tsv > out.tsv
    agree .prob joined.tsv out.tsv 1e-9
    for order in 'standardize encode svm' 'encode svm standardize' 'encode standardize platt svm' 'encode standardize standardize svm'; do
        for stage in $order; do cat "$stage.stage"; done > model
        refuses 1 'stage.*in its order' kp predict --load model < input.tsv
    done
}

@test "predict's memory does not grow with the rows, nor with an encoding's width" {
    unsanitized
    seq 200000 | awk 'BEGIN { print "town\tx\t.y" } { print "t" $1 % 400 "\t" $1 % 7 "\t" $1 % 11 }' > long.tsv
    head -n 2000 long.tsv | kp fit --save model encode 'then' standardize 'then' linear > /dev/null
    between "$(peak_kilobytes kp predict --load model --input long.tsv)" 0 150000
    sed '$s/\t[0-9]/\toops/' long.tsv | refuses 1 'line 200001' kp predict --load model
}

# y = 3 a + 1 where the town is York, and b is idle.
known() {
    kp synth friedman --rows 600 | awk -v OFS='\t' 'NR == 1 { print "a", "b", "town", "y"; next }
        { town = $3 < 0.5 ? "York" : $3 < 0.75 ? "Leeds" : "Hull"; print $1, $2, town, 3 * $1 + (town == "York") }' | kp split --test 0.5
}

@test "importance is the closed form's, for the user's own columns however they were encoded" {
    known > in.tsv
    kp fit --target y --save model encode 'then' linear < in.tsv > /dev/null
    kp explain --load model --repeats 20 < in.tsv > out.tsv
    equal "$(values feature < out.tsv)" 'a town b'
    # A perfect fit's squared error rises by twice the term's variance.
    near "$(values importance < out.tsv)" '1.2247 0.7071 0' 0.06
    between 1.2247 "$(keep feature a < out.tsv | values low)" "$(keep feature a < out.tsv | values high)"
    kp encode --target y < in.tsv | tee encoded.tsv | kp linear --save bare > /dev/null
    same_table out.tsv <(kp explain --load bare --repeats 20 < encoded.tsv) 1e-6
    equal "$(kp explain --load bare --effect town < encoded.tsv | values value)" 'Hull Leeds York'
    pick a b town < in.tsv | refuses 1 'name the target' kp explain --load model
}

@test "an effect is the mean prediction along the column" {
    known > in.tsv
    kp fit --target y --save model encode 'then' linear < in.tsv > /dev/null
    mean=$(keep .set test < in.tsv | awk 'NR > 1 { total += 3 * $1 } END { printf "%.9f", total / (NR - 1) }')
    near "$(kp explain --load model --effect town < in.tsv | awk -v mean="$mean" 'NR > 1 { print $2 - mean }')" '0 0 1' 1e-6
    kp explain --load model --effect a < in.tsv | awk 'NR > 2 { print ($2 - y) / ($1 - x) } { x = $1; y = $2 }' > slopes
    near "$(cat slopes)" "$(yes 3 | head -n 20 || true)" 1e-5
    refuses 1 "nearest is 'town'" kp explain --load model --effect twon < in.tsv
}

@test "classifiers are explained with or without probabilities" {
    three_classes > in.tsv
    for stages in 'svm' 'svm --cv 3 then platt then conformal' '--positive low linear then decide' '--positive top svm'; do
        read -ra words <<< "$stages"
        kp fit --save model "${words[@]}" < in.tsv > /dev/null
        equal "$(kp explain --load model < in.tsv | values feature | cut -d ' ' -f 1)" x4
    done
    kp fit --save model linear --loss logistic < in.tsv > /dev/null
    kp explain --load model --effect x4 < in.tsv > out.tsv
    near "$(sed -n 2,4p out.tsv | awk '{ total += $2 } END { print total }') $(keep class top < out.tsv | tail -n 1 | cut -f 2)" '1 1' 0.1
}

@test "a label that is named after the learner never turns a decision round" {
    loans | kp encode --target status --save e | tee encoded.tsv | kp linear --cv 3 --save good > good.tsv
    refuses 1 "not for 'bad'.*before the learner" kp decide --positive bad < good.tsv
    kp platt --positive bad --save p < good.tsv > /dev/null
    cat e good p > model
    refuses 1 "probabilities are for 'bad'" kp predict --load model < <(loans)
    kp svm --positive bad --save bad < encoded.tsv > /dev/null
    cat e bad good > model
    equal "$(loans | kp predict --load model | pick .positive_label | sort -u | xargs)" '.positive_label good'
    loans | kp fit --target status --positive bad --save model encode 'then' linear 'then' decide --report fit.tsv > /dev/null
    equal "$(fact positive < fit.tsv)" bad
    loans | kp predict --load model > out.tsv
    kp decide --positive bad < out.tsv > again.tsv
    cmp again.tsv out.tsv
    refuses 1 "scores are for 'bad'" kp decide --positive good < out.tsv
}

@test "an undoing must match its transform, and platt must come before what uses it" {
    houses > in.tsv
    refuses 2 'same --method, log$' kp fit transform --method log1p 'then' linear 'then' transform --undo < in.tsv
    refuses 2 'needs an earlier stage' kp fit linear 'then' transform --undo < in.tsv
    refuses 2 'platt changes the probabilities' kp fit linear 'then' decide 'then' platt < in.tsv
    pick area price .set < in.tsv | kp transform --target price --method log1p --save a | kp linear --save b | kp transform --undo --save c > /dev/null
    cat a b c > model
    refuses 1 'undoes log, but.*log1p' kp predict --load model < in.tsv
}
