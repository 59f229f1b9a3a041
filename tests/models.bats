# Saved models.
load helpers

@test "features are matched by name, and an absent one is named" {
    quantities > in.tsv
    for tool in krr linear $TREES; do
        kp "$tool" --save model < in.tsv > fitted.tsv
        pick x5 x3 .set=other x1 x4 x2 < in.tsv | kp "$tool" --load model > loaded.tsv
        agree .pred fitted.tsv loaded.tsv 0
        pick x1 x2 x3 x5 < in.tsv | refuses 1 "no column 'x4'" kp "$tool" --load model
    done
}

@test "every model file of every format still gives its numbers and labels, also when saved again" {
    for model in "$FIXTURES"/models-v*/*.model "$FIXTURES"/models-v*/*/*.model; do
        echo "$model"
        tool=$(fact tool < "$model")
        [[ $tool != trees || $TREES ]] || continue
        kp "$tool" --load "$model" --save again < "${model%/*}/input.tsv" > out.tsv
        # Columns that are newer than the file come last.
        same_table <(cut -f "1-$(awk -F '\t' '{ print NF; exit }' "${model%.model}.tsv")" out.tsv) "${model%.model}.tsv" 1e-9
        kp "$tool" --load again < "${model%/*}/input.tsv" | cmp - out.tsv
    done
}

@test "a truncated, damaged, foreign or newer model is refused" {
    quantities > in.tsv
    kp krr --save model < in.tsv > /dev/null
    for bytes in 0 10 30 500 $(($(wc -c < model) - 1)); do
        head -c "$bytes" model > short
        refuses 1 truncated kp krr --load short < in.tsv
    done
    sed 's/^degree.*/degree\t4/' model > edited
    refuses 1 checksum kp krr --load edited < in.tsv
    sed '1s/[0-9]*$/99/' model > newer
    refuses 1 'newer format version 99' kp krr --load newer < in.tsv
    refuses 1 'model of krr, not of svr' kp svr --load model < in.tsv
    refuses 1 'not a kernelpipe model' kp krr --load in.tsv < /dev/null
    refuses 1 'cannot read absent' kp krr --load absent < in.tsv
    sed 's/$/\r/' model > crlf
    kp krr --load crlf < in.tsv | cmp - <(kp krr < in.tsv)
}

@test "a failed or killed fit leaves the old model and nothing else" {
    mkdir out
    echo old > out/model
    table 'x .y' '1 a' | refuses 1 'one class' kp svm --save out/model --report out/report
    kp synth blobs --rows 5000 > in.tsv
    run -124 timeout 1 kp pegasos --epochs 1000000 --save out/model --input in.tsv
    equal "$(ls out) $(cat out/model)" 'model old'
    refuses 2 'also the tool.s input' kp svm --input in.tsv --save in.tsv
}

@test "saved encode, standardize, learner and platt models chain on rows with no target" {
    classes | awk -F '\t' -v OFS='\t' '{ print NR == 1 ? "town" : NR % 2 ? "York" : "Leeds", $0 }' | sed '4s/\t[^\t]*/\tNA/' > in.tsv
    kp encode --save e < in.tsv | kp standardize --save s | kp svm --cv 3 --save m | kp platt --save p > fitted.tsv
    pick x2 town x1 < in.tsv | kp encode --load e | kp standardize --load s | kp svm --load m | kp platt --load p > new.tsv
    agree .prob fitted.tsv new.tsv 0
}

@test "a loaded model's memory does not grow with the rows, and a late fault prints nothing" {
    unsanitized
    kp synth friedman --rows 30000 > short.tsv
    kp synth friedman --rows 300000 > long.tsv
    for tool in standardize encode krr; do
        kp synth friedman --rows 100 | kp $tool --save model > /dev/null
        small=$(peak_kilobytes kp $tool --load model --input short.tsv)
        between "$(peak_kilobytes kp $tool --load model --input long.tsv)" 0 $((small + 4000))
    done
    kp krr --load model --input long.tsv | tail -n 3 | cmp - <(sed -n '1p; 299999,$p' long.tsv | kp krr --load model | tail -n 3)
    sed '$s/^[^\t]*/oops/' long.tsv | refuses 1 'line 300001' kp krr --load model
}

@test "every file from fit still gives its table" {
    for model in "$FIXTURES"/models-v*/whole/*.fit; do
        same_table <(kp predict --load "$model" < "${model%.fit}.tsv") "${model%.fit}.predicted" 1e-6
    done
}
